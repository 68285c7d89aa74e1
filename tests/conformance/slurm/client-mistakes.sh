# The failures that tools rely on, or tell apart by their text.
submit --hold --wrap true
echo Snakemake
t 'sacct -nu alice -o Account%256 "|" tail -1'
t 'scancel 999999 --clusters=all'
t 'sacctmgr -n -s list user nobody format=account%256'
echo AiiDA
t 'squeue --noheader -o %i --jobs=999999'
t 'squeue --noheader -o %i --jobs=999999,999999'
t 'sbatch --account=nosuch --wrap true'
echo Toil
t 'scontrol show job 999999'
t 'sacct -n -j 999999 --format JobIDRaw,State,ExitCode -P -S 2020-01-01T00:00:00 -E 2020-01-02T00:00:00'
echo Parsl
t 'squeue --noheader --format="%i %t" --job $job,999999'
t 'sbatch --clusters=nosuch --wrap true'
t 'squeue --clusters=nosuch'
t 'sacct --clusters=nosuch -X --noheader --job $job'
t 'scancel --clusters=nosuch $job'
echo Open OnDemand
t 'squeue --all --states=all --noconvert -O JobID -j 999999 -M ref'
t 'scontrol release 999999 -M ref'
t 'scancel 999999 -M ref'
echo PSI/J
t 'scancel -Q 999999'
echo ReFrame
t 'scontrol -a show -o reservations nosuch'
t 'scontrol -a show -o nodes nosuch'
echo submitit
t 'scontrol requeue $job'
t 'scontrol requeue ${job}_1'
