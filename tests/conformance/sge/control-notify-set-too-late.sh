# qalter -notify does not reach an attempt that is running, and a warned job gets no SIGCONT with its SIGUSR2.
cat >job.sh <<'SCRIPT'
#!/bin/bash
exec 2>/dev/null
trap 'echo CONT' CONT
trap 'echo USR2; exit 3' USR2
touch "$JOB_NAME.ready"
while :; do sleep 0.1; done
SCRIPT
submit -cwd -N warned -notify job.sh && warned=$job
submit -cwd -N late job.sh && late=$job
eventually '[[ -e warned.ready && -e late.ready ]]'
await $warned r && await $late r
t 'qalter -notify $late'
t 'qdel $warned $late'
await_record $warned && await_record $late
t 'cat warned.o$warned; record $warned exit_status'
t 'cat late.o$late; record $late exit_status'
