# Factors that are not normalised, size by time, and age for jobs that cannot run yet.
as slurm sacctmgr -i modify account small set Priority=40 >/dev/null
as slurm sacctmgr -i modify account budget set Priority=10 >/dev/null
eventually 'scontrol show assoc_mgr users=alice accounts=budget | grep "alice.*Priority=10"'
t 'sacctmgr -nP show assoc user=alice format=Account,Priority'
occupy -p gpu --exclusive
enqueue -p gpu
enqueue -p gpu -A budget -c 2 -G 1 --mem=4G -t 5
enqueue -p gpu -A small -c 8 -t 20
enqueue -p maint -q short -t 5
settle
t 'sprio; sprio -n; sprio -l; sprio -w'
t 'sprio -o "%T %t %B %b"'
enqueue -J held -H; enqueue -J later -b now+1hour; enqueue -J after -d afterok:$job
settle
t 'squeue -h -S i -n held,later,after -O name,accruetime; sprio -h | wc -l'
