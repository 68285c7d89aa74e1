#!/usr/bin/env bats
# Tab completion in bash.
# shellcheck disable=SC2016

load ../support/helpers
load ../support/typing

ENABLE='source <(mocksched completion)'

# offers EXPECTED WORD...: with the last word under the cursor. What the shell adds by itself comes first.
offers() { same "$(mocksched completion -- "${@:2}" | xargs)" "$1"; }

@test "Tab completes commands, options, values and files in a real shell" {
    simulate default
    sbatch -Q -H --wrap true
    touch job.sh my-site.conf
    prints 'mocksched timeline |
mocksched init --site jean-zay |
mocksched init --site=jean-zay |
mocksched init --site my-site.conf |
mocksched run --timing=real |
mocksched run --set MockTiming=real |
mocksched run --fault '"'node-fail'"' |
mocksched run -- sbatch --parsable job.sh |
sbatch --dependency=afterok:1 |
squeue --states=PENDING,RUNNING |
sbatch --time=j|
scancel 1 |' after_typing "$ENABLE" 'mocksched tim\t' 'mocksched init --sit\tje\t' 'mocksched init --site=je\t' \
        'mocksched init --site my\t' 'mocksched run --timing=r\t' 'mocksched run --set MockTim\tr\t' \
        "mocksched run --fault 'node\\t" 'mocksched run -- sbat\t--pars\tj\t' 'sbatch --dependency=aftero\t\t' \
        'squeue --states=PENDING,RU\t' 'sbatch --time=j\t' 'scancel \t'
}

@test "inside run it completes that cluster's names, and beside a real scheduler only there" {
    mkdir real
    printf '#!/bin/sh\n' >real/sbatch && chmod +x real/sbatch
    PATH=$PWD/real:$PATH
    SHELL_RUNNER='mocksched run --site jean-zay --' prints "sbatch -p prepost |" after_typing "$ENABLE" 'sbatch -p prep\t'
    prints $'sbatch --pars|\nmocksched --version |' after_typing "$ENABLE" 'sbatch --pars\t' 'mocksched --v\t'
}

@test "the words of mocksched's own commands" {
    offers "words wait why" mocksched w
    offers "words why" mocksched help wh
    offers "words" mocksched runn
    offers "words" mocksched runn --
    offers "words --simulate --site" mocksched init --si
    offers "files default-sge" mocksched run --site default-
    offers "words" mocksched sites reference
    offers "words instant real" mocksched init --timing ''
    offers "words MockSimulate=no MockSimulate=yes" mocksched init --set MockSimulate=
    offers "words add clear list" mocksched fault ''
    offers "words slow socket-timeout start-delay" mocksched fault add s
    offers "words sbatch sbcast" mocksched fault add slow --command sb
    offers "words CANCELLED COMPLETED" mocksched wait --state C
    offers "programs sbatch sbcast" mocksched run --wait --site default sb
    offers "files" mocksched run -- ls --si
    offers "files" mocksched check ''
}

@test "the words of the schedulers' commands" {
    offers "words --parsable" sbatch --pars
    offers "files" sbatch -o ''
    offers "words --mail-type=END,FAIL" sbatch --mail-type=END,F
    offers "words" sbatch --no-such=
    offers "words -terse" qsub -ter
    offers "words" qalter -ter
    offers "words n y" qsub -sync ''
    offers "words requeue requeuehold" scontrol req
    offers "words account association" sacctmgr -n show a
}

@test "jobs, partitions and nodes come from the cluster, which is neither made nor told" {
    offers words scancel ''
    MOCKSCHED_HOME='' offers words sbatch -p ''
    [[ ! -e $MOCKSCHED_HOME && -z $(ls -A "$HOME") ]]
    printf '%s\n' 'NodeName=n[1-2]' 'PartitionName=long Nodes=n1 Default=YES' 'PartitionName=short Nodes=n2' >site.conf
    simulate ./site.conf
    sbatch -Q --wrap true
    sbatch -Q -H --array=1-3 --wrap true
    scancel 1
    mocksched calls --clear
    mocksched fault add controller-down
    offers "words 2" scancel ''
    offers "words 2" squeue -j ''
    offers "words 2" scontrol release ''
    offers "words 1 2" mocksched why ''
    offers "words --jobs=1 --jobs=2" sacct --jobs=
    offers "words long,long long,short" sbatch -p long,
    offers "words n1 n2" scontrol show node ''
    prints "[]" sh -c 'mocksched calls --json | jq -c .calls'
}

@test "Grid Engine's queues and jobs" {
    simulate default-sge
    qsub -terse -h -b y true
    offers "words all.q" qsub -q a
    offers "words 1" qdel ''
    offers "words 1" qstat -j ''
}

@test "another shell is refused" {
    fails 2 'mocksched: error: there is completion only for bash: use `source <(mocksched completion)`' mocksched completion zsh
}

@test "the function also works when it is called with COMP_WORDS alone" {
    prints --site bash -c "$ENABLE"'; COMP_WORDS=(mocksched init --sit) COMP_CWORD=2; _mocksched; echo "${COMPREPLY[@]%=}"'
}
