# seff on a job that reached its time limit.
occupy -t 1
sleep 55
eventually "sacct -XnP -j $job -o State | grep TIMEOUT" >/dev/null || await_recorded_as $job TIMEOUT
await_record $job
t 'seff $job | grep -E "^(State|Cores|WARNING)"'
