# Every field that is the same from run to run, for a failed, a running, a held and a cancelled job.
submit -J failed -n 2 --comment=note --wrap 'srun false; exit 3'
ids=$job
await_record $job
occupy -J running -p gpu -q gpu --gres=gpu:2 --mem=1536M -t 90 -L matlab:1 -C v100 -o o.%j -e e.%x --wckey=wk --comment=unsent
ids+=,$job
submit -J held --hold -N 2 --wrap true
ids+=,$job
submit -J dropped --hold --wrap true
ids+=,$job
scancel $job
await_recorded_as $job CANCELLED
for field in $(sacct --helpformat); do
  case $field in
  Ave* | Max* | Min* | TRESUsage* | ConsumedEnergy* | *CPU | CPUTime* | Elapsed* | Planned*) continue ;;
  AssocID | DBIndex | SLUID | Flags | [GU]ID | QOSRAW) continue ;;
  esac
  sacct -p -j $ids -o $field | tr -d '\n'
  echo
done
t 'sacct -j 1 -o ALL'
t 'sacct -j 1 -l'
t 'sacct -j $job -o jobid%0,ncpus%0,elapsed%3,state%-3,start%3,submit%5,timelimit%3,state%x,state%-1'
