# qalter reports in an order of its own, and a refusal undoes the whole change.
echo true >job.sh
submit -h -N other job.sh && other=$job
submit -h -N tasks -t 1-6 job.sh && tasks=$job
submit -h -t 1-6 -l h_vmem=2G -v OLD=1 job.sh
t 'qalter -a 209501010000 -A x -ac a=1 -wd /tmp -e e -o o -i i -j y -js 1 -l h_rt=1 -M a -m b -N new -P physics -p -1 -pe smp 1 -q all.q -r y -R y -S /bin/sh -v A=1 -hold_jid other,9 -masterq all.q -binding linear -soft -l vf=1 -q short.q -tc 2 -hold_jid_ad tasks $job -- a'
t 'details $job account hard soft env_list job_args jid_ ja_ad context maximum'
for options in '-A x -q nope' '-N 1a' '-P nope' '-pe nope 1' '-pe smp 0' '-o a,b' '-p 5' '-ot 5' '-tc 2' '-h n' '-h s' -h -notify \
  '-hold_jid $other' '-b y' -terse '-j x' '-w v' '-t 1-2'; do
  t "qalter $options \$other"
done
t 'details $other account parallel notify'
t 'qalter -A x $job.2'
t 'qalter -A y -u carol'
t 'qalter -h U $job.2-3'
