# What tools run inside their jobs.
# inside OPTIONS SCRIPT: runs a job and shows what it wrote, in a steady order.
inside() { printf '#!/bin/bash\n%s\n' "$2" >job.sh && rm -f out && sbatch -Q --wait -o out $1 job.sh; echo "exit $?" && sort out; }
printf '#!/bin/bash\nfor v; do v=SLURM_$v; line+="$v=${!v-unset} "; done; echo $line\n' >show && chmod +x show
echo Snakemake
t 'inside "--ntasks=1 --cpus-per-task=2 --mem 500" "srun -n1 --cpu-bind=q --cpus-per-task=2 ./show MEM_PER_NODE CPUS_ON_NODE GPUS"'
t 'inside "-p gpu --gpus=1 --ntasks-per-gpu=1 --cpus-per-gpu=2" "echo ./show CPUS_ON_NODE GPUS JOB_GPUS STEP_GPUS | srun -n1 --cpu-bind=q --cpus-per-gpu=2 sh -s"'
t 'inside --array=4-4 "./show ARRAY_TASK_ID ARRAY_TASK_MIN; scontrol show config | grep -E \"^(MinJobAge|MaxArraySize)\""'
echo Parsl
t 'inside "--nodes=2 --ntasks-per-node=1 --exclusive" "./show CPUS_ON_NODE JOB_NUM_NODES; srun --ntasks 2 -l bash show PROCID"'
t 'inside "--nodes=2 --ntasks-per-node=1 --exclusive" "srun --exclusive --nodes 1 -l bash show NTASKS JOB_NUM_NODES CPUS_ON_NODE"'
echo PSI/J
t 'inside "--export=NONE --nodes=2 --ntasks=2" "scontrol show hostnames; srun /bin/bash show NODEID"'
echo batchspawner
t 'TOKEN=secret OTHER=x inside "--export=PATH,TOKEN --get-user-env=L" "srun printenv TOKEN OTHER"'
echo SlurmClusterManager.jl
t 'inside "-n 3" "echo cookie | srun -D /tmp bash -c \"read cookie; echo \\\$SLURM_PROCID \\\$cookie \\\$PWD\""'
echo Lightning
t 'inside "-J train --nodes=2 --ntasks-per-node=2" "srun ./show NTASKS NTASKS_PER_NODE JOB_NAME PROCID LOCALID NODEID NODELIST"'
echo submitit
t 'inside "--nodes=1 --open-mode=append" "echo script; srun --unbuffered --output out --error out ./show NTASKS"'
