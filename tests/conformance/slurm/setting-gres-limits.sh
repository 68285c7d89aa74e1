# Limits on types, sizes and shards. A request without a type gets round a limit on one, but counts towards it.
waits() { settle; squeue -h -S i -o "%j %T %r"; }
clear_queue() { scancel --me; eventually '[[ -z $(squeue -h) ]]'; }
as slurm sacctmgr -i modify user alice set GrpTRES=gres/gpu:A100=1,gres/tmp=15G,gres/shard=3 >/dev/null
t 'sacctmgr -nP show assoc user=alice format=GrpTRES | sort -u'
settle
occupy -J any -p gpu --gres=gpu:1
enqueue -J typed -p gpu --gpus=A100:1
t 'waits'
enqueue -J round -p gpu --gres=gpu:1
t 'waits'
enqueue -J beyond
t 'waits'
clear_queue
enqueue -J whole -p gpu --exclusive
occupy -J first --gres=tmp:10G,shard:2
enqueue -J disk --gres=tmp:6G
enqueue -J shards --gres=shard:2
t 'waits'
clear_queue
as slurm sacctmgr -i modify user alice set GrpTRES=gres/gpu:a100=-1,gres/tmp=-1,gres/shard=-1 >/dev/null
enqueue -H -p gpu --gres=gpu:1
t 'scontrol update job $job gres=gpu:1,shard:1'
t 'as slurm scontrol update node=node01 gres=gpu:T4:1'
t 'as slurm scontrol update node=node01 gres=gpu:T4:2,tmp:1024M,foo:8'
t 'sinfo -h -n node01 -p batch -o %G'
t 'as slurm scontrol update node=node02 gres=tmp:20G'
t 'as slurm scontrol update node=node02 gres=gpu:T4:2'
