# What the abuse suites share, after helpers and processes.

# Nothing is left that was started for this cluster: no runner, shepherd, command or process of a job.
no_process() {
    [[ -z $(env -u MOCKSCHED_HOME grep -lszxF "MOCKSCHED_HOME=$MOCKSCHED_HOME" /proc/[0-9]*/environ) ]]
}

# unprivileged COMMAND...: files' modes bind it, even as root.
unprivileged() {
    if ((EUID == 0)); then setpriv --bounding-set=-dac_override,-dac_read_search "$@"; else "$@"; fi
}

# sql STATEMENT: on the cluster's database.
sql() {
    python3 -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])' "$MOCKSCHED_HOME/cluster.db" "$1"
}

# qsubmit [OPTIONS] <SCRIPT: as `submit`, for Grid Engine.
qsubmit() { { echo '#!/bin/bash' && cat; } | qsub -cwd -j y -o out "$@" >/dev/null; }
