#!/usr/bin/env bats
load clients

@test "rslurm waits for an array, and finds no result of a cancelled job" {
    use_site default
    use_tools r
    same "$(client Rscript "$CLIENTS/use_rslurm.R" | grep -v '^Submitted batch job')" "results: 1 4 9 16
completed: TRUE
queued: hang
The following files are missing: results_0.RDS"
}
