# Some repeats replace, some add up, and some earn a warning.
echo true >job.sh
# try ARGS KEY...: submits on hold, and shows those lines of the job if it was taken.
try() {
  t "qsub -h $1 job.sh" | tee verdict
  job=$(grep -oP "^Your job(-array)? \K\d+" verdict) && (($# > 1)) && details $job "${@:2}"
}
try '-A a -A b -r y -r n -p -1 -p -2 -js 1 -js 2' account restart priority jobshare
try '-o a -o b -S a -S login01:b -wd a -wd b' stdout shell_list cwd
try '-q all.q -q short.q,all.q -hold_jid a -hold_jid b' hard_queue jid_
for mail in '-m b -m e' '-m b -m n' '-m n -m b' '-m b,e'; do try "$mail" mail_options; done
for list in a,c a,a 'a -M c' 'a,c -M d' 'a@b -M c@b' 'a@b -M a@c'; do try "-M $list" mail_list; done
for list in h_rt=1,vf=2,h_rt=3 'h_rt=1 -l vf=2 -l h_rt=3' 'vf=1 -l mf=3 -l virtual_free=2' '"h_rt=1 gpu"'; do
  try "-l $list" hard
done
try '-v A=1 -v B=2,C= -v A=3' env_list
try '-ac a=1 -ac b -dc a' context
try '-ac a=1 -sc b=2,c' context
try '-A "" -P "" -pe "" 2' account project parallel
t 'qsub -a 209501010000 -h -h job.sh; qstat -s hu | grep -c job.sh; qstat | grep -c " qw "'
