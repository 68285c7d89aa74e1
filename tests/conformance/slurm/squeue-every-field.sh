# Every -O field that is the same from run to run, for jobs in several states.
submit -J failed -n 2 --wrap 'srun false; exit 3'
ids=$job
await $job FAILED
printf '#!/bin/sh\nexec sleep 300\n' >job.sh
submit -J running -N 2 --ntasks-per-node=2 -c 2 --mem=1536M -t 90 --comment=hi -L matlab:1 -C ib -o o.%j -e e.%x --wckey=wk job.sh a
ids+=,$job
await $job RUNNING
submit -J rich --hold -N 1-2 --ntasks-per-node=2 --ntasks-per-core=1 --ntasks-per-socket=2 --sockets-per-node=1 \
  --cores-per-socket=2 --threads-per-core=1 --contiguous --exclusive --time-min=5 -t 20 --deadline=2095-01-01 --nice=5 \
  --no-requeue --prefer=ib -x node03 -w node01 --mincpus=3 --switches=1@5 --profile=task --network=nn --delay-boot=3 \
  -p batch,debug --mem-per-cpu=2G --wrap true
ids+=,$job
submit -J gpus --hold -p gpu -n 2 --gpus-per-task=1 --gpu-bind=closest --gpu-freq=high -s --wrap true
ids+=,$job
submit -J later -b 2095-01-01 -a 1-5%2 --wrap true
ids+=,$job
await_reason $job
submit -J dropped --hold --wrap true
ids+=,$job
scancel $job
for field in Name $(squeue --helpFormat) tres-per-node; do
  case $field in AllocSID | AssocId | GroupId | UserId | LastSchedEval | PendingTime | TimeUsed | TimeLeft) continue ;; esac
  squeue -t all -S i -j $ids -O "$field:|" | tr -d '\n'
  echo
done
t 'squeue -t all -S i -j $ids --expand-patterns -O StdOut:\|,StdErr:'
