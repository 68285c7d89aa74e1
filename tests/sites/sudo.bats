#!/usr/bin/env bats
# The extra `sudo`, which changes the cluster's user and nothing else.
# shellcheck disable=SC2016

load ../support/helpers

# enter SITE [CLUSTER OPTIONS]: with sudo. Behind the cluster's folder on PATH stands another, which must not be reached.
enter() {
    use_site "$@" --set MockCommands=+sudo
    mkdir system
    printf '#!/bin/sh\necho "the real $0 was run" >&2; exit 99\n' | tee system/sudo >system/scontrol
    chmod +x system/*
    PATH=$MOCKSCHED_HOME/bin:$PWD/system:$PATH
}

@test "sudo acts on this cluster as its administrator" {
    enter default
    fails 1 "slurm_update error: Invalid user id" scontrol update NodeName=node01 State=DRAIN Reason=test
    prints "" sudo scontrol update NodeName=node01 State=DRAIN Reason=test
    prints "drained slurm" sinfo -h -n node01 -o '%T %u'
    sudo -n sacctmgr -i add account lab
    sudo bash -ec 'sacctmgr -i add user bob account=lab; sudo scontrol update NodeName=node01 State=RESUME'
    prints bob sacctmgr -nP show assoc account=lab user=bob format=user
    same "$(mocksched calls --json | jq -r '[.calls[].user] | join(" ")')" "alice slurm alice slurm slurm slurm alice"
    same "$(ls -A "$HOME")" ""
}

@test "sudo acts as Grid Engine's manager, with the cell's variables" {
    enter default-sge
    run -1 qmod -d all.q@node01
    sudo qmod -d all.q@node01
    same "$(qstat -f -qs d | awk '/^all/ { print $1 }')" all.q@node01
    prints "sgeadmin default" sudo sh -c 'test -d "$SGE_ROOT" && echo "$MOCKSCHED_USER $SGE_CELL"'
}

@test "-u names a user of the cluster, who has no more rights than before" {
    enter default
    prints 1 sudo -u bob sbatch --parsable -H --wrap true
    prints bob squeue -h -o %u
    fails 1 "slurm_update error: Invalid user id" sudo --user=bob scontrol update NodeName=node01 State=DRAIN Reason=test
    prints "bob bob alice $MOCKSCHED_HOME/storage/scratch/bob" sudo -nHEubob sh -c 'echo "$USER $LOGNAME $SUDO_USER $SCRATCH"'
    prints slurm sudo -u root printenv MOCKSCHED_USER
    prints slurm sudo -u '#0' printenv MOCKSCHED_USER
    fails 1 "sudo: error: no user has the id 4294967296" sudo -u '#4294967296' true
    fails 1 "sudo: error: -u needs a user's name" sudo -u '' true
    fails 1 "sudo: error: MOCKSCHED_USER='a b' is not a user's name" sudo -u 'a b' true
}

@test "the environment is cleared as by a stock sudo, but still leads to the cluster" {
    enter default
    export ONE=1 TWO=2
    show=(sh -c 'echo "${ONE--} ${TWO--} $TZ"')
    prints "- - UTC" sudo "${show[@]}"
    prints "1 2 UTC" sudo -E "${show[@]}"
    prints "1 2 UTC" sudo --preserve-env "${show[@]}"
    prints "- 2 UTC" sudo --preserve-env=TWO,THREE "${show[@]}"
    prints "a=b c - UTC" sudo 'ONE=a=b c' -u bob -- "${show[@]}"
    prints node01 sudo PATH="$PWD/system" scontrol show hostnames node01
    prints node01 env -i PATH="$PWD/system" "$MOCKSCHED_HOME/bin/sudo" scontrol show hostnames node01
}

@test "the command has its words, its input, its exit status and our Unix user" {
    enter default
    prints '[-u][][a b][$(x)]' sudo printf '[%s]' -u '' 'a b' '$(x)'
    prints text sudo -S -p '' cat <<<text
    fails 7 "" sudo sh -c 'exit 7'
    prints "$(id)" sudo -u nobody id
    fails 1 "sudo: nosuch: command not found" sudo nosuch
    touch plain
    fails 1 "sudo: unable to execute ./plain: Permission denied" sudo ./plain
}

@test "-s and -i go through the shell" {
    enter default
    export SHELL=/bin/sh
    prints $'[slurm][a; b][][c\nd]' sudo -s printf '[%s]' '$USER' 'a; b' '' $'c\nd'
    prints slurm sudo -s <<<'echo "$MOCKSCHED_USER"'
    prints "$(realpath "$HOME")" sudo -i -u bob pwd -P
}

@test "a job's sudo is the cluster's, whatever it was given for PATH" {
    enter default
    for path in "$PWD/system:/usr/bin:/bin" "${PATH#*:}"; do
        sbatch -Q --wait -o out --export=PATH="$path" --wrap 'sudo printenv MOCKSCHED_USER'
        prints slurm cat out
    done
}

@test "what needs Unix privilege, or is not understood, fails and says so" {
    enter default
    plain_user=()
    ((EUID != 0)) || plain_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
    # By descriptor, since the build may lie in a folder that is closed to that user.
    fails 1 "sudo: error: apt-get needs Unix privilege, and this is mocksched's sudo, which gives none; use /usr/bin/sudo" \
        "${plain_user[@]}" /bin/bash -c 'exec -a sudo /dev/fd/9 QUIET=1 /nowhere/apt-get install jq' 9<"$MOCKSCHED_HOME/bin/sudo"
    fails 1 'sudo: error: su would leave the mocksched cluster; use `sudo -u USER COMMAND`' sudo /nowhere/su - bob
    fails 1 'sudo: error: no command was given; see `sudo --help`' sudo -n
    fails 1 "sudo: error: mocksched does not support --background" sudo -b true
    fails 1 "sudo: invalid option -- 'Z'" sudo -Z true
    prints "" sudo -v
    MOCKSCHED_HOME=$PWD/gone fails 1 "sudo: error: there is no cluster at $PWD/gone; \`mocksched init\` makes one" sudo true
}

@test "only a site that asks for sudo has it, and + keeps the site's other extras" {
    [[ ! -e $(dirname "$(command -v mocksched)")/sudo ]]
    use_site hse
    [[ ! -e $MOCKSCHED_HOME/bin/sudo ]]
    printf '%s\n' 'Include builtin:hse' MockCommands=+sudo,+qmemview >site.conf
    use_site site.conf --force
    for name in sudo qmemview checkquota module; do [[ -x $MOCKSCHED_HOME/bin/$name ]]; done
    fails 2 "mocksched: error: MockCommands: there is no command 'doas'" mocksched init --force --set MockCommands=+doas
}
