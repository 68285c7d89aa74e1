# How submitit, Lightning, batchspawner and miniwdl signal, requeue and cancel their jobs.
cat >task.sh <<'SCRIPT'
#!/bin/bash
trap 'echo TERM' TERM
trap 'echo USR2; scontrol requeue ${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID; echo "requeue: $?"; touch asked; exit 255' USR2
touch started
while :; do sleep 0.1 & wait; done
SCRIPT
submit --array=5 --open-mode=append -o script.out --wrap 'srun --unbuffered -o task.out bash task.sh 2>/dev/null'
eventually '[[ -e started ]]'
t 'scancel ${job}_5 --signal SIGTERM'
eventually 'grep TERM task.out'
t 'squeue -h -j $job -o "%i %T"'
t 'scancel ${job}_5 --signal USR2'
await ${job}_5 PENDING
t 'grep -m 2 -xE "TERM|USR2" task.out'
t 'squeue -h -j $job -o "%i %T"'
t 'scontrol show job ${job}_5 | grep -oE "Restarts=\S+"'
t 'scancel ${job}_5'
echo miniwdl
sbatch --wait --parsable --clusters=ref --job-name call --wrap 'touch waiting; exec sleep 300' >reply 2>&1 &
eventually '[[ -e waiting && -s reply ]]'
t 'cat reply'
t 'scancel --clusters=ref $(cut -d ";" -f 1 reply)'
wait $!
echo "sbatch exited $?"
