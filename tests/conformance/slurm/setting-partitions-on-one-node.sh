# Partitions with nodes in common: MaxCPUsPerNode, OverSubscribe=FORCE:1, ExclusiveUser, and the defaults of a list.
queue='squeue -S i -o "%j %P %T %C %m %l %N"'

# The bound counts the partition's own jobs and the threads that they use, and at submission the system's core too.
t 'sbatch -p bounded -n 5 --wrap true'
occupy -J four-cores -p bounded -n 2 --hint=nomultithread
occupy -J beside -p gpu -n 8
occupy -J last-core -p bounded -n 2
enqueue -J over-the-bound -p bounded

# The first partition that is named gives the defaults, whatever its tier.
occupy -J batch-first -p batch,debug -w node01
occupy -J debug-first -p debug,batch -w node01

# Jobs that do not share may join one under FORCE:1, and nobody gets its CPUs.
occupy -J single -p single -n 14
enqueue -J on-top -p shared -n 4
settle
t "$queue"
scancel "$job"
occupy -J joins -w node02

occupy -J owner -p owned
occupy -J owner-again -w node03
enqueue_as bob -J stranger -w node03
settle
t "$queue | tail -n 4"

# In their own partition they also join jobs that do share. Without AccountingStorageEnforce, AllowAccounts bars nobody.
scancel -u alice
as bob scancel -u bob
eventually '[[ -z $(squeue -h) ]]'
occupy -J shares -p willing --oversubscribe
occupy -J does-not -p willing
occupy -J not-in-chem -p private
t "$queue"
