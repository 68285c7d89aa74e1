# An account's limits pass down to its users, a parent's group limits cover its children, and a QoS limit
# replaces the association's.
limits=(GrpJobs=0 GrpWall=5 GrpTRES=cpu=1 GrpTRES=mem=1 GrpTRES=node=1 GrpTRESMins=mem=1 GrpTRESRunMins=cpu=1
  MaxWall=5 MaxTRESPerJob=cpu=1 MaxTRESPerJob=mem=1 MaxTRESPerJob=node=1 MaxTRESPerNode=mem=1 MaxTRESMinsPerJob=cpu=1)
names=left,right,counted
for i in "${!limits[@]}"; do
  as slurm sacctmgr -i add account "trial$i" "${limits[i]}" QOS=normal,short >/dev/null
  names+=,trial$i
done
as slurm sacctmgr -i add account counted GrpSubmitJobs=1 >/dev/null
as slurm sacctmgr -i add account faculty GrpTRES=cpu=3 >/dev/null
as slurm sacctmgr -i add account left,right Parent=faculty >/dev/null
as slurm sacctmgr -i add user alice "Account=$names" >/dev/null
eventually 'sbatch --test-only -A right --wrap true'
for i in "${!limits[@]}"; do enqueue -J "${limits[i]}" -A "trial$i" -N 2 -t 10; done
occupy -J qos-wall-wins -A trial7 -q short -t 10
occupy -J left -A left -c 2
enqueue -J right -A right -c 2
t 'sbatch -A counted --array=1-2 --wrap true'
settle
t 'squeue -S i -o "%j %T %r"'
scancel -u alice
eventually '[[ -z $(squeue -h) ]]'
eventually "as slurm sacctmgr -i delete user alice Account=$names"
eventually "as slurm sacctmgr -i delete account $names"
eventually 'as slurm sacctmgr -i delete account faculty'
