# A QoS suspends only a job of a lower tier. Within a tier both run, and in one partition they take turns.
as slurm sacctmgr -i add qos urgent Priority=100 Preempt=normal >/dev/null
as slurm sacctmgr -i modify account physics set QOS+=urgent >/dev/null
eventually 'sbatch --test-only -q urgent --wrap true'
for partition in low left same; do occupy -J slow -c 8 -p $partition; done
for partition in high right same; do enqueue -J fast -q urgent -c 8 -p $partition; done
await $job SUSPENDED
settle
t 'squeue -S i -o "%j %P %T %R"'
