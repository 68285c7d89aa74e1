# Under DenyOnLimit, each limit that a job would break on its own refuses it by name.
as slurm sacctmgr -i add qos trial Flags=DenyOnLimit >/dev/null
as slurm sacctmgr -i modify user alice set QOS+=trial >/dev/null
eventually 'sbatch --test-only -q trial --wrap true'
# under LIMIT=VALUE UNSET_VALUE ARGS...
under() {
  as slurm sacctmgr -i modify qos trial set "$1" >/dev/null
  cool_down_briefly
  sbatch --hold -q trial "${@:3}" --wrap true 2>&1 | sed -n '1s/Submitted.*/accepted/;1p'
  as slurm sacctmgr -i modify qos trial set "${1%%=*}=$2" >/dev/null
}
cool_down_briefly() { [[ $target != reference ]] || sleep 1.2; }
for resource in cpu mem node; do
  for limit in MaxTRESPerJob MaxTRESPerUser MaxTRESPerAccount GrpTRES MaxTRESMinsPerJob; do
    t "under $limit=$resource=1 $resource=-1 -N 2 -t 10"
  done
done
t 'under MaxTRESPerNode=cpu=3 cpu=-1 -N 2 -n 8'
t 'under MaxTRESPerNode=cpu=4 cpu=-1 -N 2 -n 8'
t 'under MaxTRESPerNode=mem=100 mem=-1'
t 'under MaxTRESPerJob=billing=1 billing=-1 -n 2'
t 'under MinTRESPerJob=cpu=2 cpu=-1'
t 'under MinTRESPerJob=gres/gpu=1 gres/gpu=-1'
t 'under GrpTRESMins=cpu=5 cpu=-1 -t 10'
t 'under GrpTRESRunMins=cpu=5 cpu=-1 -t 10'
t 'under GrpWall=5 -1 -t 10'
t 'under GrpSubmitJobs=1 -1 -a 1-2'
t 'under MaxSubmitJobsPerAccount=1 -1 -a 1-2'
t 'under MaxJobsPerUser=0 -1'
scancel -u alice
eventually '[[ -z $(squeue -h) ]]'
eventually 'as slurm sacctmgr -i delete qos trial'
