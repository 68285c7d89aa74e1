# Selecting by size, time limit, node, QoS, key, feature and step, and what sacct refuses.
name=filters-$RANDOM-$RANDOM
submit -J $name -N 2 -t 90 -C ib --wckey=key --wrap 'srun -N 1 -n 1 true'
wide=$job
await_record $job
submit -J $name -p gpu -q gpu --wrap true
await_record $job
export SACCT_FORMAT=JobID
for filter in '-i 2' '-I 2-4' '-k 90' '-k 5 -K 20' '-N node02' '-N gpu01' '-q gpu' '-r GPU' '-W key' '-C ib' '-g alice' \
  '-M nosuch' '-L' '--reason=Priority' '-s pd' '-s r -S now-1hour -E now-50minutes'; do
  t "sacct -XnP --name \$name $filter"
done
t 'sacct -nP -j $wide -N node02'
t 'sacct -nP -j $wide.0,$job'
t 'sacct -XnP -j $wide.7,${job}x'
t 'sacct -B -j $job'
t 'as bob sacct -B -j $job'
t 'sacct -nP -j $job -b -o User'
for bad in '-s cg' '-q nosuch' '-g nosuch' '-I x' '-k x' '-F x' --units=x '--reason=x' stray '-j 5_[1-2]' '-j 5.x' -B -c \
  '-l -o State' '-o AllocGRES' '-o "State ,User"' --whole-hetjob=x --s '-S 25:00' '-S now-1min' '-S 2030-1-2'; do
  t "sacct $bad"
done
t 'sacct --helpstate'
