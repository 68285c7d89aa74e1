#!/usr/bin/env bats
# Real MPI programs under their library's own launcher
# shellcheck disable=SC2016,SC2154

load mpi

@test "mpirun spans the nodes of a Slurm job" {
    use_site default
    prints "$(ranks_on node01 node01 node02 node02)" in_batch 'mpirun ./ranks' -N2 --ntasks-per-node=2
    prints "3 node01 node02 node03" in_batch 'mpiexec -n $SLURM_NTASKS python3 ranks.py' -N3 --ntasks-per-node=1
}

@test "mpirun starts more ranks on a node than this machine has cores" {
    use_site default
    ranks=$(($(nproc) + 1))
    ((ranks <= 64)) || ranks=64
    # shellcheck disable=SC2046
    prints "$(ranks_on $(yes node01 | head -n "$ranks"))" in_batch 'mpirun ./ranks' -N1 -n "$ranks"
}

@test "mpirun takes a script's binding, whatever cores this machine has" {
    use_site default
    if is_mpich; then layout=socket; else layout=ppr:1:socket:pe=32; fi
    prints "$(ranks_on node01 node01 node02 node02)" \
        in_batch "mpirun --map-by $layout --bind-to core ./ranks" -N2 --ntasks-per-node=2 -c32
    prints "none" in_batch 'mpirun --bind-to core sh -c "echo \${HWLOC_SYNTHETIC-none}"' -n1
}

@test "mpirun works under salloc" {
    use_site default
    prints "$(ranks_on node01 node02)" timeout 60 salloc -Q -N2 --ntasks-per-node=1 mpirun ./ranks
}

@test "mpirun works without node names" {
    use_site default --set MockNodeNames=no
    prints "$(ranks_on a a a a | sed 's/ on .*:/:/')" in_batch "mpirun ./ranks | sed 's/ on .*:/:/'" -N2 --ntasks-per-node=2
}

@test "MPI_Abort under mpirun fails the job with its code" {
    use_site default
    run -7 timeout 60 sbatch -Q --wait -o out -N2 --ntasks-per-node=1 --wrap 'mpirun ./ranks abort 1'
}

@test "mpirun spans the hosts of a Grid Engine parallel job" {
    use_site default-sge
    hosts=
    # conda-forge's Open MPI is built without Grid Engine, so it must be told, as on a real cell.
    [[ $MPI_LIBRARY != openmpi ]] || hosts='--prtemca plm_ssh_agent "qrsh -inherit -nostdin -V" --host node01,node02'
    echo "mpirun -np \$NSLOTS $hosts ./ranks" >job.sh
    run -0 timeout 60 qsub -sync y -cwd -V -j y -o out -pe make 2 job.sh
    same "$(cat out)" "$(ranks_on node01 node02)"
}

@test "mpirun fills a Grid Engine job's slots on one host" {
    use_site any-sge
    echo 'mpirun -np $NSLOTS ./ranks' >job.sh
    run -0 timeout 60 qsub -sync y -cwd -V -j y -o out -pe mpi-64 5 job.sh
    same "$(cat out)" "$(ranks_on node01 node01 node01 node01 node01)"
}
