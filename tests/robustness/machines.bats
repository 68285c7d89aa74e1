#!/usr/bin/env bats
# Ordinary machines: few processes or descriptors, odd mounts, cleaners, and containers.
# shellcheck disable=SC2016,SC2154

load ../support/helpers
load ../support/processes
load abuse/abuse
load machine/machine

# counted SCRIPT: runs it in a new folder, as a user whose processes are counted apart from all others.
counted() {
    local folder status=0 apart=(unshare --map-current-user --pid --fork --mount-proc)
    ((EUID > 0)) || apart=(setpriv --reuid $((100000 + $$)) --regid 65534 --clear-groups)
    "${apart[@]}" true 2>/dev/null || skip "no user can be counted apart here"
    folder=$(mktemp -d /tmp/counted.XXXXXX)
    cp -a "$(dirname "$(command -v mocksched)")" "$folder/bin" && chmod -R a+rwX "$folder"
    (cd "$folder" && PATH=$folder/bin:$PATH TMPDIR=$folder "${apart[@]}" bash -c "$1" 3>&-) || status=$?
    rm -rf "$folder" "/var/tmp/.mocksched-$((100000 + $$))" # the library of a user who does not exist
    return $status
}

@test "under a limit on processes or descriptors, jobs take turns and all succeed" {
    array='mocksched run sh -c "sbatch -Q -W -a 1-50 -o /dev/null --wrap \"sleep 0.1 | cat | cat | cat\"; sacct -DXnP -o State" | uniq -c'
    for limit in '-u 60' '-S -u 60' '-n 40'; do
        prints "     50 COMPLETED" counted "ulimit $limit; $array"
    done
}

@test "under a limit on processes, jobs of several tasks all succeed" {
    prints "     16 COMPLETED" counted 'ulimit -u 60
        mocksched run sh -c "sbatch -Q -W -n4 -a 1-16 -o /dev/null --wrap \"srun sleep 0.1\"; sacct -DXnP -o State" | uniq -c'
}

is_pending() { [[ $(squeue -j "$1" -ho '%T %r') == "PENDING Resources" ]]; }

@test "when no process can be started, a job waits, why says so, and it runs once that has passed" {
    imitate_machine
    use_site default
    # First the runner cannot be started, and then a shepherd.
    for job in 1 2; do
        machine no-fork
        sbatch -o out --wrap 'echo >ready; read x <never'
        eventually is_pending $job
        eventually sh -c "mocksched why $job | grep -F 'The cluster has room for it, but this machine is out of processes.'"
        rm "$MACHINE/no-fork"
        ((job == 2)) || squeue
        meet
    done
    same "$(sacct -DXnP -o JobID | paste -sd ' ')" "1 2"
}

@test "a noexec folder runs scripts as any other does" {
    noexec() {
        mkdir tmp && mount -t tmpfs -o noexec tmpfs tmp
        export TMPDIR=$PWD/tmp
        printf '#! /bin/sh  -e \necho "${0##*/} $1"; false; echo ignored -e\n' >job.sh
        mocksched run sbatch -W -o out job.sh 'a b' || same $? 1
        same "$(<out)" "slurm_script a b"
        printf '#!/bin/sh\n[ "$1" ] && echo task || srun $0 again\n' | mocksched run sbatch -W -o out
        same "$(<out)" task
        echo 'echo plain' | mocksched run --site default-sge qsub -sync y -cwd -j y -o out2
        same "$(<out2)" plain
    }
    with_mounts noexec
}

@test "Grid Engine's jobs have a temporary folder when /tmp is read-only" {
    read_only_tmp() {
        mount --bind "$BATS_TEST_TMPDIR" "$BATS_TEST_TMPDIR" && cd "$PWD"
        mount --rbind /tmp /tmp && mount -o remount,bind,ro /tmp && cd "$PWD"
        mkdir tmp && mocksched init --site default-sge
        probe=(qsub -N job -sync y -cwd -j y -o out -b y 'touch $TMPDIR/file && echo ${TMPDIR%/*/*}')
        TMPDIR=$PWD/tmp "${probe[@]}"
        env -u TMPDIR "${probe[@]}"
        [[ $(<out) == "$PWD/tmp"$'\n'"$MOCKSCHED_HOME/spool/"* ]]
        same "$(ls -A tmp)" ""
    }
    with_mounts read_only_tmp
}

@test "folders that are cleaned away are made again, and a running job keeps its result" {
    use_site default
    rm -r "${MOCKSCHED_HOME:?}"/{spool,waiters,bin}
    submit --wait <<<'srun true'
    submit <<<'trap "exit 3" USR1; echo >ready; read <>never'
    meet
    rm -r "$MOCKSCHED_HOME/spool"
    scancel -b -s USR1 2
    fails 1 "mocksched: job 2 (sbatch) ended as FAILED, with exit code 3" mocksched wait
}

@test "without named pipes a job is refused, or waits, and never seems to run" {
    imitate_machine
    use_site default
    sbatch --hold --wrap true
    machine no-mkfifo
    fails 1 "sbatch: error: cannot make the pipe $MOCKSCHED_HOME/runner.pipe: Operation not permitted; jobs need a folder (MOCKSCHED_HOME) on a file system that has named pipes" \
        sbatch --wrap true
    scontrol release 1
    prints "1 PENDING" squeue -ho '%i %T'
    mocksched why 1 | grep -F "this machine cannot make named pipes in the cluster's folder."
    rm "$MACHINE/no-mkfifo"
    prints "" mocksched wait
}

@test "SIGKILL of run ends its command and jobs, and removes its folder" {
    mkdir tmp
    TMPDIR=$PWD/tmp mocksched run bash -c 'sbatch -Q --wrap "echo $$ \$\$ \$PPID >ready; read x <never"; read <>never' 3>&- &
    read -r command script shepherd <<<"$(meet)"
    runner=$(sed 's/.*) . \([0-9]*\).*/\1/' "/proc/$shepherd/stat")
    kill -KILL $!
    for process in "$command" "$script" "$shepherd" "$runner"; do eventually is_dead "$process"; done
    eventually rmdir tmp
}

@test "a first process that reaps no orphans is not left a zombie for each job" {
    contained=(unshare --map-current-user --pid --fork --mount-proc)
    "${contained[@]}" true 2>/dev/null || skip "namespaces are not allowed here"
    prints 1 "${contained[@]}" python3 -c 'import os, subprocess
subprocess.run(["mocksched", "run", "sh", "-c", """for i in 1 2 3 4 5; do sbatch -QW --wrap true; done
    sbatch -Q --wrap "echo >ready; read x <never"; read x <ready"""], stderr=subprocess.DEVNULL, check=True)
print(*(name for name in os.listdir("/proc") if name.isdigit()))'
    # A lasting cluster's runner learns from the first that it had better stay.
    use_site default
    run -0 "${contained[@]}" python3 -c 'import os, subprocess
subprocess.run("for i in $(seq 12); do sbatch -QW --wrap true; sleep 0.05; done", shell=True, check=True)
print(sum(name.isdigit() for name in os.listdir("/proc")))'
    ((output <= 5))
}
