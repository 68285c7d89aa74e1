# Options that few people use are accepted, and most show in the job's record.
fields() { scontrol show job $job | tr ' ' '\n' | grep -vE '^(JobId|SubmitTime|LastSchedEval|AllocNode|Command|Std...=.*/slurm-|$)'; }
submit --hold --wrap true && fields >plain
# sets OPTIONS...: what the options change in the record of a held job.
sets() { submit --hold "$@" --wrap true && fields | grep -vxFf plain | paste -sd ' '; }
t 'sets --container=/bundle --container-id=one --extra=more --network=fast --mcs-label=red --cluster-constraint=big'
t 'sets --bb=capacity=1 --delay-boot=2 --switches=2@0:30 --spread-job --contiguous --oom-kill-step'
t 'sets --batch=ib -C ib --prefer=intel'
t 'sets --cpu-freq=low-high:ondemand'
t 'sets --acctg-freq=task=5 --profile=task,energy --mem-bind=v,local --propagate=CORE,STACK -k --stepmgr --segment=2 --priority=5'
t 'sets -S 2'
t 'sets --hint=memory_bound'
t 'sets --hint=nomultithread --ntasks-per-core=1'
t 'sets -N 2 -B 2:2'
t 'sets -N 1-3 -n 2'
t 'sets -N 1,3'
t 'sets --exclusive=user'
t 'sets --exclusive=mcs'
t 'sets -s'
t 'sets --mem-per-cpu=0'
t 'sets --tres-per-task=cpu=2'
t 'sets --mail-type=END --mail-type=TIME_LIMIT_80,ARRAY_TASKS,typo'
t 'sets --mail-type=ALL,NONE'
t 'sets -o none -i none'
t 'sets -o %A_%a_%J_%N_%s_%5j_%b_%%_%z'
t 'sets -D ./a/../b'
t 'sets -t 1- --nice=5x'
t 'sets -L "matlab;matlab"'
t 'sets -w node03,node01,node03 -x node02'
