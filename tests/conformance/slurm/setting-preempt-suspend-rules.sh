# A suspended job keeps its memory and GPUs, and its CPUs from its equals. It goes on when all its preemptors have ended.
clean() { scancel -u alice; eventually '[[ -z $(squeue -ah) ]]'; }
# lay "PARTITION NODES CPUS [OPTIONS]"...: starts the jobs j1, j2 and so on, on an idle cluster.
lay() {
  local count=0 spec
  clean
  echo "# $(printf "[%s] " "$@")"
  for spec; do
    set -- $spec
    occupy -J j$((++count)) -p $1 -w $2 -c $3 --no-requeue "${@:4}"
  done
}
show() { settle && squeue -h -S i -o %j:%t:%R | xargs; }
t 'scontrol show config | grep PreemptMode; sinfo -h -p low,safe,kill -o "%P %M"'
lay 'low node01 8'
victim=$job
occupy -J first -p high -w node01 -c 2
first=$job
occupy -J second -p high -w node01 -c 2
second=$job
enqueue -J equal -p low -w node01
t show
t 'sinfo -h -p low -n node01 -o "%C %T"; scontrol show job $victim | grep Preempt'
t 'scancel $first; await $first CANCELLED; show'
t 'scancel $second; await $victim RUNNING; show'
lay 'kill node01 4' 'low node01 4'
t 'occupy -J new -p high -w node01 -c 8; show'
lay 'low node01 8 --mem=12G' 'gpu gpu01 8 -G4' 'safe node02 8'
enqueue -J memory -p high -w node01 --mem=8G
enqueue -J gpus -p hg -G1
t show
