# sacctmgr load over accounts and users that exist.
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
ALL="Fairshare=6:MaxJobs=4:GrpTRES=node=2,cpu=5,mem=1500M:QOS='short,gpu':DefaultQOS=gpu:MaxWallDurationPerJob=91:GrpJobs=1:GrpJobsAccrue=2"
ALL+=":GrpSubmitJobs=3:GrpTRESMins=cpu=5:GrpTRESRunMins=cpu=6:GrpWall=1-0:MaxJobsAccrue=9:MaxSubmitJobs=10:MaxTRESPerJob=cpu=11,node=3"
ALL+=":MaxTRESPerNode=cpu=12:MaxTRESMinsPerJob=cpu=13:MaxTRESRunMins=cpu=14:Priority=17:Comment=foo"
t 'load "$C" "Parent - physics" "Account - chem:Description=Other:Organization=Two:$ALL"; changes'
t 'load "$C" "Parent - physics" "Account - chem:Description=Other:Organization=Two:$ALL"; changes'
t 'load "$C" "Parent - physics" "Account - chem:GrpTRES=cpu=6,gres/gpu=1:MaxJobs=-1:MaxWall=-1:MaxTRESPerJob=cpu=-1:Priority=-1:Fairshare=-1"; changes'
t 'load "$C" "$R" "Account - budget:GrpTRES=mem=1.50G"; changes'
t 'load "$C" "$R" "Account - small:QOS=normal,gpu,short" "Account - budget:QOS+=strict" "Account - physics:QOS=short"; changes'
t 'load "$C:MaxJobs=50:Fairshare=3" "Account - small:Fairshare=parent"; changes'
t 'load "$C" "Parent - physics" "User - bob:MaxJobs=5:DefaultAccount=chem:Coordinator=small,budget:Comment=c:QOS=+restricted" "Parent - chem" "User - bob:AdminLevel=Operator"; changes'
t 'load "$C" "$R" "Account - new" "Parent - new" "User - bob:Coordinator=small,new:DefaultAccount=new" "Account - small"; changes'
t 'load "$C" "Parent - physics" "User - bob:AdminLevel=Operator"; changes'
t 'load "$C" "Parent - small" "Account - small"; changes'
admin modify account small set defaultqos=short
changes >/dev/null
t 'load "$C" "$R" "Account - new:MaxJobs=1" "Account - small:QOS=normal" "Account - budget:MaxJobs=5" "Account - later"; changes'
