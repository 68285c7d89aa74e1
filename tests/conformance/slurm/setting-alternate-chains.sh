# A closed partition passes a job on until one is open. One that is only down keeps it.
for partition in older down hither old,batch; do t "sbatch -Q -H -J $partition -p $partition --wrap true"; done
submit -H -J moved --wrap true
t 'scontrol update job $job partition=old'
t 'squeue -S i -o "%j %P %l"'
# Of a list, closed partitions are left out, before the account and QoS are looked at.
t 'sbatch -p hither -q nosuch --wrap true'
submit -H -J some -p hither,gpu --wrap true
t 'squeue -h -j $job -o %P'
# A job that is there already stays, and can be changed.
as slurm scontrol update partition=gpu state=drain alternate=debug
t 'scontrol update job $job timelimit=5'
t 'squeue -h -j $job -o "%P %l"'
as slurm scontrol update partition=gpu state=up alternate=
