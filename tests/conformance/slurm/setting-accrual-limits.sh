# Only so many pending jobs age at once; a place passes on when its job is cancelled or held, and an array is split for it.
A() { as slurm sacctmgr -i "$@" >/dev/null; }
aging() { settle && squeue -h -r -t PD -S j,i -O name,accruetime | awk '{ print $1 ($2 == "N/A" ? "-" : "+") }' | xargs; }
A add qos each MaxJobsAccruePerUser=2
A add qos group GrpJobsAccrue=1
A add qos team MaxJobsAccruePerAccount=1
A modify account physics,chem set QOS+=each,group,team
A modify account small set MaxJobsAccrue=1
eventually 'sbatch --test-only -q team --wrap true'
occupy -p gpu --exclusive
for name in a b c d; do enqueue -J $name -p gpu -q each; done
enqueue_as bob -J e -p gpu -q each
enqueue -J f -p maint -q group
enqueue_as bob -J g -p gpu -q group -A chem
enqueue -J h -p gpu -q team
enqueue_as bob -J i -p gpu -q team
enqueue_as bob -J j -p gpu -q team -A chem
enqueue -J k -p gpu -A small
enqueue -J l -p gpu -A small
t aging
t 'sprio -h | wc -l'
t 'scontrol show assoc_mgr qos=each accounts=small users=alice | grep -o "[A-Za-z]*Accrue[^ ]*" | sort -u'
t 'scancel -n a; scancel -n f; aging'
t 'scontrol hold $(squeue -h -n b -o %i); aging'
t 'scontrol release $(squeue -h -n b -o %i); aging'
as slurm scancel -t PD
enqueue -J m -a 1-4 -p gpu -q each
enqueue -J n -p gpu -q each
t aging
t 'squeue -h -t PD -S j -o "%j %K"'
