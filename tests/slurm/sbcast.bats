#!/usr/bin/env bats
# What the recorded cases cannot show of sbcast: the reference's nodes write over each other on one disk.

load ../support/helpers
load ../support/processes

# hold_nodes [CLUSTER OPTIONS]: a job of two nodes, and a file to send.
hold_nodes() {
    simulate default "$@"
    sbatch -Q -N2 --wrap true
    export SLURM_JOB_ID=1
    echo one >data
}

@test "a program reaches every node of a job without --force, once" {
    use_site default
    printf '#!/bin/sh\necho ran\n' >program && chmod +x program
    submit -W -N2 <<'SCRIPT'
sbcast program "$TMPDIR/copy" && srun "$TMPDIR/copy"
sbcast program "$TMPDIR/copy"
echo $?
SCRIPT
    same "$(<out)" "ran
ran
sbcast: error: REQUEST_FILE_BCAST(node01): File exists
sbcast: error: REQUEST_FILE_BCAST(node02): File exists
17"
}

@test "in a folder that nodes share, all but the first find the file there" {
    hold_nodes
    eval "$(mocksched env)"
    for folder in "$PWD" "$HOME" "$SCRATCH"; do
        fails 17 "sbcast: error: REQUEST_FILE_BCAST(node02): File exists" sbcast -j 1 data "$folder/copy"
        prints one cat "$folder/copy"
        prints "" sbcast -j 1 --force data "$folder/forced"
        prints "" sbcast -j 1 -w node02 data "$folder/alone"
    done
    prints "" sbcast -j 1 data "$BATS_TEST_TMPDIR/local"
}

@test "a file that is sent onto itself, by any name, is kept" {
    hold_nodes
    head -c 300000 /dev/urandom >data && cp data before
    ln data hard && ln -s data soft
    for name in data hard soft; do
        prints "" sbcast -f data $name
        prints "" sbcast -f $name data
        cmp data before
    done
}

@test "a copy that another job is running can be sent again, and one that differs late is replaced" {
    hold_nodes
    sbcast -f /bin/sh copy
    ./copy -c 'echo >ready; read line <go' 3>&- &
    meet
    prints "" sbcast -f /bin/sh copy
    echo >go && wait $!
    { head -c 200000 /dev/zero && echo a; } >first
    { head -c 200000 /dev/zero && echo b; } >second
    sbcast -f first second
    cmp first second
}

@test "a copy that fails leaves nothing" {
    hold_nodes
    mkdir folder
    fails 36 "sbcast: error: REQUEST_FILE_BCAST(node01): File name too long" \
        sbcast -w node01 data "folder/$(printf %0300d 0)"
    prints "" ls -A folder
}

@test "a step's nodes, while it runs" {
    use_site default
    echo one >data
    submit -N2 <<<"srun -N1 -n1 -w node02 sh -c 'echo >ready; read line <never'"
    meet
    fails 2 "sbcast: error: REQUEST_FILE_BCAST(node02): No such file or directory" sbcast -j 1.0 data none/copy
    fails 255 "sbcast: error: Slurm job 1.1 lookup error: Invalid job id specified" sbcast -j 1.1 data copy
}

@test "the site's BcastParameters and BcastExclude" {
    mkdir local
    hold_nodes --set "BcastParameters=DestDir=$PWD/local,send_libs" --set BcastExclude=none
    prints "" sbcast -f /bin/ls copy
    [[ -x local/copy && -e local/copy_libs/libc.so.6 ]]
}

@test "outages" {
    hold_nodes
    mocksched fault add controller-down --times 1
    fails 255 "sbcast: error: Slurm job 1 lookup error: Unable to contact slurm controller (connect failure)" \
        sbcast -s 2m data copy
    mocksched fault add socket-timeout --command sbcast --times 1
    fails 255 "sbcast: error: Slurm job 7 lookup error: Socket timed out on send/recv operation" sbcast -j7 data copy
    [[ ! -e copy ]]
}
