# Types, sizes and no_consume, as a job holds them and as its steps divide them.
held() { scontrol -d show job "$job" | grep -oE '(Req|Alloc)TRES=.*|(JOB_)?GRES=.*'; }
step() { srun --jobid="$job" -I1 "$@" sh -c 'echo "[$CUDA_VISIBLE_DEVICES]"; scontrol show step $SLURM_JOB_ID.$SLURM_STEP_ID | grep -o " TRES=.*"'; }
t 'sacctmgr -nP show tres | grep gres'
t 'sbatch -p gpu --gres=bw:lustre:1 --wrap true'
t 'sbatch -p gpu --gres=bw:4097K --wrap true'
t 'sbatch -p gpu --gpus=t4:1 --wrap true'
t 'sbatch -p gpu -n1 --tres-per-task=gres/gpu:a100=1 --wrap true'
occupy -p gpu -n2 --gres=gpu:T4:1,gpu:A100:1,scratch:1GB,vram:30G,bw:1M
t 'held'
t 'scontrol -d show node gpu01 | grep -E "Gres|TRES"'
t 'step -n1'
t 'step -n1 --gres=gpu:1'
t 'step -n1 --gpus=A100:1'
t 'step -n1 --gres=gpu:t4:1'
t 'step -n1 --gres=gpu:T4:2'
t 'step -n1 --gres=scratch:1G'
t 'step -n1 --gres=scratch:1MiB,vram:31G'
t 'step -n1 --gres=bw:nfs:1'
t 'step -n2 --tres-per-task=gres/bw:1M'
srun --jobid="$job" -n1 --exact --mem=10 --gres=scratch:600MB sh -c "touch begun; $(gate over)" &
eventually '[[ -e begun ]]'
t 'step -n1 --exact --mem=10 --gres=scratch:400MB'
touch over
wait
scancel "$job"
eventually '[[ -z $(squeue -h) ]]'
occupy -p gpu --gres=gpu:1
t 'held'
scancel "$job"
eventually '[[ -z $(squeue -h) ]]'
occupy -p gpu --exclusive
t 'held'
