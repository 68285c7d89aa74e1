# In its grace time a job's steps get SIGTERM and its script does not; however it ends, it was preempted. srun and salloc are victims too.
submit -J steps -p patient -w node01 --exclusive --wrap "trap 'echo script' TERM; srun sh -c ': >first; exec sleep 300'; echo step \$?; : >told; $(gate go)"
steps=$job
submit -J fails -p patient -w node02 --exclusive --no-requeue --wrap ": >second; $(gate go); exit 3"
fails=$job
eventually '[[ -e first && -e second ]]'
enqueue -J new -p high -w node[01-02]
eventually '[[ -e told ]]'
settle
t 'squeue -h -S i -O name,state,reason,timelimit,preempttime'
t 'scontrol show job $fails --json | jq -c ".jobs[0] | [.end_time.number - .preempt_time.number, .preemptable_time.number - .start_time.number]"'
t 'touch go'
await $job RUNNING
await $steps PENDING
await_record $fails
t 'sort slurm-$steps.out slurm-$fails.out'
t 'squeue -h -t all -S i -o "%j %T %r"'
t 'sacct -nP -j $fails -o JobID,State,ExitCode; scontrol show job $fails | grep -o " ExitCode=.*"'
t 'sacct -DnP -j $steps -o JobID,State,ExitCode | grep -v PENDING'
scancel $steps $job
eventually '[[ -z $(squeue -h) ]]'
srun -Q -J srun -p low -w node01 --exclusive sh -c ': >third; exec sleep 300' 2>srun.err &
srun=$!
eventually '[[ -e third ]]'
salloc -Q -J salloc -p low -w node02 --exclusive sh -c ": >fourth; $(gate done)" 2>salloc.err &
salloc=$!
eventually '[[ -e fourth ]]'
t 'srun -Q -p high -w node[01-02] true'
touch done
t 'wait $srun'
t 'wait $salloc'
t 'sort srun.err salloc.err; squeue -h -t all -S i -n srun,salloc -o "%j %T"'
