# One limit on accrual is heeded: the lowest of the QoS, or else of the nearest association that has any.
A() { as slurm sacctmgr -i "$@" >/dev/null; }
A add qos lowest MaxJobsAccruePerUser=1 GrpJobsAccrue=2
A add qos tie MaxJobsAccruePerUser=1 GrpJobsAccrue=1
A add account top GrpJobsAccrue=1
A add account near parent=top MaxJobsAccrue=2
A add user alice account=near
A modify account physics,small set QOS+=lowest,tie
A modify account physics set GrpJobsAccrue=1
eventually 'sbatch --test-only -A near --wrap true'
settle
for qos in lowest tie; do
  enqueue -J $qos -q $qos -p maint
  enqueue_as bob -J $qos -q $qos -p maint
done
for _ in 1 2 3; do enqueue -J near -A near -p maint; done
settle
t 'squeue -h -O name,accruetime | grep -v N/A | cut -d" " -f1 | sort | uniq -c'
