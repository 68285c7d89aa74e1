# HOSTNAME is set for a batch script, and srun hands it on as it is: tasks on other nodes have the first node's.
t 'HOSTNAME=elsewhere srun -Q -N 2 -l printenv HOSTNAME | sort'
t 'env -u HOSTNAME srun -Q -N 2 -l sh -c "printenv HOSTNAME || echo unset" | sort'
t 'HOSTNAME=elsewhere sbatch -Q -W -N 2 -o out --wrap "srun -l printenv HOSTNAME | sort" >/dev/null; cat out'
