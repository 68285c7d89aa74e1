#!/usr/bin/env bats
load clients

clustermq() {
    use_tools r
    client Rscript "$CLIENTS/use_clustermq.R" "$@"
}

@test "clustermq spreads calls over a Slurm array, and reports a refusal" {
    use_site default
    same "$(clustermq slurm)" $'1;4;9;16;\nrefused'
    same "$(slurm_jobs | wc -l)" 2
}

@test "clustermq spreads calls over a Grid Engine array, and reports a refusal" {
    use_site default-sge
    same "$(clustermq sge)" $'1;4;9;16;\nrefused'
}
