#!/usr/bin/env bats
# What the recorded cases mask or cannot reach of seff: its figures, long jobs, and outages.

load ../support/helpers

figure() { seff "$1" | sed -n "s/^$2: //p"; }

@test "the CPU time and memory are those that sacct has" {
    use_site default
    # shellcheck disable=SC2016
    sbatch -QW -n2 --mem=1G --wrap 'srun perl -e "vec(\$x, 40e6, 8) = 1; 1 while (times)[0] + (times)[1] < 0.5"'
    cpu=$(sacct -nP -j 1 -o TotalCPU | awk -F: 'NR == 1 { printf "00:00:%02d", $2 + 0.5 }')
    bytes=$(sacct -nP -j 1.0 --noconvert -o TRESUsageInTot | sed -E 's/.*,mem=([0-9]+).*/\1/')
    ((bytes > 80000000))
    [[ $cpu != 00:00:00 ]]
    prints "$cpu" figure 1 'CPU Utilized'
    prints "$(awk "BEGIN { printf \"%.2f MB\", $bytes / 2^20 }")" figure 1 'Memory Utilized'
    prints "$(awk "BEGIN { printf \"%.2f%%\", 100 * $bytes / 2^30 }") of 1.00 GB (1.00 GB/node)" figure 1 'Memory Efficiency'
}

@test "a simulated job has its time and its memory, and has used nothing" {
    simulate default
    MOCKSCHED_SIMULATE=3d sbatch -Q -N2 -n4 --mem-per-cpu=512 -t 1-02 --wrap true
    mocksched advance 2d
    prints "State: TIMEOUT (exit code 0)
Nodes: 2
Cores per node: 2
CPU Utilized: 00:00:00
CPU Efficiency: 0.00% of 4-08:00:00 core-walltime
Job Wall-clock time: 1-02:00:00
Memory Utilized: 0.00 MB
Memory Efficiency: 0.00% of 2.00 GB (512.00 MB/core)" eval 'seff 1 | tail -n +4'
}

@test "jobs that a fault has ended" {
    simulate default
    mocksched fault add node-fail --job 1
    mocksched fault add out-of-memory --job 2
    sbatch -Q --no-requeue --wrap true
    sbatch -Q --wrap true
    mocksched advance 1d
    prints 'NODE_FAIL (exit code 1)' figure 1 State
    prints 'OUT_OF_MEMORY (exit code 0)' figure 2 State
}

@test "it needs both the controller and the database, and lags with accounting" {
    simulate default
    sbatch -Q --wrap true
    mocksched fault add controller-down --times 1
    fails 2 'Job not found.' seff 1
    mocksched fault add database-down --times 1
    run -2 seff 1
    same "${lines[3]} ${lines[4]}" 'perl: error: DBD_GET_JOBS_COND failure: Unspecified error Job not found.'
    mocksched fault add accounting-lag --delay 1m --times 1
    fails 2 'Job not found.' seff 1
    prints RUNNING figure 1 State
    same "$(mocksched calls --json | jq -c '.calls | map(select(.argv[0] == "seff") | .exit)')" '[2,2,2,0]'
}
