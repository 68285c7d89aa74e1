# The requests that MPICH makes through PMI-1, and the map of ranks to nodes under each distribution.
cp "$suite/pmi.bash" .
cat >rank.sh <<'SCRIPT'
. ./pmi.bash
one 'cmd=init pmi_version=1 pmi_subversion=1'
one 'cmd=get_maxes'
one 'cmd=get_appnum'
one 'cmd=get_universe_size'
one 'cmd=get_my_kvsname'
one "cmd=put kvsname=$PMI_JOBID key=early value=1"
one "cmd=get kvsname=$PMI_JOBID key=early"
one 'cmd=barrier_in'
one "cmd=get kvsname=$PMI_JOBID key=early"
one "cmd=get kvsname=$PMI_JOBID key=missing"
one 'cmd=finalize'
SCRIPT
cat >map.sh <<'SCRIPT'
. ./pmi.bash
one 'cmd=init pmi_version=1 pmi_subversion=1' >/dev/null
map=$(one "cmd=get kvsname=$PMI_JOBID key=PMI_process_mapping")
[[ $PMI_RANK != 0 ]] || echo "$PMI_SIZE: $map"
one 'cmd=finalize' >/dev/null
SCRIPT
t 'srun -Q --mpi=pmi2 bash rank.sh'
for layout in '-N2 --ntasks-per-node=2' '-N2 --ntasks-per-node=2 -m cyclic' '-N2 -n4' '-N1 -n1 bash map.sh : -N1 -n2'; do
    eventually '[[ -z $(squeue -h) ]]'
    t "srun -Q --mpi=pmi2 $layout bash map.sh"
done
