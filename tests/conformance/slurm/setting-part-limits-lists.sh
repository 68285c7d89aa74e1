# Under EnforcePartLimits=ANY one of a list of partitions must take the job, and the last one gives the refusal.
for o in '-p debug,batch -t 45' '-p debug,private -t 45' '-p private,debug -t 45' '-p debug,big -N 1 -t 45' '-p big,debug -N 1 -t 45' '-p big -N2 --mem=5000' '-p big,batch -N 2 --mem=5000' '-p picky,private' '-p private,picky' '-p staff,batch' '-p staff,private' '-p maint,debug -t 45' '-p gpu,batch --gres=gpu:1' '-p debug,batch -N 4' '-p debug,batch -w node03' '-p debug,batch' '-p batch,debug'; do t "sbatch -H $o --wrap true"; done
t 'squeue -S i -o "%i %P %D %l"'
enqueue -H -t 45
t 'scontrol update job $job partition=debug'
t 'scontrol update job $job partition=debug,batch'
t 'squeue -h -j $job -o "%P %D %l"'
occupy -N 3 --exclusive
enqueue -p debug,batch -t 45 -J w
enqueue -p private,batch -J x
settle
t 'squeue -n w,x -S i -o "%j %P %r"'
