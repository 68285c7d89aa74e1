# What the cluster refuses, and which complaint comes first.
echo true >job.sh
# try ARGS KEY...: submits on hold, and shows those lines of the job if it was taken.
try() {
  t "qsub -h $1 job.sh" | tee verdict
  job=$(grep -oP "^Your job(-array)? \K\d+" verdict) && (($# > 1)) && details $job "${@:2}"
}
for options in '-N ""' '-N "a b:c"' '-N a@b' "-N 'a?'" '-N Template' '-A a/b' '-P "a b"' '-l "arch=(a,nope"' '-b y -b n' '-q x,all.q,y' '-ckpt a -ckpt b' \
  '-P none' '-ckpt none' '-ckpt x' \
  '-o a,b' '-o :' '-e nohost:a' '-o ""' '-i ""' '-e ""' '-S ""' '-M ""' '-q ""' '-v =b' '-sc =x' '-dc ""' '-hold_jid ""' \
  '-l h_rt=' '-l =5' '-l gpu=x' '-l gpu=-1' '-l h_vmem=infinity' '-l dwg=x' '-l h=nohost' '-l "arch=(a"' \
  '-soft -l h_vmem=1G' '-soft -q nope' '-q all.q@nohost' '-q NONE' '-masterq all.q' '-masterq all.q -l nope=1' \
  '-dl 209501010000' '-ar 1' '-ar x' '-hold_jid 1.2' '-ot 5' -verbose '-@ missing' \
  '-p 5 -P nope -pe nope 1 -q nope -l nope=1 -N 1a -A a:b' '-p 5 -P nope -pe nope 1 -q nope -l nope=1 -N 1a' \
  '-p 5 -P nope -pe nope 1 -q nope -l nope=1' '-p 5 -P nope -pe nope 1 -q nope' '-p 5 -P nope -pe nope 1' '-p 5 -P nope'; do
  try "$options"
done
for option in -pe '-pe smp' -q -S -t -v -ac -@; do t "qsub $option"; done
printf 'a\0b\n' >binary
t 'qsub binary'
t 'qsub .'
t qstat
