# Where the logs of dask-jobqueue, clustermq and Toil end up.
mkdir logs
printf '#!/usr/bin/env bash\n#$ -N dask-worker\n#$ -e logs/\n#$ -o logs/\n#$ -cwd\n#$ -j y\necho out; echo err >&2\n' >dask.sh
printf '#$ -N cmq1\n#$ -j y\n#$ -o logs/cmq.$TASK_ID\n#$ -cwd\n#$ -V\n#$ -t 1-2\n#$ -pe smp 1\necho task $SGE_TASK_ID\n' >cmq.sh
submit dask.sh && rm dask.sh && await_end $job
submit <cmq.sh && await_end $job
submit -V -b y -j y -cwd -N toil_job_1 -o 'logs/toil.$JOB_ID.out' -e 'logs/toil.$JOB_ID.err' echo worker 'a b' && await_end $job
t 'grep "" logs/*'
