# MaxMemPerCPU and the defaults for GPUs change a job, and EnforcePartLimits=ALL holds each partition of a list against it.
sized() {
  submit --begin=2095-01-01 "$@" --wrap true || return
  scontrol show job "$job" | grep -oE '\b(NumNodes|NumCPUs|CPUs/Task|MinCPUsNode|MinMemory[A-Za-z]*|MemPerTres|TresPerTask)=[^ ]*' | xargs
}
t 'sized -n 3 --mem-per-cpu=3G'
t 'sized -c 2 --mem-per-cpu=3G'
t 'sized -N 2 -n 4 --mem=9G'
t 'sized -n 2 -c 4 --mem=9G'
t 'sized -p maint -N 2 --mem-per-cpu=3G'
t 'sized -p batch,debug'
t 'sized -p debug,batch -n 4 --ntasks-per-node=3'
t 'sized -p debug --time-min=45'
t 'sized -p debug -N 1 -w node01,node03'
t 'sized -N 1-3 -C "intel*2"'
t 'sized -p gpu -G 1 --mem=500'
t 'sized -p gpu -n 2 --gpus-per-task=1'
t 'squeue -h -S i -o "%C %c %m"'
