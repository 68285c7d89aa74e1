# Which jobs sbcast sends to.
echo one >data
submit --wrap true && ended=$job && await_record $ended
submit -H --wrap true && held=$job
submit -H -a 1-2 --wrap true && unsplit=$job
enqueue_as bob -w node03 && bobs=$job && await $bobs RUNNING
enqueue -a 1-2 -w node01 && array=$job && await ${array}_1 RUNNING && await ${array}_2 RUNNING
enqueue -w node01 : -w node02 && het=$job && eventually "[[ \$(squeue -h -t R -j $het | wc -l) == 2 ]]"
occupy -w node01
# The error names the nodes.
for id in '$job' '${job}x' '$job+0' '${job}_1' '$array' '${array}_1' '$het+1' '$((het + 1))' '$ended' '$held' '${unsplit}_1' '$bobs' \
  99 99_1 abc '""' '$job+1' '$het+2' '$job.x' '${job}_x' '$job -w node02'; do
  t "sbcast -j $id data none/copy"
done
t 'sbcast -j $het data none/copy 2>&1 | sort'
t 'SLURM_JOB_ID=$held sbcast -j $job data copy'
t 'SLURM_JOBID=$job sbcast data copy'
t 'as slurm sbcast -j $job data other'
t 'sbcast -Z data other'
t 'sbcast -Z -w node01 -j $job data other'
t 'sbcast -Z -w node01 data other'
t 'as slurm sbcast -Z -w node01 data "$PWD/other" && cat other'
t 'as slurm sbcast -Z -w nowhere data other'
as slurm scontrol suspend $job
t 'sbcast -f -j $job data copy'
as slurm scontrol resume $job
