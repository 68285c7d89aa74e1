# --all against --partition, as options and as variables.
t 'sinfo -a --hide -p gpu'
t 'SINFO_ALL= SINFO_PARTITION= sinfo -p gpu'
t 'SINFO_ALL=1 sinfo -h -p gpu'
t 'SINFO_PARTITION=gpu sinfo -h -a -o %R'
t 'sinfo -p gpu -O Partition -o Nodes'
t 'sinfo -n "node[3-1]"'
t 'SLURM_DEBUG_FLAGS=x sinfo'
