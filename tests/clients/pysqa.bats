#!/usr/bin/env bats
load clients

pysqa() {
    use_tools python
    client python "$CLIENTS/use_pysqa.py" "$@"
}

OUTCOME="49
[('hang', 'running')]
refused: None"

@test "pysqa submits, lists and deletes jobs on Slurm, and gets no id for a refused one" {
    use_site default
    same "$(pysqa SLURM)" "$OUTCOME"
    same "$(slurm_jobs JobName,State | xargs)" "square|COMPLETED hang|CANCELLED"
}

@test "pysqa submits, lists and deletes jobs on Grid Engine, and gets no id for a refused one" {
    use_site default-sge
    same "$(pysqa SGE)" "$OUTCOME"
    same "$(sge_jobs | xargs)" "0 137"
}
