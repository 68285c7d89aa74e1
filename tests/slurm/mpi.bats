#!/usr/bin/env bats
# srun's services for MPI, with clients that need no MPI library. `make test-mpi` runs real programs.
# shellcheck disable=SC2016,SC2154

load ../support/helpers
load ../support/processes

SERVICES='echo ${PMI_FD:+pmi} ${PMIX_RANK:+pmix} ${SLURM_MPI_TYPE-}'
GREET=". $ROOT/tests/conformance/slurm/pmi.bash; one 'cmd=init pmi_version=1 pmi_subversion=1' >/dev/null"
PMIX_RANK=(python3 "$ROOT/tests/slurm/pmix_rank.py")

@test "a built-in site offers both services, until MpiDefault or the user chooses" {
    use_site default
    prints "pmi pmix" srun sh -c "$SERVICES"
    prints "" srun --mpi=none sh -c "$SERVICES"
    SLURM_MPI_TYPE=pmi2 prints "pmi pmi2" srun sh -c "$SERVICES"
    use_site default --force --set MpiDefault=none
    prints "" srun sh -c "$SERVICES"
    use_site default --force --set MpiDefault=pmix
    prints "pmix pmix" srun sh -c "$SERVICES"
    prints "pmi pmi2" srun --mpi=pmi2 sh -c "$SERVICES"
}

@test "a site file that says nothing of MPI has no service, as on Slurm" {
    printf '%s\n' NodeName=n1 'PartitionName=p Nodes=n1 Default=YES' >site.conf
    use_site ./site.conf
    prints "" srun sh -c "$SERVICES"
}

@test "every built-in Slurm site gives MPI programs their ranks" {
    for site in "$ROOT"/fixtures/sites/*.conf; do
        grep -q '^MockDialect=sge' "$site" || grep -qx MockAutoMpi=yes "$site"
    done
}

@test "a job that a task submits has none of the task's services" {
    use_site default
    srun sbatch -Q --wait -o out --wrap 'env | grep -c "^PMI\|^OMPI_MCA_[bmo]\|^MPIR_"; true'
    prints 0 cat out
}

@test "PMIx clients meet across nodes and the parts of a step" {
    use_site default
    run -0 srun -Q --mpi=pmix -N2 -n2 "${PMIX_RANK[@]}" : -n1 "${PMIX_RANK[@]}"
    same "$(sort <<<"$output")" $'0 in slurm.pmix.1.0\n1 in slurm.pmix.1.0\n2 in slurm.pmix.1.0'
}

@test "srun exits with the code of a PMIx abort" {
    use_site default
    run -7 srun -n2 "${PMIX_RANK[@]}" abort
    same "$(outcome 1.0)" "FAILED|7:0"
}

@test "a PMIx client that leaves without finalizing ends the step" {
    use_site default --set MockAutoMpi=no
    run ! srun --mpi=pmix -n2 sh -c '"$@" || { [ $SLURM_PROCID = 0 ] || exit 3; }; read x <never' sh "${PMIX_RANK[@]}" leave
    same "$(outcome 1.0)" "FAILED|3:0"
}

@test "without libpmix, --mpi=pmix fails as on a Slurm without that plugin, and the rest works" {
    use_site default
    unshare -rm true 2>/dev/null || skip "mounting is not allowed here"
    without() {
        unshare -rm sh -ec 'for folder in /usr/lib/*/pmix2/lib; do mount -t tmpfs tmpfs "$folder"; done; exec "$@"' sh \
            env -i PATH="$BUILD/bin:/usr/bin:/bin" HOME="$HOME" mocksched run ${SETTING:+--set "$SETTING"} -- "$@"
    }
    fails 1 "srun: error: Couldn't find the specified plugin name for mpi/pmix looking at all files
srun: error: cannot find mpi plugin for mpi/pmix
srun: error: MPI: Cannot create context for mpi/pmix
srun: error: MPI: Unable to load any plugin
srun: error: Invalid MPI type 'pmix', --mpi=list for acceptable types" without srun --mpi=pmix true
    SETTING=MpiDefault=pmix prints node01 without srun hostname
    prints $'MPI plugin types are...\n\tnone\n\tcray_shasta\n\tpmi2' without srun --mpi=list
    prints $'cmd=barrier_out rc=0\ncmd=barrier_out rc=0' without srun -n2 bash -c "$GREET; one cmd=barrier_in; one cmd=finalize >/dev/null"
}

@test "a step that a dead rank would leave hanging is ended, with the reason" {
    use_site default
    srun -n2 bash -c "[[ \$PMI_RANK = 0 ]] || exit 3; $GREET; read <>never" 2>before 3>&- &
    run -137 --separate-stderr srun -n2 bash -c "$GREET; [[ \$PMI_RANK = 0 ]] || exit 3; one cmd=barrier_in"
    same "${stderr_lines[1]}" "srun: error: task 1 ended without MPI_Finalize; mocksched ends the step, which Slurm would leave to hang"
    wait $! || same $? 137
    prints "srun: error: task 1 ended while others wait for it in MPI_Init; mocksched ends the step, which Slurm would leave to hang" sed -n 2p before
}

@test "a request that is no PMI is named, and harms nobody" {
    use_site default
    run -0 --separate-stderr srun --mpi=pmi2 bash -c "$GREET; echo cmd=dance >&\$PMI_FD; one cmd=finalize"
    same "$output" "cmd=finalize_ack rc=0"
    same "$stderr" "slurmstepd-node01: error: mpi/pmi2: invalid pmi1 command received: 'dance'"
}
