# The directives of Nextflow, submitit, dask-jobqueue, Parsl, AiiDA, batchtools, clustermq, rslurm, PSI/J, ReFrame, Cylc, batchspawner and pysqa, in turn.
# takes LINES...: submits a script with these #SBATCH lines, held, and shows what became of them.
takes() { { echo '#!/bin/bash' && printf '#SBATCH %s\n' "$@" && echo true; } >job.sh && shown --hold job.sh; }
shown() { sbatch "$@" | tee reply && job=$(grep -oE '[0-9]{6}' reply) && scontrol show job $job |
  grep -oE '\b(JobName|ArrayTaskId|Account|QOS|Dependency|Requeue|TimeLimit|Partition|ReqTRES|OverSubscribe|Features|WorkDir|StdOut|StdErr|MailType|Nice)=\S+' | paste -sd ' '; }
submit --hold --wrap true && a=$job
submit --hold --wrap true && b=$job
t 'takes "--array 0-3" "-J nf-align_(1)" "-o $PWD/.command.log" --no-requeue "--signal B:USR2@30" "-c 2" "-t 01:00:00" "--mem 2048M" "-p batch" "-A physics"'
t 'takes --array=0-3%2 --error=$PWD/%A_%a/%A_%a_0_log.err --job-name=submitit --mem=1GB --nodes=1 --open-mode=append --output=$PWD/%A_%a/%A_%a_0_log.out --signal=USR2@90 --time=5 --wckey=submitit'
t 'takes "-J dask-worker" "-e logs/dask-worker-%J.err" "-o logs/dask-worker-%J.out" "-p batch" "-A physics" "-n 1" --cpus-per-task=1 --mem=954M "-t 00:05:00"'
t 'takes --job-name=parsl.block-0.1 --output=$PWD/p.stdout --error=$PWD/p.stderr --nodes=2 --time=5 --ntasks-per-node=1 --exclusive --partition=batch --mem=1g --cpus-per-task=1 --clusters=ref'
t 'takes -H --no-requeue '\''--job-name="aiida-7"'\'' --get-user-env --output=_scheduler-stdout.txt --error=_scheduler-stderr.txt --nodes=1 --ntasks-per-node=2 --time=1-00:30:00 --mem=1953 --nice=3 --mail-type=BEGIN --mail-type=FAIL --mail-type=END'
t 'takes --job-name=job7 --output=$PWD/job7.log_%a --error=$PWD/job7.log_%a --time=5 --ntasks=1 --cpus-per-task=1 --mem-per-cpu=500 "--partition='\''batch'\''" --array=1-3'
t 'takes --job-name=cmq7001 --output=/dev/null --error=/dev/null --mem-per-cpu=4096 --array=1-2 --cpus-per-task=1'
t 'takes --array=0-1 --cpus-per-task=2 --job-name=slr1 --output=slurm_%a.out'
t 'takes "-e /dev/null" "-o /dev/null" --export=NONE '\''--job-name="psij job"'\'' "--chdir=\"$PWD\"" --nodes=1 --ntasks=2 --ntasks-per-node=2 --gpus-per-task=1 --mem=1048576K --time=0:10:0 '\''--partition="gpu"'\'''
t 'takes '\''--job-name="rfm_test"'\'' --ntasks=2 --ntasks-per-node=2 --ntasks-per-core=1 --ntasks-per-socket=1 --output=rfm_job.out --error=rfm_job.err --time=0:10:0 --hint=nomultithread "--constraint=(intel)&(ib)"'
t 'takes --job-name=task.1.flow --output=run/100%%/job.out --error=run/100%%/job.err --time=2:30'
t 'takes --output=$PWD/jupyterhub_slurmspawner_%j.log --job-name=spawner-jupyterhub --chdir=$PWD --export=PATH,LANG --get-user-env=L --partition=gpu --gres=gpu:1 --mem=1G'
t 'takes --output=time.out --job-name=pysqa --chdir=. --get-user-env=L --partition=batch --ntasks=2 --time=3 --mem=1G --dependency=afterok:$a,$b'
