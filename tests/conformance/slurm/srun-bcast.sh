# srun --bcast runs a copy, which stays. Only an absolute path names it.
printf '#!/bin/sh\necho "$0"\n' >program && chmod 750 program && echo text >plain
mkdir folder
unset LD_LIBRARY_PATH
run() { srun -Q -w node01 "$@" 2>&1 | sed "s|$PWD|.|g" | sort; return "${PIPESTATUS[0]}"; }
t 'run --bcast program'
t 'run --bcast=relative ./program'
t 'run --bcast="$PWD/folder/" -N2 -n3 -w "node[01-02]" program'
t 'run -D folder --bcast ../program'
t 'run --bcast="$PWD/copy" -N2 -w "node[01-02]" program && stat -c %a copy'
t 'SLURM_BCAST=$PWD/copy run sh -c "echo \$0"'
t 'run --bcast="$PWD/program" program && wc -l <program'
t 'run --bcast="$PWD/show" --send-libs printenv LD_LIBRARY_PATH'
t 'LD_LIBRARY_PATH=/mine run --bcast="$PWD/show" --send-libs printenv LD_LIBRARY_PATH'
t 'run --bcast="$PWD/copy" --send-libs "$PWD/program"'
t 'run --bcast="$PWD/folder" "$PWD/program"'
t 'run --bcast="$PWD/none/copy" -N2 -w "node[01-02]" "$PWD/program"'
t 'run --bcast none'
t 'run --bcast ./plain'
