# A failed task under -K, a straggler under -W, scancel and a signal to srun each end a step in their own way.
ended() { await_record $(<id) && sacct -nP -j $(<id) -o JobID,State,ExitCode && rm id; }
background() { srun -Q sh -c 'echo $SLURM_JOB_ID >id; exec sleep 300' 2>&1 | sort & eventually '[[ -s id ]]'; }
t 'srun -Q -K -n 3 sh -c "echo \$SLURM_JOB_ID >id; [ \$SLURM_PROCID = 1 ] || exec sleep 300; sleep 0.3; exit 3" 2>&1 | sort; ended'
t 'srun -Q -W 1 -n 3 sh -c "echo \$SLURM_JOB_ID >id; [ \$SLURM_PROCID = 1 ] || exec sleep 300" 2>&1 | sort; ended'
t 'background; scancel $(<id); wait; ended'
t 'background; scancel $(<id).0; wait; ended'
t 'srun -Q sh -c "echo \$SLURM_JOB_ID >id; exec sleep 300" & eventually "[[ -s id ]]"; kill -USR1 $!; wait $!; echo $?; ended'
t 'srun -H true 2>held & eventually "grep queued held"; scancel -u alice; wait $!; echo $?; cat held'
