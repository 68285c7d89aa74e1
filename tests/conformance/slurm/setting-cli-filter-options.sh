# Every option as cli_filter.lua reads it, what it may set and log, and when each function is called.
names='account acctg-freq array autocomplete batch bb bbf bcast bcast-exclude begin bell cluster cluster-constraint clusters
comment compress constraint container container-id context contiguous core-spec cores-per-socket cpu-bind cpu-freq
cpus-per-gpu cpus-per-task deadline debugger-test delay-boot dependency disable-status distribution epilog error exact
exclude exclusive export export-file external-launcher extra extra-node-info get-user-env gid gpu-bind gpu-freq gpus
gpus-per-node gpus-per-socket gpus-per-task gres gres-flags help het-group hint hold ignore-pbs immediate input
interactive job-name jobid kill-command kill-on-bad-exit kill-on-invalid-dep label licenses mail-type mail-user
mcs-label mem mem-bind mem-per-cpu mem-per-gpu mincpus mpi msg-timeout multi-prog network nice no-allocate no-bell
no-kill no-requeue no-shell nodefile nodelist nodes ntasks ntasks-per-core ntasks-per-gpu ntasks-per-node
ntasks-per-socket ntasks-per-tres oom-kill-step open-mode output overcommit overlap oversubscribe pack-group parsable
partition prefer preserve-env priority profile prolog propagate pty qos quiet quit-on-interrupt reboot relative requeue
reservation resv-ports salloc segment send-libs signal slurmd-debug sockets-per-node spread-job stepmgr switches
task-epilog task-prolog tasks-per-node test-only thread-spec threads threads-per-core time time-min tmp treewidth
tres-bind tres-per-task type nope uid unbuffered usage use-min-nodes verbose version wait
wait-all-nodes wckey whole wrap x11'
reads() { BEFORE="return show(options, [[$names]])" "$@"; }
json() { BEFORE='print(slurm.json_cli_options(options)) return -1' "$@" 2>/dev/null; }
t 'reads sbatch --wrap true'
t 'reads srun true'
t 'reads salloc'
t 'json sbatch -N2-3 -n4 -c2 -t 90 --mem=2G --gres=gpu:2 -G1 -H --exclusive --mail-type=end --nice=4 -p a,b -b 2033-01-01 --signal=B:USR1@30 --requeue -o x -D /tmp --hint=nomultithread --tmp=1500 --priority=4 -m cyclic --switches=2 -k --wrap true'
t 'json sbatch -A a -a 1-3 -C x -d afterok:1 --export=NONE --gpus-per-node=2 --gpus-per-task=1 --mem-per-gpu=1500 --ntasks-per-node=2 -q q -w n1 -x n2 -J "a b" --time-min=0 --parsable -Q -W --no-requeue -s --signal=10 --kill-on-invalid-dep=yes --wrap true'
t 'json srun -n2 -l --mpi=none --cpu-bind=cores --exact --overlap -u -K --exclusive=user -t 1-0 --mem=0 --pty bash -l'
t 'json salloc -N1 --no-shell -I --bell'
t 'SBATCH_PARTITION=debug json sbatch --wrap true'
t 'BEFORE="slurm.log_info(\"a %d\", 1.5) slurm.log_error(\"b\") slurm.log_verbose(\"c\") slurm.log(0, \"e\") slurm.error(\"f\")" sbatch -H --wrap true'
t 'BEFORE="slurm.log_verbose(\"c\") slurm.log_debug(\"d\") slurm.log_debug2(\"e\") return -1" sbatch -vv --wrap true 2>&1 | grep lua:'
t 'BEFORE="slurm.log_info(\"quiet\") return 5" salloc -Q true'
t 'SETUP="return -1" srun true'
t 'BEFORE="options.nope, options.time, options.hold, options.nodes = 1, \"bad\", \"set\", 2" sbatch -J set -t 5 --wrap true; squeue -h -n set -o "%D %r"'
t 'SETUP="options.mem = \"1G\"" sbatch --mem-per-cpu=10 --wrap true'
t 'SETUP="options.partition = \"gpu\"" SBATCH_PARTITION=debug sbatch -H -J variable --wrap true; squeue -h -n variable -o %P'
t 'BEFORE="slurm.cli_store(second, options.ntasks)" AFTER="print(options, second, third, slurm.cli_retrieve(options))" sbatch -H -n1 : -n2 --wrap true'
t 'SETUP="slurm.log_info(\"setup %s\", options.type)" AFTER="slurm.log_info(\"after %s\", third)" salloc srun true'
t 'env -i PATH="$PATH" MOCKSCHED_HOME="$MOCKSCHED_HOME" SLURM_X=1 A=/b BEFORE="local all = slurm.json_env() print(all:match(\"%pA%p:[^,]*\"), all:match(\"SLURM_X%p:\")) return -1" sbatch --wrap true'
