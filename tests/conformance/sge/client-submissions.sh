# The command lines and directives that workflow tools send.
keys='job_name cwd std merge notify hard parallel env_list shell_list restart mail_ project priority job_args job-array job_type'
# send TOOL ARGS DIRECTIVE...: the start time keeps the job waiting without changing what the tool sends.
echo '-a 209501010000' >.sge_request
send() {
  echo "== $1"
  { echo '#!/bin/bash' && printf '#$ %s\n' "${@:3}" && echo true; } >job.sh
  t "qsub $2" | tee verdict
  job=$(grep -oP '\d{6}' verdict) || return
  details $job $keys | sed 's/^\(env_list: *\).*[ ,]PATH=.*/\1(the whole environment)/'
  t 'qdel $job'
}
send Nextflow '-terse job.sh' '-t 1-3' '-N nf-sayHello_(1)' '-o /dev/null' '-j y' -terse -notify '-q all.q' '-pe smp 2' \
  '-l h_rt=01:00:00' '-l h_rss=1024M,mem_free=1024M'
send 'Nextflow without a PE' '-terse job.sh' '-l slots=2'
send Dask job.sh '-N dask-worker' '-q all.q' '-P physics' '-l h_vmem=2G' '-l h_rt=00:30:00' '-e logs/' '-o logs/' -cwd '-j y'
send Parsl '-q all.q -terse job.sh' '-S /bin/bash' '-o out' '-e err' -cwd '-l h_rt=00:10:00'
send Toil '-V -b y -terse -j y -cwd -N toil_job_1 -v A=1,B=2 -hard -l vf=1024K,h_vmem=1024K -pe smp 1 -o "o.\$JOB_ID" -e e worker a b' ''
send Cromwell '-terse -V -b y -N cromwell_1 -wd /tmp -o o -e e -pe smp 1 -l mem_free=2.0g /usr/bin/env bash job.sh' ''
send AiiDA '-terse job.sh' -cwd '-S /bin/bash' '-r no' '-m n' '-N aiida-1' '-o out' '-e err' '-pe mpi 2' '-p -5' '-l h_rt=00:30:00'
send batchtools job.sh '-N job1' '-j y' '-o log' -cwd -V '-q all.q'
send clustermq '<job.sh' '-N cmq1' '-j y' '-o /dev/null' -cwd -V '-t 1-2' '-pe smp 1' '-l m_mem_free=1073741824'
send ReFrame '-o out -e err job.sh' '-N "rfm_job"' '-o out' '-e err' '-wd /tmp' '-l h_rt=0:10:0'
send Cylc job.sh '-N a.1.flow' '-o cylc-run/job.out' '-e cylc-run/job.err' '-l h_rt=0:01:00'
send batchspawner '<job.sh' '-j yes' '-N spawner' '-o out' '-e err' '-v JPY_API_TOKEN,HOME' ''
send pysqa '-terse job.sh' '-N job.py' '-wd /tmp' '-pe smp 2' '-l h_vmem=1G' '-l h_rt=3600' '-o time.out' '-e error.out'
