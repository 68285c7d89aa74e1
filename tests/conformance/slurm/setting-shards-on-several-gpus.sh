# With MULTIPLE_SHARING_GRES_PJ a job's shards may be on several GPUs; LL_SHARED_GRES takes the least loaded.
held() { occupy -p gpu "$@" && scontrol -d show job "$job" | grep -o ' GRES=.*'; }
t 'held --gres=shard:6'
t 'srun --jobid=$job --gres=shard:5 printenv CUDA_VISIBLE_DEVICES SLURM_SHARDS_ON_NODE SLURM_GPUS_ON_NODE'
t 'held --gres=shard:1'
t 'held --gres=shard:1'
t 'held --gres=shard:3'
t 'held --gres=shard:4'
t 'scontrol -d show node gpu01 | grep -E "Gres(Used)?="'
scancel --me
eventually '[[ -z $(squeue -h) ]]'
t 'held -n3 --tres-per-task=gres/shard:3'
t 'sbatch -p gpu -n2 --tres-per-task=gres/shard:5 --wrap true'
scancel --me
eventually '[[ -z $(squeue -h) ]]'
t 'held --exclusive --gres=shard:1'
