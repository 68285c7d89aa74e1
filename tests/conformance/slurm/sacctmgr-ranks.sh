# What a coordinator, an operator and an administrator may do to another user's job and to accounting.
admin() { as slurm sacctmgr -i "$@" >/dev/null; }
admin add user carol account=chem
admin add qos spare
enqueue_as bob -t 10 && await $job RUNNING && await_recorded_as $job RUNNING
attempt() {
  t "as carol scontrol update job=\$job comment=$1"
  t 'as carol scontrol suspend $job && as carol scontrol resume $job'
  t 'as carol scontrol update job=$job timelimit+=1'
  t 'as carol scontrol update job=$job admincomment=x'
  t 'as carol scontrol notify $job hello'
  t 'as carol scontrol write batch_script $job - | head -1'
  t 'as carol sacct -B -j $job | tail -1'
  t 'as carol scancel -s CONT $job'
  t 'as carol scontrol update partition=maint state=down'
  t 'as carol sacctmgr -i modify user bob account=physics set qos+=spare'
  t 'as carol sacctmgr -i modify user bob account=physics set rawusage=0'
  t 'as carol sacctmgr -i modify qos spare set priority=1'
  t 'as carol sacctmgr -i modify user bob set adminlevel=none'
}
t 'sacctmgr -i add coordinator account=physics names=carol'
admin add coordinator account=physics names=carol
eventually 'as carol scancel -s CONT $job'
attempt coordinator
admin modify user carol set adminlevel=operator
eventually 'as carol scontrol write batch_script $job - | grep sleep'
attempt operator
admin modify user carol set adminlevel=administrator
eventually 'as carol scontrol update partition=maint state=down'
attempt administrator
admin modify user bob account=physics set qos=
admin delete user carol
admin delete qos spare
