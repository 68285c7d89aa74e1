# -now y, and what -sync y says of a job that is deleted or overruns.
echo true >job.sh
t 'qsub -cwd -now y -sync y job.sh'
t 'qsub -cwd -now y -l arch=none job.sh'
for options in '' '-t 1-2'; do
  qsub -h -sync y -N waiting $options job.sh >out 2>err &
  eventually 'qstat -j waiting'
  t 'qdel waiting'
  wait $!
  echo "status $?"
  t 'cat out err'
done
t 'qsub -cwd -sync y -l h_rt=1 -b y sleep 30'
