# How qdel, qhold, qrls and qresub read their lists of jobs.
echo true >job.sh
submit -a 209501010000 -N single job.sh && single=$job
submit -a 209501010000 -N tasks -t 1-9 job.sh
for list in '-x 999' '-t 1' '$single.1x' '$single.2' '$job.10-12' 0 '"no*"' '-u bob $single' '-u nobody,x' '-u "*" nope' \
  '$job.1,$job.2' '$job.2-5' 'tasks -t 9'; do
  t "qdel $list"
done
for list in '-h x $single' '-h o $single' -x '$single.x' nope 'single' 'single' '$job.6-7' '$job.6-8' '-u carol'; do
  t "qhold $list"
done
t 'qrls -h s $single'
t 'qrls $job -t 7 $single'
t 'qresub $single'
t 'qresub $job.6'
t 'qresub 999'
t 'as bob qresub $single'
t 'qdel "*"'
