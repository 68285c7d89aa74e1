#!/usr/bin/env bats
load clients

batchtools() {
    use_tools r
    client Rscript "$CLIENTS/use_batchtools.R" "$@"
}

OUTCOME="finished: TRUE 1 4 9
finished: FALSE
error: no such sample
expired: 5
listed: 6
killed: TRUE"

@test "batchtools runs an array on Slurm, tells an error from a crash, and kills a job" {
    use_site default
    same "$(batchtools slurm)" "$OUTCOME"
    same "$(slurm_jobs State | xargs)" "COMPLETED COMPLETED COMPLETED COMPLETED FAILED CANCELLED"
}

@test "batchtools runs a chunk on Grid Engine, tells an error from a crash, and kills a job" {
    use_site default-sge
    same "$(batchtools sge)" "$OUTCOME"
    same "$(sge_jobs | sort -n | uniq | xargs)" "0 137"
    same "$(qstat)" ""
}
