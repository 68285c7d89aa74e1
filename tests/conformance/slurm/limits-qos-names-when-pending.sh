# Each QoS limit keeps a job waiting under a reason of its own.
limits=(GrpJobs=0 MaxJobsPerAccount=0 GrpWall=5 GrpTRES=cpu=1 GrpTRES=mem=1 GrpTRES=node=1 GrpTRES=billing=1
  GrpTRESMins=cpu=1 GrpTRESMins=mem=1 GrpTRESMins=node=1 GrpTRESRunMins=cpu=1 GrpTRESRunMins=mem=1
  MaxTRESMinsPerJob=cpu=1 MaxTRESPerJob=node=1 MaxTRESPerJob=mem=1 MaxTRESPerNode=mem=1 MaxTRESPerUser=cpu=1
  MaxTRESPerUser=node=1 MaxTRESPerAccount=cpu=1 MaxTRESRunMinsPerUser=cpu=1 MaxTRESRunMinsPerAccount=cpu=1
  MinTRESPerJob=cpu=3 MinTRESPerJob=node=3 MinTRESPerJob=mem=9000)
names=
for i in "${!limits[@]}"; do
  as slurm sacctmgr -i add qos "trial$i" "${limits[i]}" >/dev/null
  names+=,trial$i
done
as slurm sacctmgr -i modify user alice set "QOS+=${names#,}" >/dev/null
eventually "sbatch --test-only -q trial$i --wrap true"
for i in "${!limits[@]}"; do enqueue -J "${limits[i]}" -q "trial$i" -N 2 -t 10; done
settle
t 'squeue -S i -o "%j %T %r"'
scancel -u alice
eventually '[[ -z $(squeue -h) ]]'
eventually "as slurm sacctmgr -i delete qos ${names#,}"
