# The squeue command lines of workflow tools, with a running job, a held job, a held array and an ended job.
submit -J ended --wrap 'exit 3'
ended=$job
await $ended FAILED
occupy -J running
running=$job
submit -J held --hold --wrap true
held=$job
submit -J sweep --hold --array=1-3 --wrap true
array=$job
echo "jobs: $ended $running $held $array"
ours() { grep -E "$ended|$running|$held|$array|JOBID" | sort; }
echo Nextflow
t 'squeue --noheader -o "%i %t" -t all -u alice | ours'
t 'squeue --noheader -o "%i %t" -t all -p batch -u alice | ours'
t 'squeue --noheader -o "%i %t" -t all --only-job-state | ours'
echo Snakemake
t 'squeue "--format=%i|%T" --states=all --noheader --name ended | ours'
echo Parsl
t 'squeue --clusters=ref --noheader --format="%i %t" --job $running,$held,$ended'
echo Toil
t 'squeue -h --format "%i %t %M" | steady'
echo Cromwell
t 'squeue -j $ended'
echo AiiDA
t 'SLURM_TIME_FORMAT=standard squeue --noheader -o "%i^^^%t^^^%r^^^%B^^^%u^^^%D^^^%C^^^%R^^^%P^^^%l^^^%M^^^%S^^^%j^^^%V" --jobs=$held,$held'
echo batchtools
t 'squeue --user=alice --states=PD,CF,RF,RH,RQ,SE --noheader --format=%i -r | sort'
t 'squeue --user=alice --states=R,S,CG,RS,SI,SO,ST --noheader --format=%i -r --clusters=ref'
echo rslurm
t 'squeue -n sweep'
t 'squeue -hn ended'
echo PSI/J
t 'squeue -O JobArrayID,StateCompact,Reason -t all --me | ours'
t 'squeue --me -o %i -h -r -t all | ours'
echo ReFrame
t 'squeue -h -j $held,$array -o "%A|%r"'
t 'squeue -h -j $running,$held -o "%i|%T|%N|%r"'
echo Cylc
t 'squeue -h -j $held,$ended'
echo batchspawner
t 'squeue -h -j $running -o "%T %B"'
t 'squeue -h -j $held -o "%T %B"'
echo pysqa
t 'squeue --format "%A|%u|%t|%.15j|%Z" --noheader'
