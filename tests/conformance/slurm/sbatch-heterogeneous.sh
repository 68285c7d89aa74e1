# Components follow a colon or a hetjob line, inherit some options, start together and share one script.
cat >job.sh <<'SCRIPT'
#!/bin/bash
#SBATCH -n 2 -J pair -t 5 -A budget -p debug
#SBATCH hetjob
#SBATCH -c 2 -p gpu --gpus=1
env | grep -E '^SLURM_(HET_SIZE|JOB_ID|NTASKS|.*_HET_GROUP_.)=' | sort
SCRIPT
parts() { squeue -h -t all -j $job -o '%i %j %P %a %l %C %T' | sort; }
t 'submit --hold job.sh; parts'
t 'scancel $job; sbatch --wait --parsable -o seen job.sh; cat seen'
t 'submit -t 7 : -n 3 --hold -J late --wrap true; parts'
t 'sbatch -n 1 : -p nosuch --wrap true'
t 'sbatch --array=1-2 : -n 1 --wrap true'
