# What the suites of the built-in sites share. They run on frozen simulations.

# submit OPTIONS...: leaves the job's id in $job.
submit() { job=$(sbatch --parsable "$@" --wrap true); }

# occupy_as USER OPTIONS...
occupy_as() { MOCKSCHED_USER=$1 occupy "${@:2}"; }

# shows EXPECTED FORMAT OPTIONS...: squeue shows such a job so. The job is then cancelled.
shows() {
    submit "${@:3}" && same "${*:3}: $(squeue -h -j "$job" -o "$2")" "${*:3}: $1" && scancel "$job"
}

starts() { shows "RUNNING None" "%T %r" "$@"; }

# waits REASON OPTIONS...
waits() { shows "PENDING $1" "%T %r" "${@:2}"; }

# occupy OPTIONS...: starts a job and leaves it running.
occupy() { submit "$@" && same "$*: $(squeue -h -j "$job" -o "%T %r")" "$*: RUNNING None"; }

# refused MESSAGE OPTIONS...: MESSAGE is the first line of the refusal.
refused() {
    local said
    if said=$(sbatch "${@:2}" --wrap true 2>&1); then
        same "${*:2}: $said" "${*:2}: refused"
    else
        same "${said%%$'\n'*}" "sbatch: error: $1"
    fi
}

# costs CHARGE DURATION OPTIONS...: for a job that lasts so long, of a user who has had no other.
costs() {
    local user=payer$((++payers))
    MOCKSCHED_USER=$user MOCKSCHED_SIMULATE=$2 submit "${@:3}" && mocksched wait --advance "$job" >/dev/null &&
        same "${*:3}: $(mocksched usage -u "$user" | awk -v user="$user" '$2 == user { print $6 }')" "${*:3}: $1"
}

# quota ACCOUNT MINUTES
quota() { as slurm sacctmgr -i modify account "$1" set "GrpTRESMins=$2" >/dev/null; }

cancel_all() { squeue -h -o %A | xargs -r env MOCKSCHED_USER=slurm scancel; }
