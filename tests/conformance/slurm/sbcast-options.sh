# sbcast's command line and variables. Most bad values are remarked on, and the file is sent all the same.
echo one >data
for words in '' a 'a b c' --bad -h -j --f --force=1 'none copy/'; do t "sbcast $words"; done
occupy -w node01
export SLURM_JOB_ID=$job SBCAST_FORCE=1
for option in -C -Clz4 --compress=none --compress=zlib --compress= -s1m -s1g -s-1 -tx -Foff -Fx --fanout=2 --send-libs=no --send-libs \
  --send-libs=maybe --exclude=relative; do
  t "sbcast $option data copy"
done
for variable in SBCAST_COMPRESS=bad SBCAST_SIZE=x SBCAST_TIMEOUT=x SBCAST_SEND_LIBS=bad SBCAST_SEND_LIBS=yes SLURM_DEBUG_FLAGS=bad; do
  t "$variable sbcast data copy"
done
told() { grep -E -e '----| = ' | grep -vE ' ([ug]id|[amc]time) ' | sed "s|$PWD|.|"; }
t 'sbcast -v data copy 2>&1 | told'
t 'SBCAST_FANOUT=4 SBCAST_EXCLUDE=/a sbcast -vp -C -s 2k -t 5 data copy 2>&1 | told'
