# gres.conf chooses the variables that name GPUs, and binds them to sockets; it adds no type and no device.
shown() { srun "$@" env | grep -E 'VISIBLE|ORDINAL|ZE_AFF|STEP_GPUS|GPUS_ON|openib' | sort; }
bound() { sbatch --test-only -p gpu --gres-flags=enforce-binding "$@" --wrap true 2>&1 | grep -oE 'using [0-9]+|failure.*'; }
t 'sinfo -hN -p batch,gpu -O NodeList:8,Gres:40,GresUsed:60 | sed "s/ *$//"'
t 'shown -w node01 --gres=gpu:1'
t 'shown -w node02 --gres=gpu:2'
t 'shown -w node03 --gres=gpu:1'
t 'shown -p gpu --gres=gpu:3,nic:1'
t 'sbatch --gres=gpu:mi250:1 --wrap true'
t 'sbatch --gres=gpu:3 --wrap true'
t 'bound --gres=gpu:1 -n4'
t 'bound --gres=gpu:2 -n5'
t 'bound --gres=gpu:3 -n8'
t 'bound --gpus=2 -n6'
t 'bound --gpus=1 --cpus-per-gpu=5'
t 'bound --gres=gpu:1 --exclusive'
occupy -p gpu --exclusive
t 'scontrol -d show job $job | grep -oE "(JOB_)?GRES=.*"'
scancel "$job"
occupy -p gpu --exclusive --gres=fpga:1
t 'sinfo -h -p gpu -O GresUsed:60 | sed "s/ *$//"'
