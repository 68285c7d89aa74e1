# An ended job counts once, times its UsageFactor, against each resource of its account, its QoS and its partition's QoS.
admin() { as slurm sacctmgr -i "$@" >/dev/null; }
admin add qos dear UsageFactor=600
admin add qos ofgpu UsageFactor=7
admin add account lab qos=normal,dear
admin add account team parent=lab
admin add user alice account=team
eventually 'sshare | grep team | grep -q alice'
as slurm scontrol update PartitionName=gpu QoS=ofgpu
submit -A team -q dear -p gpu --gres=gpu:v100:2 -L matlab --wrap 'sleep 1'
await_record $job
seconds=$(sacct -XnP -j $job -o ElapsedRaw)
each_second() { S=$seconds perl -pe 's/(?<=[=(|])(\d+)(\.0+)?(?=[,)|\n])/$1 \/ $ENV{S}/ge'; }
t 'sshare -P -A lab,team -o Account,User,RawUsage,GrpTRESRaw | each_second'
t 'scontrol show assoc_mgr flags=qos qos=dear,ofgpu | grep -E "UsageRaw|GrpTRESMins" | each_second'

for limit in cpu=10 gres/gpu:v100=20 license/matlab=10; do
  admin modify account lab set GrpTRESMins=${limit%=*}=$((${limit#*=} * seconds + 10))
  eventually "sshare -A lab -o GrpTRESMins%99 | grep -q ${limit%=*}="
  enqueue -J "over-$limit" -A team -p gpu -t 11 --gres=gpu:v100:1 -L matlab
  over=$job
  await_reason $over
  occupy -J "fits-$limit" -A team -p gpu -t 10 --gres=gpu:v100:1 -L matlab
  settle
  t 'squeue -h -S i -o "%j %T %r"'
  scancel $over $job
  eventually '[[ -z $(squeue -h) ]]'
  admin modify account lab set GrpTRESMins=${limit%=*}=-1
done

# A running job's time limit counts times the factor too. Clearing a QoS's use leaves the account's.
occupy -A team -q dear -t 2
t 'sshare -nP -A lab -o TRESRunMins | cut -d, -f1 | grep -cE "=1[12][0-9][0-9]$"'
scancel $job
await_record $job
admin modify qos dear set RawUsage=0
eventually 'scontrol show assoc_mgr flags=qos qos=dear | grep UsageRaw=0'
t 'sshare -nP -A lab -o RawUsage | grep -c "^[1-9]"'
t 'scontrol show assoc_mgr flags=qos qos=dear | sed -n "/Account Limits/,\$p" | cut -d, -f1'
t 'scontrol show assoc_mgr flags=qos qos=restricted | tail -n 5'
