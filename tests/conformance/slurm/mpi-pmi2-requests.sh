# Two ranks on two nodes trade values through PMI-2. A node's attributes stay on that node.
cp "$suite/pmi.bash" .
cat >rank.sh <<'SCRIPT'
. ./pmi.bash
exec >"out$PMI_RANK"
one 'cmd=init pmi_version=2 pmi_subversion=0'
two "cmd=fullinit;pmijobid=$PMI_JOBID;pmirank=$PMI_RANK;threaded=FALSE;"
two 'cmd=job-getid;'
two 'cmd=info-getjobattr;key=PMI_process_mapping;'
two 'cmd=info-getjobattr;key=universeSize;'
two "cmd=info-putnodeattr;key=own$PMI_RANK;value=here;"
two "cmd=kvs-put;key=key$PMI_RANK;value=from $PMI_RANK;"
two 'cmd=kvs-fence;'
two "cmd=kvs-get;jobid=$PMI_JOBID;srcid=-1;key=key$((1 - PMI_RANK));"
two "cmd=kvs-get;jobid=$PMI_JOBID;srcid=-1;key=missing;"
two 'cmd=info-getnodeattr;key=own0;wait=FALSE;'
two "cmd=ring;ring-count=1;ring-left=left$PMI_RANK;ring-right=right$PMI_RANK;"
two 'cmd=finalize;'
SCRIPT
t 'srun -Q --mpi=pmi2 -N2 bash rank.sh'
t 'cat out0 out1'
