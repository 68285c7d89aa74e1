# --time-min lets a limit shrink to the partition's MaxTime, but not to a QoS's MaxWall.
enqueue -J partition -p debug -t 50 --time-min=10
enqueue -J qos -q short -t 50 --time-min=10
settle
settle
t 'squeue -S i -o "%j %l %T %r"'
