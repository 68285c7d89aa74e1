# The command lines of Snakemake 7, its Slurm plugin (twice), Toil, Cromwell, Open OnDemand, miniwdl and rslurm, in turn.
shown() { sbatch "$@" | tee reply && job=$(grep -oE '[0-9]{6}' reply) && scontrol show job $job |
  grep -oE '\b(JobName|ArrayTaskId|Account|QOS|Dependency|Requeue|TimeLimit|Partition|ReqTRES|OverSubscribe|Features|WorkDir|StdOut|StdErr|MailType|Nice)=\S+' | paste -sd ' '; }
export SBATCH_ACCOUNT=physics
printf '#!/bin/bash\nexit $#\n' >job.sh
submit --hold --wrap true && a=$job
t 'shown -H --job-name 5e1f -o $PWD/logs/%j.log --export=ALL -A physics -p batch -t 5 -C intel --mem 500 --cpus-per-task=2 -D $PWD --wrap=true'
t 'shown -H --parsable --job-name 5e1f --output $PWD/logs/%j.log --export=ALL --comment rule_a -p gpu --clusters ref -t 5 --qos=gpu --mem 500 --requeue --ntasks-per-gpu=1 --cpus-per-gpu=2 -D $PWD --gpus=1 --wrap=true'
t 'shown -H --parsable --job-name 5e1f --mem-per-cpu 100 --nodes=1 --exclude=node03 --ntasks=1 --cpus-per-task=1 --array=1-4 /dev/stdin <job.sh'
t 'shown -H -J toil_job_1_a --signal=B:INT@30 --export=ALL,OMP_NUM_THREADS=1 --mem=500 --cpus-per-task=1 --time=0:4321 -o toil.%j.out -e toil.%j.err "--wrap=exec true"'
t 'shown -H -J cromwell_1 -D $PWD -o $PWD/stdout -e $PWD/stderr -t 5 -p batch -n 1 --mem-per-cpu=500 --wrap "/usr/bin/env bash script"'
t 'shown -H --no-requeue -D $PWD --mail-user a@example.org --mail-type BEGIN -J ood -i /dev/null -o o -p batch --priority 5 --begin 2090-01-01T00:00:00 -t 01:00:00 --qos normal -n 2 -d after:$a,afterok:$a --export NONE --parsable <job.sh'
t 'sbatch --wait --parsable --job-name call --ntasks 1 --cpus-per-task 1 --mem 100M --time 1 job.sh one two'
t 'sbatch --nodes=1 --output=/dev/null --time=00:01:00 --dependency=singleton --job-name=slr1 --wait --wrap="hostname"'
