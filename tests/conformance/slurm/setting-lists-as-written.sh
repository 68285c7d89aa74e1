# Lists of partitions and of CPUs keep their spelling, and a hidden array has no tasks to miss.
t 'scontrol show node gpu01 | grep -oE "CPUSpecList=\S+"'
enqueue -H -p batch,high
t 'squeue -h -o %P'
enqueue_as bob -H -a 1-2
t 'scontrol show job ${job}_1'
