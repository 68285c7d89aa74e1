# sacctmgr dump: the lines, their order, and who may ask. The file's opening comment is left out.
admin() { as slurm sacctmgr -i "$@" >/dev/null; }
admin modify user alice set adminlevel=administrator
admin add account sub parent=physics Description="Sub Group" Organization=Org Fairshare=5 GrpJobs=1 GrpJobsAccrue=2 \
  GrpSubmitJobs=3 GrpTRES=cpu=4,mem=1536,gres/gpu:v100=1 GrpTRESMins=cpu=5 GrpTRESRunMins=cpu=6 GrpWall=1:07:00 MaxJobs=8 MaxJobsAccrue=9 \
  MaxSubmitJobs=10 MaxTRES=cpu=11,mem=2G MaxTRESPerNode=cpu=12 MaxTRESMins=cpu=13 MaxTRESRunMins=cpu=14 MaxWall=15 \
  MinPrioThresh=16 Priority=17 QOS=short,normal DefaultQOS=short Comment=unseen
admin add account leaf parent=sub fairshare=parent qos+=gpu
admin add account empty parent=physics qos-=gpu
admin add user carol account=leaf,chem adminlevel=operator maxjobs=3
admin add user carol account=sub partition=debug,batch comment=seen
admin add coordinator account=physics,chem names=carol
admin modify cluster ref set maxjobs=100 grptres=cpu=1000 defaultqos=normal
t 'sacctmgr dump ref'
t 'grep -v "^#" ref.cfg | cmp - <(sacctmgr dump c=ref f=other.cfg 2>&1 | cut -d" " -f2-)'
t 'sacctmgr dump'
t 'sacctmgr dump other'
t 'sacctmgr dump REF file=x'
t 'sacctmgr dump ref file=/absent/x'
t 'sacctmgr dump ref ref file=/absent/x file=y key=value'
t 'as carol sacctmgr dump ref'
t 'as carol sacctmgr load ref.cfg'
t 'as slurm sacctmgr dump ref file=x 2>&1 | tr -d 0-9'
t 'as slurm sacctmgr load ref.cfg 2>&1 | tr -d 0-9'
t 'sacctmgr -i load ref.cfg'
