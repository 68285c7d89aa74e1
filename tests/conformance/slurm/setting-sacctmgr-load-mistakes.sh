# sacctmgr load with bad arguments and bad files.
admin() { as slurm sacctmgr -i "$@" >/dev/null; }
admin modify user alice set adminlevel=administrator
# The real one may say that its database is busy, and tells how long it took.
load() {
  printf "%s\n" "$@" >in.cfg && sacctmgr $options load in.cfg $extra >said 2>errors
  status=$?
  grep -v "Database is busy" said
  sed "s/usec=.*/usec=N/" errors >&2
  return $status
}
changes() { sacctmgr dump ref file=new.cfg 2>/dev/null; diff old.cfg new.cfg | grep "^[<>] [^#]"; mv new.cfg old.cfg; }
sacctmgr dump ref file=old.cfg 2>/dev/null
C="Cluster - ref" R="Parent - root" options=-iP
t 'sacctmgr load'
t 'sacctmgr load absent'
t 'sacctmgr -r load old.cfg'
t 'sacctmgr lo file=.'
t 'extra=second load "$C"'
t 'extra="key=value cluster=ref cluster=ref" load "# comment" "$C"'
t 'load ""'
t 'load "$R" "Account - a"'
t 'load "$C:Foo=1"'
t 'load "Cluster - "'
t 'load "$C" "$C"'
t 'load "$C" "QOS - fast:Priority=3"'
for line in "Account - a:Foo=1:Bar=2" "Account - a:MaxJobs=abc" "Account - a:QOS=absent" "Account - a:DefaultQOS=absent" \
  "Account - a:GrpTRES=foo=1" "Account - a:MaxWall=abc" "Account - a:MaxWall=0:30" "Account - a:GrpTRES=gres/gpu:v100=1" \
  "Account - " "Account-a" "Account -a" "  Account - a" "Accounts - a" "Account - 'a" "User - a:RawUsage=0" "Parent - absent"; do
  echo "$line" && t 'load "$C" "$R" "$line"'
done
t 'load "$C" "$R" "Account - lost" "Account - chem:MaxJobs=9" "Bad - line"; changes'
t 'load "$C" "$R" "Account - kept" "Parent - absent" "Account - lost"; changes'
