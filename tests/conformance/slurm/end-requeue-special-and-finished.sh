# State=SpecialExit is shown as a state, and accounting calls a finished run REQUEUED once the job is queued again.
submit --wrap 'exit 3'
await_record $job
t 'scontrol requeuehold State=SpecialExit $job'
await $job SPECIAL_EXIT
t 'squeue -h -o "%t %T %r"'
t 'scontrol release $job; settle; squeue -h -o "%T %r"'
eventually '[[ $(sacct -DXnP -j $job | wc -l) == 2 ]]'
t 'sacct -DXnP -j $job -o State'
