# qrsh runs a command as a job on its own streams, at once or not at all, and exits as the command did.
t 'echo input | qrsh -cwd -N piped "cat; echo \$JOB_NAME \$NSLOTS; pwd; echo error >&2; exit 3"'
await_record piped
t 'record piped failed exit_status category'
t 'qrsh -noshell echo "a  \$JOB_NAME"'
t 'qrsh -verbose -l h_rt=300:0:0 true'
t 'qrsh -t 1-2 true'
t 'qrsh -q long.q true'
submit -h -b y true
qrsh -now n -hold_jid $job -N patient -cwd 'touch started; exec sleep 600' >log 2>&1 </dev/null &
eventually 'qstat | grep -q patient' && qdel $job >/dev/null
eventually '[[ -e started ]]' && qdel patient >/dev/null
wait $!
echo "deleted: $?"
t 'cat log'
