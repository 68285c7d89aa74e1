# What sbatch makes of each PBS and LSF option; it finds them after commands too, and #BSUB lines silence #PBS ones.
fields() { scontrol show job $job | tr ' ' '\n' | grep -vE '^(JobId|SubmitTime|LastSchedEval|AllocNode|Command|Std...=.*/slurm-|$)'; }
submit --hold --wrap true && fields >plain
# reads LINES...: what those lines of a script change in the record of a held job.
reads() { printf '%s\n' '#!/bin/sh' "$@" true >wrap && submit --hold wrap && fields | grep -vxFf plain | paste -sd ' '; }
t 'reads "#PBS -A budget -o out -e err -j oe -V -S /bin/bash"'
t 'reads "#PBS -t 1-3"'
t 'reads "#PBS -m abe -M me@example.org"'
t 'reads "#PBS -m x"'
t 'reads "#PBS -p 10 -d /tmp"'
t 'reads "#PBS -Z"'
t 'reads "#PBS stray"'
t 'reads "#PBS -l"'
t 'reads "#PBS -l nodes=2:ppn=3,walltime=1:30:00"'
t 'reads "#PBS -l nodes=node01+node02"'
t 'reads "#PBS -l nodes=1:gpus=1"'
t 'reads "#PBS -l select=1:ncpus=4:mpiprocs=2:mem=2gb"'
t 'reads "#PBS -l mem=1.5gb"'
t 'reads "#PBS -l pmem=1gb,file=1mb,proc=ib,other=1"'
t 'reads "#BSUB -J a[1-3] -n 2,4 -q debug -W 20"'
t 'reads "#BSUB -o o.%J -e e -M 2048 -x"'
t 'reads "#BSUB -cwd /tmp -m node02"'
t 'reads "#BSUB -P project"'
t 'reads "#BSUB -oo x"'
t 'reads true "#PBS -N late"'
t 'reads "#BSUB -J lsf" "#PBS -N pbs"'
t 'reads "#SBATCH --ignore-pbs" "#PBS -N pbs"'
