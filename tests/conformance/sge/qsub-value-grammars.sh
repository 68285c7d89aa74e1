# Dates, numbers, ranges and core bindings: what is taken, and how the rest is refused.
echo true >job.sh
# try ARGS KEY...: submits on hold, and shows those lines of the job if it was taken.
try() {
  t "qsub -h $1 job.sh" | tee verdict
  job=$(grep -oP "^Your job(-array)? \K\d+" verdict) && (($# > 1)) && details $job "${@:2}"
}
for date in 209502310000 209501011200.61 209501011200.5 209501320000 209501012400 209501010060 196001010000 12345 '""'; do
  try "-a $date" execution_time
done
for share in 1.5 2K -1 5x; do try "-js $share" jobshare; done
for priority in -010 -1.5 -1024 '""'; do try "-p $priority" priority; done
for tasks in 5:2 1-3,4-6 1,5 3,2,1 1-5:10 75001 1-5:0 1-5: -5 1-2-3 1-5:2x 1-; do try "-t $tasks"; done
for limit in -1 1x 0; do try "-t 1-3 -tc $limit" maximum; done
for slots in 1- 4-2 1,2,3 1,3,5 1,8 1,2-4,8- 1.5 0-2 2-8:2 2-x; do try "-pe smp $slots" parallel; done
for binding in linear 'pe linear:2:0,1' striding:2:2 explicit:0,0:0,1 linear:0 linear:2:0 striding:2 explicit:0,0:0,0 x; do
  try "-binding $binding" binding
done
for when in s 600 q '""'; do try "-c $when"; done
