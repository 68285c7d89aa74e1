# Where each setting lands in --json. Ids are masked, since they depend on what was added before.
A() { as slurm sacctmgr -i "$@" >/dev/null; }
document() { sacctmgr --json show "$@" | sed '/"meta"/,$d' | sed -E 's/^      "id": [1-9][0-9]*/"id":N/' | tr -d ' \n' && echo; }
A add qos full Priority=5 GraceTime=60 Flags=DenyOnLimit,NoDecay,OverPartQOS,PartitionTimeLimit GrpJobs=1 GrpJobsAccrue=2 GrpSubmit=3 \
  GrpTRES=mem=4G,cpu=2 GrpTRESMins=cpu=5 GrpTRESRunMins=cpu=6 GrpWall=70 MaxJobsPA=4 MaxJobs=5 MaxSubmitJobsPA=6 \
  MaxSubmit=7 MaxTRESPA=node=1 MaxTRES=gres/gpu=3 MaxTRESPerNode=cpu=2 MaxTRESPU=cpu=9 MaxTRESMins=cpu=100 MinTRES=cpu=1 \
  MaxTRESRunMinsPA=cpu=4 MaxTRESRunMinsPU=cpu=3 MaxWall=1-2 MaxJobsAccruePA=8 MaxJobsAccruePU=9 MinPrioThresh=3 \
  Preempt=normal PreemptMode=requeue PreemptExemptTime=60 UsageFactor=2 UsageThreshold=0.5 LimitFactor=2
A add account full Fairshare=5 GrpJobs=1 GrpJobsAccrue=2 GrpSubmit=3 GrpTRES=cpu=2 GrpTRESMins=cpu=5 GrpTRESRunMins=cpu=6 \
  GrpWall=70 MaxJobs=5 MaxJobsAccrue=4 MaxSubmit=7 MaxTRES=cpu=3 MaxTRESPerNode=cpu=4 MaxTRESMins=cpu=100 MaxWall=90 \
  Priority=4 QOS=short DefaultQOS=short Comment=hi
t 'document qos full short'
t 'document assoc account=full'
t 'document assoc account=physics user=bob'
t 'document account chem'
t 'document user bob withassoc | sed -E "s/\"id\":[0-9]+/ID/g"'
t 'document tres'
t 'document cluster | sed "s/\"MULTIPLE_SLURMD\"//"'
A delete account full
A delete qos full
