# A QoS's own PreemptMode and PreemptExemptTime, WITHIN, arrays on both sides, limits before preemption, and preemptors first in the queue.
A() { as slurm sacctmgr -i "$@" >/dev/null; }
clean() { scancel -u alice; eventually '[[ -z $(squeue -ah) ]]'; }
show() { settle && squeue -h -r -S j,i -o %j:%K:%t:%R | xargs; }
A add qos spare Priority=50 PreemptMode=cancel PreemptExemptTime=0
A add qos exempt
A add qos peers PreemptMode=within,cancel PreemptExemptTime=0
A add qos urgent Preempt=spare,exempt MaxTRESPerUser=cpu=16
A modify account physics set QOS+=spare,exempt,peers,urgent
eventually 'sbatch --test-only -q urgent --wrap true'
t 'sacctmgr -nP show qos spare,peers format=Name,PreemptMode,PreemptExemptTime'
occupy -J exempt -q exempt -p gpu -c 8
t 'scontrol show job $job --json | jq ".jobs[0] | .preemptable_time.number - .start_time.number"'
enqueue -J spare -q spare -p gpu -c 8
enqueue -J urgent -q urgent -p gpu -c 8
t show
t 'scancel -n exempt; await $job RUNNING; show'
clean
occupy -J equal -q peers -w node01 -c 8
enqueue -J same -q peers -w node01
t show
clean
enqueue -J spare -q spare -a 1-3 -c 8
eventually '[[ $(squeue -h -t R | wc -l) == 3 ]]'
enqueue -J urgent -q urgent -a 1-3 -c 8
eventually '[[ $(squeue -h -t R -n urgent | wc -l) == 2 ]]'
t 'settle; squeue -h -r -o "%j %T %r" | sort'
clean
as slurm sacctmgr -i modify qos peers set Priority=50 >/dev/null
eventually 'scontrol show assoc_mgr qos=peers flags=qos | grep Priority=50'
occupy -J meek -q peers -p gpu -c 8 --nice=10
t 'occupy -J bold -q peers -p gpu; show'
