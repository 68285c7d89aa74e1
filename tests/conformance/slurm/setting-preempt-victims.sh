# Victims are taken by tier, then nodes, then age, for CPUs, memory, GPUs and licences; those not needed are spared.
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
ask() { occupy -J new -p high "$@" && squeue -h -S i -t R -o %j:%N | xargs; }
lay 'low node01 2' 'low node01 2' 'low node01 4'
t 'sbatch --test-only -p high -w node01 -c 2 --wrap true'
t 'ask -w node01 -c 4'
t 'for id in $job $((job - 2)); do scontrol show job $id | grep -c Preempt; done'
lay 'mid node01 8' 'low node02 8' 'mid node03 8'
t 'ask -c 8'
lay 'low node[01-02] 8' 'low node03 8'
t 'ask -c 8'
lay 'low node01 1' 'low node01 1' 'low node01 4' 'low node01 2'
t 'ask -w node01 -c 5'
lay 'low node01 1 --mem=1G' 'low node01 1 --mem=12G'
t 'ask -w node01 --mem=8G'
lay 'low gpu01 1' 'low gpu01 1 -G2' 'low gpu01 1 -G2'
t 'ask -p gpu -G 1'
lay 'low node01 1' 'low node02 1 -Lmatlab' 'low node03 1 -Lmatlab'
t 'ask -w node01 -L matlab'
