# A step's tasks go round its nodes as evenly as their CPUs allow; -c and --exact take only the CPUs that are needed.
cat >steps.sh <<'SCRIPT'
#!/bin/bash
for options; do
  echo "[$options]" $(srun $options sh -c 'echo $SLURM_PROCID:$SLURMD_NODENAME:$SLURM_CPUS_ON_NODE' 2>&1 | sort -n)
done
SCRIPT
chmod +x steps.sh
idle() { eventually '[[ -z $(squeue -h) ]]'; }
t 'salloc -Q -N 3 -n 12 ./steps.sh -n1 -n2 -n4 -n7 -N1 "-N2 -n3" "-N1 -n5" "-n2 -c2" "-n4 --exact" "-n20 -O"'
idle
t 'salloc -Q -N 3 -n 12 ./steps.sh "-n5 -m cyclic" "-n7 -m plane=2" "-n5 -m block,pack" "-n3 -m arbitrary -w node02,node01,node02"'
idle
t 'salloc -Q -N 3 -n 12 ./steps.sh "-N2 -n2 -r1" "-N2 -n2 -r2" "-N1 -n1 -x node01" "-w gpu01" "-N1 -w node[01-02]"'
idle
t 'salloc -Q -N 2 --ntasks-per-node=2 -c 2 ./steps.sh "" -n3 -N1 -n5 "-n8 -c1" -c4'
idle
t 'salloc -Q -N 1 -c 4 ./steps.sh "" -n2 -c1'
