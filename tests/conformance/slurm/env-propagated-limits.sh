# Soft limits follow the submitter into jobs and steps, and memory shows as the limit on the resident set.
cat >show <<'SCRIPT'
#!/bin/bash
echo "stack $(ulimit -Ss), cpu $(ulimit -St), file $(ulimit -Sf), rss $(ulimit -Sm), variables $(env | grep -c RLIMIT)"
SCRIPT
chmod +x show
ulimit -S -s 2000 -t 999 -f 99999
t 'srun -Q ./show'
t 'srun -Q --mem=300 --propagate=CPU ./show'
t 'srun -Q --propagate=RLIMIT_STACK,FSIZE ./show'
t 'srun -Q --propagate=NONE ./show'
t 'srun -Q --propagate= ./show'
t 'srun -Q --export=NONE ./show'
t 'SLURM_RLIMIT_CPU=77 srun -Q --propagate=STACK ./show'
t 'SLURM_RLIMIT_CPU=77 srun -Q ./show'
t 'sbatch -Q -W -o out --mem=500 --propagate=CPU --wrap "./show; ulimit -Ss 1500; srun --mem=50 ./show; srun --propagate=NONE ./show"; cat out'
t 'sbatch -Q -W -o out --export=NIL --wrap ./show; cat out'
t 'salloc -Q bash -c "ulimit -St 55; srun ./show"'
for list in ALL,STACK NONE,STACK nofile all LOCKS; do
  t "sbatch --propagate=$list --wrap true"
done
t 'srun --propagate=none true'
