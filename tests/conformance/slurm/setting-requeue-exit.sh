# Some exit codes requeue a job, or requeue and hold it, but only if it may be requeued.
submit -J again --wrap 'exit 3'
again=$job
submit -J held --wrap 'exit 7'
held=$job
submit -J once --no-requeue --wrap 'exit 5'
once=$job
submit -J once-held --no-requeue --wrap 'exit 7'
submit -J other --wrap 'exit 4'
await_record $job
await_record $once
eventually "scontrol show job $again | grep Reason=BeginTime"
await $held SPECIAL_EXIT
settle
t 'squeue -h -t all -S i -o "%j %T %r"'
t 'sacct -DnP -j $again,$held,$once -o JobName,State,ExitCode | grep -v PENDING'
t 'scontrol release $held; settle; squeue -h -j $held -o "%T %r"'
