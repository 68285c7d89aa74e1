# A FUTURE node is hidden and takes no job, though jobs may wait for it. A CLOUD node is powered down.
t 'sinfo -p debug,soon'
t 'sinfo --future -p debug,soon'
t 'sinfo -F -t future -h -o "%N %T %C %F %e %v"'
t 'scontrol show node new1'
t 'scontrol --future show node new1 | steady'
t 'scontrol -F show node both1 | grep CPUTot'
t 'scontrol show node cloud1 | steady'
t 'scontrol show partition debug | grep Total'
t 'sbatch -p debug -N4 --wrap true'
t 'sbatch --test-only -p soon --wrap true'
enqueue -J named -p debug -w new1
settle
t 'squeue -h -o "%j %T %r"'
t 'scancel $job'
t 'as slurm scontrol update NodeName=new1 State=IDLE'
t 'as slurm scontrol update NodeName=new1 State=DRAIN Reason=late'
t 'scontrol -F show node new1 | grep -o " State=[^ ]*"'
t 'as slurm scontrol update NodeName=new2 State=DOWN Reason=broken'
t 'sinfo -h -p soon -o "%N %T"'
occupy -w node03
t 'as slurm scontrol update NodeName=node03 State=FUTURE'
t 'as slurm scontrol update NodeName=node02 State=FUTURE'
t 'sinfo -h -p batch -o %N'
as slurm scontrol update NodeName=node02 State=RESUME
t 'sinfo -h -p batch -o %N'
as slurm scontrol update NodeName=new2 State=FUTURE
