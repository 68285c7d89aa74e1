# seff on jobs in each state. What is measured is masked, and so is the line that compares the tasks.
masked() {
  sed -E -e 's/[0-9]{2}:[0-9]{2}:[0-9]{2}/hh:mm:ss/g' -e 's/[0-9.]+%/N%/' -e 's/^(Memory Utilized:).*/\1 ANY/' \
    -e 's|^(User/Group: [^/]*)/.*|\1/GROUP|' -e '/^The task which/d'
}
submit -H -N2 -n6 --mem=2G --wrap true && held=$job
submit -N2 -n3 --wrap 'srun true; srun -n1 -N1 true' && completed=$job
submit --wrap 'exit 200' && failed=$job
submit --wrap 'kill -9 $$' && killed=$job
occupy -c2 && running=$job
await_recorded_as $held PENDING && await_recorded_as $running RUNNING
await_record $completed && await_record $failed && await_record $killed
for id in held completed failed killed running; do t "seff \$$id | masked"; done
t 'as bob seff $failed | masked | head -n 4'
as slurm scontrol suspend $running && await_recorded_as $running SUSPENDED
t 'seff $running | masked'
as slurm scontrol resume $running
scancel $held $running && await_record $held && await_record $running
t 'seff $held | masked'
t 'seff $running | masked'
