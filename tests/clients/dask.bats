#!/usr/bin/env bats
load clients

dask() {
    use_tools python
    client python "$CLIENTS/use_dask.py" "$@"
}

WORK="328350 from 2 jobs
listening on 127.0.0.1
40425 after losing one"

@test "dask-jobqueue computes on Slurm, outlives a cancelled worker and cancels the other" {
    use_site default
    same "$(dask slurm work)" "$WORK"
    same "$(slurm_jobs JobName,NCPUS,ReqMem | uniq -c | xargs)" "2 dask-worker|1|954M"
    same "$(squeue -h)" ""
}

@test "dask-jobqueue passes on Slurm's refusal" {
    use_site default
    same "$(dask slurm refusal)" "sbatch: error: invalid partition specified: nowhere"
}

@test "dask-jobqueue computes on Grid Engine, outlives a deleted worker and deletes the other" {
    use_site default-sge
    same "$(dask sge work)" "$WORK"
    same "$(sge_jobs | wc -l)" 2
    same "$(qstat)" ""
}

@test "dask-jobqueue passes on Grid Engine's refusal" {
    use_site default-sge
    same "$(dask sge refusal)" 'Unable to run job: Job was rejected because job requests unknown queue "nowhere"'
}
