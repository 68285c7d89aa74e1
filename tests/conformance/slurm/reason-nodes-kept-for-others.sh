# A waiting job keeps its partition's nodes, or only those that it names, from the jobs behind it; no priority is below 1.
view() { settle && squeue -h -t PD -S i -o '%j|%r' && scancel -t PD -u alice; }
occupy -N 3 --exclusive
enqueue -J batch --nice=100; enqueue -J debug -p debug; enqueue -J debug-too -p debug; enqueue -J batch-too
t view
enqueue -J debug -p debug; enqueue -J wide -N 3; enqueue -J narrow
t view
enqueue -J one -w node01; enqueue -J two -w node02; enqueue -J one-too -w node01; enqueue -J any; enqueue -J any-too
t view
