# Bad options. Where the usage is printed too, only its first and last lines count.
ends() { "$@" 2>&1 | sed -n '1,2p;$p' && return "${PIPESTATUS[0]}"; }
for command in 'qstat -s' 'qstat -u' 'qstat -g x' 'qstat -qs x' 'qstat -explain x' 'qstat -pe none' 'qstat -l none=1' 'qstat -q none -xml' \
  'qstat -j 1 2' 'qstat -j 1.2' 'qselect -pe none' 'qselect -q none' 'qhost -h' 'qhost -l none=1' 'qconf -none' 'qconf -dq all.q'; do
  t "$command"
done
for command in 'qstat -none' 'qstat word' 'qstat -s x' 'qselect -f' 'qhost -none' 'qhost -h none' 'qquota -none' 'qconf'; do
  t "ends $command"
done
for command in qstat qacct qhost qconf qquota qselect; do
  t "$command -help | head -n 2"
done
