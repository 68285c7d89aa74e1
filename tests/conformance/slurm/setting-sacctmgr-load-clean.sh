# sacctmgr load clean: what it asks, what it removes, and what it leaves.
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
mapfile -t saved <old.cfg
extra=clean
admin add user carol account=chem
admin add coordinator account=chem names=bob
changes >/dev/null
t 'echo n | options=-P load "${saved[@]}"; changes'
t 'load "${saved[@]}"; changes'
t 'sacctmgr -nP show user; sacctmgr -nP show assoc user= format=id,account'
t 'load "$C:MaxJobs=4:QOS=gpu" "$R" "User - root:MaxJobs=2" "Account - physics:Description=new" "Parent - physics" "User - alice"; changes'
t 'printf "y\nn\n" | options=-P load "$C:MaxJobs=7" "$R" "Account - bio"; changes'
t 'load "$C" "Parent - physics" "User - alice"; changes'
