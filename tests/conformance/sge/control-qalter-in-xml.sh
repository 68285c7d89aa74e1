# A list that qalter has replaced has other tags in qstat -xml -j than one from qsub.
echo true >job.sh
submit -h -N other -t 1-4 job.sh
submit -h -t 1-4 -js 3 -w e -c n -M alice@login01 -binding env striding:2:4 -v OLD=1 -o old job.sh
t 'qstat -xml -j $job | grep -A 8 -E "<JB_(mail_list|binding)>"'
t 'qstat -xml -ext | grep jobshare'
t 'qalter -o o -e e -i i -S /bin/sh -l h_rt=1 -q all.q -M a -hold_jid other -hold_jid_ad other -pe smp 1 -masterq all.q -binding linear:2:1,3 -v A=1,TERM=x -c x -soft -l vf=1 -q short.q $job'
t 'qstat -xml -j $job | sed "/<messages>/,\$d"'
for binding in linear 'pe explicit:0,0:0,1' striding:2:4:1,1; do
  t "qalter -binding $binding \$job; qstat -xml -j \$job | grep BN_"
done
t 'qalter -w v -A y $job; details $job account verify'
t 'qhold $job; details $job verify'
