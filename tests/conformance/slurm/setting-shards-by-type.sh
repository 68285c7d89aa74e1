# Shards that have a type are spread over the GPUs of that type. A job that has ended shows none on its nodes.
t 'sinfo -h -p gpu -o %G'
t 'sbatch -p gpu --gres=shard:t4:5 --wrap true'
for shards in t4:1 a100:4 t4:2 2; do occupy -p gpu --gres=shard:$shards; done
t 'scontrol -d show job | grep -oE "\S*GRES=.*"'
t 'scontrol -d show node gpu01 | grep GresUsed'
scancel $job
await $job CANCELLED
t 'scontrol -d show job $job | grep -oE "\S*GRES=.*"'
scancel -u alice
