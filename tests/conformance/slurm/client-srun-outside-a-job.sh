# The srun calls that ReFrame and the tests of dask-jobqueue make on the login node.
t 'srun --version | sed "s/^slurm-wlm /slurm /"'
t 'srun --mpi=none -vv -n 4 printenv SLURM_PROCID 2>/dev/null | sort'
t 'srun --job-name=rfm --time=0:10:0 --output=out --error=err --ntasks=2 --ntasks-per-node=2 --hint=nomultithread --cpus-per-task=1 printenv SLURM_NTASKS'
t 'cat out err'
t 'srun --partition=debug --ntasks=1 --test-only true 2>&1 | grep -o "partition .*"'
t 'srun --constraint=v100 --partition=gpu --account=physics --test-only true 2>&1 | grep -o "partition .*"'
t 'srun --constraint=v100 --test-only true'
