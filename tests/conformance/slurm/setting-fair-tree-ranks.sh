# Fair Tree ranks users level by level, with ties, Fairshare=parent, no shares, and an association for one partition.
admin() { as slurm sacctmgr -i "$@" >/dev/null; }
admin add qos x30 UsageFactor=30
admin add qos x1000 UsageFactor=1000
admin add account sci fairshare=30 qos=normal,x30,x1000
admin add account bio parent=sci fairshare=3
admin add account geo parent=sci
admin add account flat parent=sci fairshare=parent
admin add account zero fairshare=0
admin add account idle
admin add user alice account=bio fairshare=2
admin add user bob account=bio
admin add user carol account=bio fairshare=parent
admin add user alice account=geo
admin add user bob account=geo partition=debug
admin add user bob account=geo
admin add user carol account=geo fairshare=0
admin add user alice account=flat fairshare=4
admin add user bob account=flat fairshare=parent
admin add user carol account=zero,sci
admin add user carol account=idle fairshare=0
eventually "sshare -a | grep idle | grep -q carol"
use() { as "$1" sbatch -Q -o /dev/null "${@:2}" --wrap "sleep 1"; }
# Reconfiguring makes Slurm calculate at once, and not only at the end of the period.
calculate() {
  eventually "[[ -z \$(squeue -h -t R,CG) && -z \$(squeue -h -p batch,debug) ]]"
  as slurm scontrol reconfigure
  eventually "$1"
}
calculate 'sshare -nP -A budget -U -o FairShare | grep 1.0'
t 'sshare -a -m -P -o Account,User,Partition,RawShares,NormShares,RawUsage,NormUsage,EffectvUsage,FairShare,LevelFS'

use alice -A bio -q x1000
use bob -A bio -q x30
use carol -A bio
use bob -A geo -p debug -q x30
use alice -A flat
use bob -A flat
use carol -A zero
use bob -A physics -q normal
for account in bio geo flat physics; do enqueue -p maint -A $account; done
calculate 'sshare -nP -A bio -U -o FairShare | grep -v 1.0'
t 'sshare -a -m -P -o Account,User,Partition,FairShare'
t 'sshare -P -A geo -o Account,User,NormShares,FairShare'
t 'sprio -o "%o %u %Y %F %f"'
t 'scontrol -o show assoc_mgr flags=assoc accounts=flat | grep -o "SharesRaw[^ ]*"'
