# Which prologs and epilogs run, in what order, and what they are told.
source "${case%/*}/setting-hooks-order.site/run-hooks.bash"
t 'scontrol show config | grep -E "^(Srun|Task)?(Pro|Epi)log(Slurmctld)?(\[| )"'
cat >do-task-prolog <<'SCRIPT'
printf '%s\n' 'print  from the prolog' 'export A = b c' 'unset  B ' '  export C=1' 'export D' junk
echo unseen >&2
SCRIPT
B=set submit -N 2 -J named --comment said -C intel -L matlab -e errors --wrap \
  'echo "[$A][$B][$C] $SLURM_SCRIPT_CONTEXT"; srun -N 1 true a b; srun -N 1 -w node02 sh -c "exit 2"; exit 3'
over $job
eventually '(($(grep -c "^epilog\|^ctld-epilog" calls) == 3)) && [[ -s ctld-epilog.env ]]'
t 'cat slurm-$job.out errors'
t 'head -n -3 calls; tail -n 3 calls | sort'
t 'cat ctld-prolog.env'
t 'diff ctld-prolog.env ctld-epilog.env | grep "^[<>]"'
t 'diff ctld-prolog.env first.env | grep "^[<>]"'
t 'diff first.env epilog.env | grep "^[<>]" | grep -v NODENAME'
: >calls
t 'salloc -Q -N 2 sh -c "echo \$SLURM_JOB_ID >id"'
over $(<id)
eventually '(($(wc -l <calls) == 4))'
t 'sort calls'
: >calls
t 'srun -l --prolog none --epilog /bin/echo sh -c "echo \$A"'
t 'grep -c ^srun calls'
t 'grep NTASKS first.env'
