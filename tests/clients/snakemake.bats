#!/usr/bin/env bats
load clients

# Snakemake checks its account against sacctmgr's list before it submits.
join_physics() {
    MOCKSCHED_USER=slurm sacctmgr -i add account physics
    MOCKSCHED_USER=slurm sacctmgr -i add user "$USER" account=physics
}

snakemake() {
    client /usr/bin/snakemake --snakefile "$CLIENTS/Snakefile" --directory . --slurm --jobs 2 \
        --latency-wait 1 --max-status-checks-per-second 1 \
        --default-resources slurm_account=physics slurm_partition=batch runtime=5 mem_mb=500 -- "$@"
}

@test "Snakemake runs two rounds of jobs" {
    use_site default
    join_physics
    snakemake total
    same "$(cat square/2.txt square/3.txt total.txt)" $'4 2\n9 2\n13'
    same "$(slurm_jobs Account,NCPUS,State | xargs)" "physics|2|COMPLETED physics|2|COMPLETED physics|1|COMPLETED"
}

@test "Snakemake reports a failed job and removes its output" {
    use_site default
    join_physics
    run -1 snakemake broken
    [[ $output == *"SLURM status is: 'FAILED'"* && ! -e broken.txt ]]
    same "$(slurm_jobs)" "FAILED|1:0"
}

@test "Snakemake refuses an account that the user lacks" {
    use_site default
    run -1 snakemake total
    [[ $output == *"The given account physics appears to be invalid"* ]]
    same "$(slurm_jobs)" ""
}
