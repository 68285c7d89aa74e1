# Licences are looked at only where no earlier job blocks the partition, and enough nodes are left.
view() { settle && eventually 'shown=$(squeue -h -t PD -S i -o "%j|%r") && [[ $shown != *None* ]]' && echo "$shown"; }
occupy -N3 -n24 -L matlab:2
enqueue -J first -L matlab
enqueue -J blocker -p debug
enqueue -J behind -p debug -L matlab
enqueue -J named -p debug -w node02
enqueue -J too-wide -n16
enqueue -J narrow
enqueue -J either -p debug,batch -n24
enqueue_as bob -J private -p private -A chem -L matlab
t 'view'
