# A job_submit.lua keeps its GPU rules in a module. The GRES that it leaves are checked as a user's would be.
t 'sbatch -H -J one -p gpu --gres=gpu:1 --wrap true'
t 'sbatch -H -J own -p gpu --gres=gpu:v100:2 --mem-per-gpu=1G --wrap true'
t 'sbatch -H -J many -p gpu --gres=gpu:3 --wrap true'
t 'sbatch -H -J none -p gpu --wrap true'
t 'sbatch -H -J typed -p gpu --gres=gpu:1 --wrap true'
t 'srun -p gpu true'
t 'squeue -S i -O Name:6,tres-per-node:18,mem-per-tres:16,Comment'
submit -H -a 1-3 --wrap true
t 'scontrol release $job'
