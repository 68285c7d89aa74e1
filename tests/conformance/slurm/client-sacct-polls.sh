# The sacct command lines of workflow tools, with a failed job, a held job and a held array.
name=client-$RANDOM-$RANDOM
submit -J $name --comment=rule_a --wrap 'srun true; exit 3'
failed=$job
await_record $failed
submit -J held --hold --wrap true
held=$job
submit -J sweep --hold --array=0-3,7%2 --wrap true
array=$job
await_recorded_as $array PENDING
hour=$(date -d '1 hour ago' +%Y-%m-%dT%H:00)
echo Snakemake
t 'sacct -nu alice -o Account%256 --name $name | head -n1 | tr -s " "'
t 'sacct -X --parsable2 --noheader --format=JobIdRaw,State --name $name'
t 'sacct -X --parsable2 --clusters all --noheader --format=JobIdRaw,State --starttime $hour --endtime now --name $name'
t 'sacct -j $failed.0 --format=Reason --noheader'
t 'sacct -j $failed.9 --format=Reason --noheader'
t 'sacct -j $failed -n -X -o nodelist%-256 | tr -s " "'
t 'sacct --name=$name --parsable2 --noheader --format=JobID,Comment,NNodes,NCPUS,ReqMem'
echo submitit
t 'sacct -o JobID,State,NodeList --parsable2 -j $failed -j $held -j $array'
echo Parsl
t 'sacct --clusters=ref -X --noheader --format=jobid,state%20 --job $failed,$held'
echo Toil
t 'sacct -n -j $failed,$held --format JobIDRaw,State,ExitCode -P -S $hour:00 -E $(date -d tomorrow +%FT%T)'
echo AiiDA
t 'sacct --helpformat'
t 'sacct --format=$(sacct --helpformat | tr -s " \n" ,) --parsable --jobs=$held | head -n 1'
echo ReFrame
t 'SLURM_TIME_FORMAT=%s sacct -M ref -S ${hour%T*} -P -j $held,$array -o jobid,state,exitcode,end,nodelist'
echo Open OnDemand
us=$'\x1f'
t 'sacct -P --delimiter $us -n --units G --allocations -o User,Group,JobID,AllocCPUS,ReqCPUS,ReqMem,Timelimit,State,Partition,ReqTRES -j $failed,$held | tr $us "|"'
