# A job's time limit is weighed by the UsageFactor before it starts only with UsageFactorSafe. GrpWall ignores running jobs.
admin() { as slurm sacctmgr -i "$@" >/dev/null; }
admin add qos dear UsageFactor=2
admin add qos free UsageFactor=0
admin add qos dearsafe UsageFactor=2 Flags=UsageFactorSafe
admin add qos halfsafe UsageFactor=0.5 Flags=UsageFactorSafe
for limit in mins:GrpTRESMins=cpu=100 run:GrpTRESRunMins=cpu=100 job:MaxTRESMins=cpu=100 wall:GrpWall=100 long:MaxWall=100; do
  admin add account "${limit%%:*}" "${limit#*:}" QOS=normal,dear,free,dearsafe,halfsafe
  admin add user alice account="${limit%%:*}"
done
eventually 'sshare | grep long | grep -q alice'
try() {
  for account in mins run job wall long; do
    for each in "$@"; do enqueue -J "$each" -A $account -q "${each%:*}" -t "${each#*:}"; done
  done
  settle
  t 'squeue -h -S i -o "%a %j %T %r"'
  scancel -u alice
  eventually '[[ -z $(squeue -h) ]]'
  for account in mins wall; do admin modify account $account set RawUsage=0; done
}
try free:101 dearsafe:51 halfsafe:202 dear:60
try halfsafe:150
try dear:30 normal:50
try normal:60 normal:50
for account in mins run job wall long; do admin delete user alice account=$account; admin delete account $account; done
admin delete qos dear,free,dearsafe,halfsafe
