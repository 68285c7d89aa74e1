# For suites whose jobs really run. Tests and jobs meet at named pipes, so nothing sleeps to synchronise.

# A job says `echo WORDS >ready`, and `meet` prints the words. `read <never` then blocks it for good.
setup() {
    common_setup
    mkfifo ready go never
}

meet() { timeout 20 cat ready; }

# submit [OPTIONS] <SCRIPT: a bash script, whose id is left in $job.
submit() {
    # shellcheck disable=SC2034
    job=$({ echo '#!/bin/bash' && cat; } | sbatch --parsable -o out "$@")
}

# outcome ID: the state and exit code of the job and of each step.
outcome() { sacct -nP -j "$1" -o State,ExitCode | sed 's/ by [0-9]*//' | paste -sd ' '; }

process_state() { sed 's/.*) \(.\).*/\1/' "/proc/$1/stat" 2>/dev/null; }
is_dead() { [[ $(process_state "$1") == @(|Z|X) ]]; }
is_stopped() { [[ $(process_state "$1") == T ]]; }

# runner_of SHEPHERD: fails if the runner has gone, since an orphan's parent is not this test's to signal.
runner_of() {
    local parent
    parent=$(sed 's/.*) . \([0-9]*\).*/\1/' "/proc/$1/stat")
    [[ $(tr '\0' ' ' </proc/"$parent"/cmdline) == "mocksched runner $MOCKSCHED_HOME " ]] && echo "$parent"
}

# eventually COMMAND...: for what no command waits for, such as the death of a process that was just killed.
eventually() {
    local deadline=$((SECONDS + 20))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.02
    done
}
