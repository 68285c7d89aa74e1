#!/usr/bin/env bats
# What the recorded cases cannot show of qlogin and qrsh: terminals, several hosts, and what is left running.
# shellcheck disable=SC2016

load ../support/helpers
load ../support/processes

# A command for a job or a task. It tells of itself and of a process in another session, and never ends.
linger() { echo "setsid sleep 600 & echo \$\$ \$! >$PWD/ready; wait"; }
all_dead() { for process; do is_dead "$process" || return; done; }
no_jobs() { [[ -z $(qstat) ]]; }

@test "qlogin gives a shell with job control on the terminal, and gives the terminal back" {
    use_site default-sge
    cat >outer <<'SCRIPT'
before=$(stty -g)
qlogin -l h=node03
echo "status=$? $([ "$(stty -g)" = "$before" ] && echo restored)"
SCRIPT
    echo 'echo "on=$(hostname) $([[ -t 0 && $- == *m* ]] && echo terminal)"; stty -echo; kill -9 $$' >typed
    SHELL=/bin/bash run -0 timeout 20 script -qec 'sh outer' /dev/null <typed
    same "$(grep -aoE '(on=node|status=)[a-z0-9 ]+' <<<"$output")" $'on=node03 terminal\nstatus=137 restored'
    prints "" qstat
}

@test "a qrsh that is killed leaves no process and no job" {
    use_site default-sge
    for signal in KILL TERM HUP; do
        qrsh "$(linger)" </dev/null >/dev/null 2>&1 3>&- &
        read -ra processes <<<"$(meet)"
        kill -$signal $!
        eventually no_jobs
        eventually all_dead "${processes[@]}"
    done
}

@test "qdel ends a job's tasks on all hosts, also one that was started from outside" {
    use_site default-sge
    linger >task
    qsub -N holder -cwd -pe make 2 -b y 'qrsh -inherit node02 sh task'
    read -ra inside <<<"$(meet)"
    JOB_ID=1 SGE_TASK_ID=undefined qrsh -inherit node01 sh task </dev/null >/dev/null 2>&1 3>&- &
    read -ra outside <<<"$(meet)"
    qdel 1
    mocksched wait || true
    eventually all_dead "${inside[@]}" "${outside[@]}" $!
    prints "" qstat
}

@test "a qrsh -inherit that is killed frees its slot, and its task goes with the job at the latest" {
    use_site default-sge
    linger >task
    qsub -N holder -cwd -pe make 2 -b y 'echo >ready; read line <go'
    meet
    export JOB_ID=1 SGE_TASK_ID=undefined
    processes=()
    for signal in TERM KILL; do
        qrsh -inherit node02 sh task </dev/null >/dev/null 2>&1 3>&- &
        read -ra processes <<<"${processes[*]} $(meet)"
        kill -$signal $! && { wait $! || true; }
        prints node02 qrsh -inherit node02 hostname
    done
    echo >go
    mocksched wait
    eventually all_dead "${processes[@]}"
}

@test "qlogin suffers outages, and is in the log of calls" {
    use_site default-sge
    mocksched fault add controller-down --times 1
    run -1 qlogin </dev/null
    prints "" qstat
    same "$(mocksched calls --json | jq -c '.calls | map(select(.argv[0] == "qlogin") | .faults)')" '[["controller-down"]]'
}
