# Slurm looks at the nodes only for a job that nothing else stops, so these impossible jobs are accepted.
t 'sbatch -J held --hold -c 9 --wrap true'
t 'sbatch -J down -p maint -c 9 --wrap true'
t 'sbatch -J outsider -p private -c 9 --wrap true'
t 'sbatch -J over-wall -q short -t 50 -c 9 --wrap true'
t 'sbatch -J over-nodes -p debug -N 4 --wrap true'
t 'sbatch -q short -t 5 -c 9 --wrap true'
t 'sbatch -p debug -t 50 -c 9 --wrap true'
t 'sbatch -p debug -N 2 -c 9 --wrap true'
t 'sbatch -p debug -n 9 --wrap true'
t 'sbatch --begin=2095-01-01 -c 9 --wrap true'
t 'sbatch -p maint,debug -c 9 --wrap true'
for options in '--mem=1T' '-n 25' '-N 4' '-w gpu01'; do
  submit --hold -J "$options" $options --wrap true
  scontrol release "$job" 2>/dev/null
done
settle
t 'squeue -S i -o "%j|%T|%r"'
