#!/usr/bin/env bats
# A job is its submitter's, and takes nothing from whoever started the runner or from a job around the cluster.
# shellcheck disable=SC2016,SC2154

load ../support/helpers
load ../support/processes
load abuse/abuse

PROPERTIES='echo $(ulimit -Ss) $(ulimit -Sn) $(ulimit -St) $(nice) $(taskset -pc $$ | sed "s/.*: //")'
all_cpus() { taskset -c "0-$(($(nproc --all) - 1))" sh -c 'taskset -pc $$' | sed 's/.*: //'; }

# hampered COMMAND...: with bounds that its children cannot lift.
hampered() {
    local first
    first=$(all_cpus)
    (ulimit -s 3000 -n 300 -t 500 && exec setpriv --no-new-privs nice -n 7 taskset -c "${first%%[-,]*}" "$@")
}

@test "a Slurm job has its own submitter's limits, and the node's priority and CPUs" {
    use_site default
    hampered sbatch -o /dev/null --wrap 'echo >ready; read x <go'
    meet
    (ulimit -S -s 6000 -n 600 -t 900 && submit --wait <<<"$PROPERTIES; srun bash -c '$PROPERTIES'")
    [[ $(uniq out) == "6000 600 900 "@(0|$(nice))" $(all_cpus)" ]]
    echo >go
    prints "" mocksched wait
    same "$(cat "$MOCKSCHED_HOME/runner.log")" ""
}

@test "a Grid Engine job has the node's" {
    use_site default-sge
    qsubmit -sync y <<<"$PROPERTIES"
    eventually no_process
    hampered qsub -N first -o /dev/null -j y -cwd -b y 'echo >ready; read x <go'
    meet
    qsubmit -sync y <<<"$PROPERTIES"
    same "$(uniq out | wc -l) $(wc -l <out)" "1 2"
    echo >go
}

@test "--propagate and the site choose the limits, for steps too" {
    limits='echo $(ulimit -Ss) $(ulimit -St) $(env | grep -c RLIMIT)'
    ulimit -S -s 3000 -t 999
    use_site default
    prints "3000 999 0" srun bash -c "$limits"
    prints "8192 999 0" srun --propagate=CPU bash -c "$limits"
    prints "8192 $(ulimit -Ht) 0" srun --propagate=NONE bash -c "$limits"
    fails 1 $'sbatch: error: Bad rlimit name: ALL\nsbatch: error: --propagate=ALL,STACK is not valid.' \
        sbatch --propagate=ALL,STACK --wrap true
    use_site default --force --set PropagateResourceLimitsExcept=STACK --set PropagatePrioProcess=1
    prints "8192 999 0" srun bash -c "$limits"
    prints "3000 999 0" srun --propagate bash -c "$limits"
    nice -n 3 sbatch --wait -o out --wrap nice
    same "$(<out)" "$(nice -n 3 nice)"
}

@test "a wrapper on PATH is found in a bash job too, and the cluster's commands come before a real scheduler's" {
    use_site default
    mkdir wrappers real
    for file in wrappers/squeue real/sinfo real/srun; do printf '#!/bin/sh\necho %s\n' $file >$file && chmod +x $file; done
    PATH=$PWD/wrappers:$MOCKSCHED_HOME/bin:$PATH submit --wait <<<'squeue; echo $PATH'
    same "$(<out)" "wrappers/squeue"$'\n'"$PWD/wrappers:$MOCKSCHED_HOME/bin:$PATH"
    PATH=$PWD/real:/usr/bin:/bin "$MOCKSCHED_HOME/bin/sbatch" --wait -o out --wrap 'srun sinfo --version'
    same "$(<out)" "$(sinfo --version)"
}

@test "run and env start outside any job, of either scheduler" {
    outer=(SLURM_JOB_ID=4711 SLURM_NTASKS=64 SLURM_MEM_PER_CPU=99999 SLURMD_NODENAME=far JOB_ID=9 SGE_TASK_ID=3 NSLOTS=8
        SLURM_TIME_FORMAT=%s)
    show='env | grep -E "^(SLURM|JOB_|SGE_T|NSLOTS)"'
    prints 1 env "${outer[@]}" mocksched run srun printenv SLURM_NTASKS
    for site in default default-sge; do
        prints SLURM_TIME_FORMAT=%s env "${outer[@]}" mocksched run --site $site sh -c "$show"
    done
    prints JOB_ID=jenkins env JOB_ID=jenkins mocksched run sh -c "$show"
    use_site default
    prints SLURM_TIME_FORMAT=%s env "${outer[@]}" sh -c 'eval "$(mocksched env)"; '"$show"
    prints 1 salloc -Q sh -c 'eval "$(mocksched env)"; echo $SLURM_JOB_ID'
    submit --wait <<<'mocksched run --set FirstJobId=50 bash -c "srun printenv SLURM_JOB_ID"'
    same "$(<out)" 50
}

@test "run hides the other scheduler's commands of an install, and nothing else in their folder" {
    mkdir -p prefix/lib && cp -a "$(dirname "$(command -v mocksched)")" prefix/bin
    echo data >prefix/lib/data
    printf '#!/bin/sh\ncat "${0%%/*}/../lib/data"\n' >prefix/bin/tool && chmod +x prefix/bin/tool
    installed=(env PATH="$PWD/prefix/bin:/usr/bin:/bin" mocksched run)
    look='for name in sinfo qstat; do command -v $name >/dev/null && echo $name; done; tool'
    prints $'qstat\ndata' "${installed[@]}" --site default-sge sh -c "$look"
    prints $'sinfo\ndata' "${installed[@]}" sh -c "$look"
    mkdir tmp
    TMPDIR=$PWD/tmp run -0 "${installed[@]}" sh -c 'path=$(command -v tool); echo 42 >${path%/*}/../result'
    same "$output $(cat tmp/*/0/result)" "mocksched: kept $(echo "$PWD"/tmp/*), which holds files that mocksched did not make 42"
    prints data "${installed[@]}" sh -c 'mocksched init --force >/dev/null; tool'
    prints data "${installed[@]}" timeout 20 sh -c 'cp prefix/bin/tool later && mv later prefix/bin
        until command -v later >/dev/null; do :; done; later'
}
