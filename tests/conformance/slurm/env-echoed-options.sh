# Some options come back as variables, and what an outer job left in the environment mostly stays.
cat >job.sh <<'SCRIPT'
#!/bin/bash
env | grep -E '^(SLURM|HOSTNAME|TMPDIR|HYDRA|A=|B=|FOO=)' | grep -vE '_(JOB_?ID|TIME|PID|CONF|[UG]ID|HOST)=' | sort
[[ $SLURM_TASK_PID == "$$" ]] || echo "another pid"
SCRIPT
unset TMPDIR
sbatch -Q --wait -o plain job.sh
adds() { sbatch -Q --wait -o seen "$@" job.sh && comm -13 plain seen; }
t 'grep -v ^SLURM plain'
t 'adds -m cyclic:block -O --open-mode=append --profile=task --mem-bind=v,local --cpu-freq=high --ntasks-per-core=1 --threads-per-core=1'
t 'adds -m plane=2 -n 4 --hint=nomultithread'
t 'adds -N 1-2 --ntasks-per-node=2'
t 'adds -p gpu -G 2 --ntasks-per-gpu=2 --gpu-bind=closest --gpu-freq=low'
t 'SLURM_NTASKS=7 SLURM_CPUS_PER_TASK=9 SLURM_ARRAY_TASK_ID=4 TMPDIR=/var/tmp adds'
t 'FOO=1 SLURM_OWN=1 adds --export='\''A="1,2",B'\'''
t 'printf '\''A=1\0B=x y\0'\'' >file; FOO=1 adds --export-file=file'
t 'adds -p gpu -N 1 --gpus-per-task=1 | grep TASK'
t 'adds -N 2 --hint=nomultithread | grep TASK'
