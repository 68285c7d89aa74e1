# Of the reasons in two partitions, Resources is shown before a lack of nodes.
occupy -N3 -n24
enqueue -J one -w node01
enqueue -J two -w node02
enqueue -J either -p debug,batch
settle
t 'squeue -h -t PD -S i -o "%j|%r"'
