# sacctmgr load of new accounts and users: its tables, its question, and what it makes.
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
ALL="Fairshare=6:MaxJobs=4:GrpTRES=cpu=5,mem=1500M,node=2:QOS='short,gpu':DefaultQOS=gpu:MaxWallDurationPerJob=91:GrpJobs=1:GrpJobsAccrue=2"
ALL+=":GrpSubmitJobs=3:GrpTRESMins=cpu=5:GrpTRESRunMins=cpu=6:GrpWall=67:MaxJobsAccrue=9:MaxSubmitJobs=10:MaxTRESPerJob=cpu=11,node=3"
ALL+=":MaxTRESPerNode=cpu=12:MaxTRESMinsPerJob=cpu=13:MaxTRESRunMins=cpu=14:Priority=17:Comment=foo"
t 'options=-i load "$C" "$R" "Account - bio" "Account - Geo:Description=\"Rocks: it'"'"'s\":Organization=Uni:$ALL # why" "Parent - bio" \
  "User - Carol:MaxJobs=2:DefaultAccount=geo:Coordinator=geo,cell" "Account - cell:Fairshare=parent:QOS=+gpu,-normal:MaxJobs=-1" \
  "Parent - geo" "User - carol:Partition=debug" "user - dave:AdminLevel=Op" "User - bob:$ALL"; changes'
t 'load "$C" "Account - orphan:MaxNodes=2:GrpCPUs=3:MaxCPUs=4:Shares=4:Org=x:Des=y:Q=normal:Parent=chem"; changes'
t 'load "$C" "$R" "Account - twice" "Account - twice:MaxJobs=1" "User - fay" "User - fay:MaxJobs=3"; changes'
t 'load "$C" "Parent - chem" "User - gus:DefaultAccount=absent" "User - hal" "Parent - small" "User - hal:AdminLevel=Operator:DefaultAccount=small"; changes'
t 'load "# comment" "" "$C" "$R" "no dash" "Account- joined:\\" "MaxJobs=1::Description=a\\#b:GrpTRES=\"gres/gpu:v100=1\""; changes'
t 'extra=cluster=ref options=-in load "Cluster - elsewhere" "$R" "Account - renamed"; changes'
t 'echo n | options=-p load "$C" "$R" "Account - asked"; changes'
t 'echo y | options=-p load "$C" "$R" "Account - asked"; changes'
t 'options= load "$C" "$R" "Account - asked"'
