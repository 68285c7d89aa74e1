# LimitFactor scales an association's TRES limits and Relative a QoS's own; PartitionMinNodes and RequiresReservation.
A() { as slurm sacctmgr -i "$@" >/dev/null; }
A add qos twice LimitFactor=2
A add qos narrow Flags=PartitionMinNodes
A add qos reserved Flags=RequiresReservation
A add qos quarter Flags=Relative MaxTRESPerJob=cpu=25
A modify account chem set GrpTRES=cpu=3 MaxTRESPerJob=cpu=2 MaxTRESMinsPerJob=cpu=10 MaxJobs=2
A modify account physics,chem set QOS+=twice,narrow,reserved,quarter
eventually 'sbatch --test-only -q quarter --wrap true'
enqueue_as bob -J four -A chem -q twice -c 4 -t 1
await $job RUNNING
enqueue_as bob -J five -A chem -q twice -c 5 -t 1
enqueue_as bob -J three -A chem -q twice -c 3 -t 1
enqueue_as bob -J plain -A chem -c 1 -t 1
enqueue_as bob -J long -A chem -q twice -c 1 -t 15
occupy -J narrow -p big -q narrow -N 1
occupy -J usual -p big -q narrow
enqueue -J nine -q quarter -n 9
occupy -J eight -q quarter -n 8
t 'enqueue -q reserved'
settle
t 'squeue -h -S i -o "%j %T %D %r"'
