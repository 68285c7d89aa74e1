# The counts that a job_submit.lua sees are those that the command has worked out, and no more.
for options in '-N2 --ntasks-per-node=4' '-N2 --ntasks-per-node=4 -c2' '-N2-3' '-N2-3 --ntasks-per-node=2 -c2' \
  '-N2 --gpus-per-task=1' '-G4 --gpus-per-task=2' '-N2-3 -G2' '-w node[01-02] -c3' '-c4 --mincpus=3' \
  '-G2 --cpus-per-gpu=3 -O'; do
  t "sbatch $options --wrap true"
done
t 'salloc -N2 --ntasks-per-node=4 true'
t 'srun -N2 --ntasks-per-node=4 true'
t 'srun -N2-3 --ntasks-per-node=2 true'
t 'sbatch -H -J halved -N2 --ntasks-per-node=4 --wrap true'
t 'squeue -O NumNodes,NumTasks'
