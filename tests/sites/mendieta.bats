#!/usr/bin/env bats
# shellcheck disable=SC2154
load ../support/helpers
load sites

@test "the partitions hold at their limits and one past them" {
    simulate mendieta
    shows "short 30:00" '%P %l'
    for row in short:60 multi:2880 mono:10080; do
        starts -p "${row%:*}" -t "${row#*:}"
        waits PartitionTimeLimit -p "${row%:*}" -t $((${row#*:} + 1))
    done
    waits PartitionNodeLimit -p mono -N 2
    starts -p gpu -N 1 -n 20 --gres=gpu:2
    run ! submit -p gpu -N 1 --gres=gpu:3
    shows "228 mendieta09-mic0" '%C %N' -p phi -N 1 -n 228
    shows 24 %C -p multi --ntasks=6 --cpus-per-task=4
}

@test "squeue has the centre's layout and reasons" {
    simulate mendieta --set FirstJobId=55001 --set PriorityWeightFairshare=0 --set PriorityWeightPartition=7000
    occupy_as usuario1 -J seed3 -p multi -N 4 --ntasks-per-node=20
    occupy_as usuario4 -J br_170 -p gpu -c 16 --gres=gpu:1
    MOCKSCHED_USER=usuario1 submit -J seed1 -p multi -N 22 --ntasks-per-node=20 -t 2-0
    MOCKSCHED_USER=usuario3 submit -J neb1 -p multi -N 22 --ntasks-per-node=20 -t 2-0
    submit -J mine --hold
    submit -J theirs -p mono -n 8 --gres=gpu:0 --hold
    as slurm scontrol hold "$job"
    prints "PARTITION   JOBID PRIO       NAME     USER ST       TIME NO CPU  GRES NODELIST(REASON)
multi       55003 7000      seed1 usuario1 PD       0:00 22 440 (null (Resources)
multi       55004 7000       neb1 usuario3 PD       0:00 22 440 (null (Priority)
short       55005    0       mine    alice PD       0:00  1   1 (null (JobHeldUser)
mono        55006    0     theirs    alice PD       0:00  1   8 gpu:0 (JobHeldAdmin)
multi       55001 7000      seed3 usuario1  R       0:00  4  80 (null mendieta[01-04]
gpu         55002 7000     br_170 usuario4  R       0:00  1  16 gpu:1 mendieta05" squeue
}

@test "a user's ninth running job waits" {
    simulate mendieta
    submit --array=1-7
    occupy
    waits AssocMaxJobsLimit
    MOCKSCHED_USER=bob starts
}

@test "the example scripts really run" {
    use_site mendieta --execute
    cp -r "$ROOT/fixtures/scripts/mendieta/." .
    for script in espresso gromacs week late-directive; do sbatch -o "$script.out" "$script.sh"; done
    mocksched wait --timeout 60s
    prints "" cat espresso.out
    same "$(sort -k 7n output)" "$(printf 'pw.x -nk 1 -inp input: rank %d of 64, 1 thread, modules quantum-espresso/6.7\n' {0..63})"
    prints "gmx_mpi mdrun -nb gpu -pme gpu -bonded gpu -update gpu -ntomp 10: GPU 0, modules gromacs" cat gromacs.out
    prints TimeLimit=7-00:00:00 cat week.out
    prints TimeLimit=1-00:00:00 cat late-directive.out
}

@test "the guide's recipe for Jupyter finds the node's number with hostname" {
    use_site mendieta --execute
    prints mendieta01 sh -c 'echo srun hostname | SHELL=/bin/sh salloc -p multi -N 1 --gres=gpu:1 2>/dev/null'
}

@test "--mail-type leaves messages in the mailbox" {
    simulate mendieta
    MOCKSCHED_SIMULATE=1m submit -J nombre --mail-type=ALL --mail-user=direccion@de.email
    mocksched wait --advance
    prints $'To: direccion@de.email\nTo: direccion@de.email' grep '^To:' "$MOCKSCHED_HOME/mailbox"
}
