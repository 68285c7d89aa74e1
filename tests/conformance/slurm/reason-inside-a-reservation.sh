# A job that waits in a reservation blocks that, and not its partition.
as slurm scontrol create reservation ReservationName=mine StartTime=now Duration=120 Nodes=node01 Users=alice >/dev/null
occupy --reservation=mine -n8
occupy -n16
enqueue -J first --reservation=mine
enqueue -J second --reservation=mine
enqueue -J outside
settle
t 'squeue -h -t PD -S i -o "%j|%r"'
scancel -u alice
eventually '[[ -z $(squeue -h) ]]'
as slurm scontrol delete ReservationName=mine
