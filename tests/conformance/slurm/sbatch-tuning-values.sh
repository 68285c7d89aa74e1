# What --distribution, --cpu-freq, --acctg-freq, --hint and their kin take.
try() { sbatch -Q --hold "$@" --wrap true; }
for value in pack,block block,cyclic block,,pack block,pack,nopack 'pack,' :block : block::: plane=2,pack \
  block,plane=2 plane=2147483648 hostfile; do
  t "try -m $value"
done
for value in lo him1 perf cons low-high:perf high-low:performance medium-1000:ondemand 1000-2000:userspace \
  performance-low perf:x 2-1 low: low:performance 1:2-3 4294967296; do
  t "try --cpu-freq=$value"
done
for value in 10x energy=1x x10 task=40x; do
  t "try --acctg-freq=$value"
done
t 'try --hint=multithread,compute_bound'
t 'try --hint=compute_bound,multithread'
t 'try --hint="nomultithread;x"'
t 'try --hint=help >/dev/null'
t 'try -B 1-x'
t 'try -B 1:1-'
t 'try -B 1k'
t 'try --segment=65534'
t 'try --signal=:USR1'
