# -S sets SHELL, a script runs from job_scripts, a relative -wd leads nowhere, and qacct names a high status's signal.
printf '#!/bin/sh\necho $SHELL $SGE_O_LOGNAME $(basename $(dirname $0))\nexit 137\n' >job.sh
submit_as bob -cwd -S /bin/sh -o out job.sh && ran=$job
mkdir ~/sub
submit -wd sub job.sh && relative=$job
submit -wd '/missing/$USER' job.sh
await_record $ran && await $relative Eqw && await $job Eqw
t 'cat out'
t 'record $ran failed exit_status'
t 'details $relative error'
t 'details $job error'
