# A rank's request to abort kills the whole step, in either version of PMI.
cp "$suite/pmi.bash" .
cat >first.sh <<'SCRIPT'
. ./pmi.bash
one 'cmd=init pmi_version=1 pmi_subversion=1' >/dev/null
one 'cmd=barrier_in' >/dev/null
[[ $PMI_RANK = 0 ]] || echo 'cmd=abort exitcode=7' >&"$PMI_FD"
exec sleep 30
SCRIPT
cat >second.sh <<'SCRIPT'
. ./pmi.bash
one 'cmd=init pmi_version=2 pmi_subversion=0' >/dev/null
two 'cmd=kvs-fence;' >/dev/null
[[ $PMI_RANK = 0 ]] || printf '%-6s%s' 33 'cmd=abort;isworld=TRUE;msg=ended;' >&"$PMI_FD"
exec sleep 30
SCRIPT
t 'srun -Q --mpi=pmi2 -N1 -n2 bash first.sh'
eventually '[[ -z $(squeue -h) ]]'
t 'srun -Q --mpi=pmi2 -N1 -n2 bash second.sh'
