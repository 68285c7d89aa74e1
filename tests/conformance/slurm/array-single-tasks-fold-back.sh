# A task that was changed is shown with the rest while its name and partition are theirs; the last task stands alone.
enqueue --begin=2095-01-01 --array=1-5%2
view() { settle && squeue -h -j $job -o '%i %j %r' | sort; }
t 'scontrol hold ${job}_2; view'
t 'squeue -h -j ${job}_2 -o "%i %r"'
t 'scontrol update JobId=${job}_[3-4] JobName=new; view'
t 'scontrol hold ${job}_1; view'
