# sacctmgr modify: users named under an account, how short a key may be, and QoS amendments that follow the parent.
admin() { as slurm sacctmgr -i "$@"; }
listing() { sacctmgr -nP show assoc account=upper,lower format=account,user,partition,$1 | sort; }
{
  admin add qos spare && admin add account upper qos=short,normal && admin add account lower parent=upper
  admin add user carol account=upper,lower defaultaccount=upper && admin add user carol account=upper partition=debug
} >/dev/null
t 'admin modify account upper user=carol set maxj=2; admin modify account where user=carol part=debug set maxs=; listing maxjobs,maxsubmit'
t 'admin modify account lower set qos=+spare,-short; admin modify account upper set q=gpu,short; listing qos'
t 'admin modify account lower set qos=spare; admin modify account lower set qos-=spare; listing qos'
for words in max=2 p=2 'maxjobs 2' name=x cluster=ref grptres=gpu=2 grptres= qos=spare,-short qos=-1 "\"qos=''\"" defaultqos=; do
  t "admin modify account lower set $words"
done
t 'admin modify account where description=lower set maxjobs=2'
t 'admin modify user carol set adminlevel=x'
t 'admin modify user carol set ad=superuser; sacctmgr -nP show user carol'
for words in flags= flags=+nodecay preempt=spare name=other; do
  t "admin modify qos spare set $words"
done
t 'admin delete account where name=upper user=carol partition=debug'
{ admin delete user carol && admin delete account lower && admin delete account upper && admin delete qos spare; } >/dev/null
