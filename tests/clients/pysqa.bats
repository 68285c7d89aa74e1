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
    same "$(pysqa SLURM work)" "$OUTCOME"
    same "$(slurm_jobs JobName,State | xargs)" "square|COMPLETED hang|CANCELLED"
}

@test "pysqa submits, lists and deletes jobs on Grid Engine, and gets no id for a refused one" {
    use_site default-sge
    same "$(pysqa SGE work)" "$OUTCOME"
    same "$(sge_jobs | xargs)" "0 137"
}

@test "pysqa first sees a job running, unless the timing is real" {
    use_site default
    [[ $(pysqa SLURM glance) == "running "* ]]
}

@test "with real timing pysqa first sees a job pending on Slurm, and none once it is deleted" {
    use_site default --timing real
    same "$(pysqa SLURM glance)" "pending None"
}

@test "with real timing pysqa first sees a job pending on Grid Engine, and none once it is deleted" {
    use_site default-sge --timing real
    qsub -h -b y true # pysqa fails on an empty list of jobs
    same "$(pysqa SGE glance)" "pending None"
}
