# The factors of an association's Priority and of TRES, and the size factor turned round.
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
t 'scontrol show config | grep -E "Favor|PriorityFlags|WeightTRES"'
