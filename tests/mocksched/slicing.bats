#!/usr/bin/env bats
# The schedule depends on the site and the timed inputs alone. TEST_SEED picks other jobs, slices and looks.
load ../support/helpers

# look: one of the commands that only read.
look() {
    local looks=("mocksched jobs" "mocksched usage" "mocksched why $((RANDOM % 150 + first))")
    if [[ -e $MOCKSCHED_HOME/bin/squeue ]]; then looks+=("squeue --start" "sshare -a" sprio); else looks+=("qstat -ext"); fi
    # shellcheck disable=SC2086
    ${looks[RANDOM % ${#looks[@]}]} >/dev/null 2>&1 || true
}

jump() { mocksched advance "${1}s" >/dev/null; }

creep() {
    local left=$1 slice
    for ((; left > 0; left -= slice)); do
        slice=$((RANDOM % 20000 + 1))
        jump $((slice = slice < left ? slice : left))
        look
    done
}

# schedule SITE jump|creep
schedule() {
    local seed=${TEST_SEED:-1} first
    RANDOM=$seed
    simulate "$1"
    mocksched load --users 12 --jobs 150 --seed "$seed" >/dev/null
    first=$(mocksched sql --csv 'SELECT min(0 + id) FROM jobs' | tail -n 1 | tr -d '\r')
    "$2" 30001
    mocksched load --users 5 --jobs 60 --over 6h --seed $((seed + 1)) >/dev/null
    mocksched fault add node-fail --rate 0.1 --seed "$seed" --after 10m >/dev/null
    "$2" 103199
    mocksched sql 'SELECT id, state, start_time, end_time, node_list FROM jobs'
    mocksched destroy >/dev/null
}

@test "one jump and many slices, with looks between them, give one schedule on every built-in site" {
    local site whole
    for site in "$ROOT"/fixtures/sites/*.conf; do
        site=$(basename "$site" .conf)
        echo "$site"
        whole=$(schedule "$site" jump)
        [[ $whole == *COMPLETED* ]]
        same "$(schedule "$site" creep)" "$whole"
    done
}
