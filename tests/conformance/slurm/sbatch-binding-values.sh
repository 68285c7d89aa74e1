# What --gpu-bind, --tres-bind, --gpu-freq and --mem-bind take, although nothing may be bound.
try() { sbatch -Q --hold -p gpu -G1 "$@" --wrap true; }
for value in verbose closest,verbose map_gpu: map_gpu:0x1 map_gpu:0,x,1 'map_gpu:0*2,1' 'map_gpu:1*2*3' map:x \
  mask_gpu:0x1g 'mask_gpu:1*a' mask_gpu:fffffffffffffffff single:x single:-1 closest+gres/nic:none none+x; do
  t "try '--gpu-bind=$value'"
done
for value in gres/gpu:map_gpu:x gres/gpu:map:0,1 gres/gpu:verbose gpu:closest; do
  t "try --tres-bind=$value"
done
for value in LOW memory=verbose memory=high,verbose 99999999999999999999; do
  t "try --gpu-freq=$value"
done
for value in 'local,' local,1 'v;local' mapmem:0 maskmem map_mem::0 map_mem:0x1 map_mem:0,a map_mem:0,x 'map_mem:0*0' \
  'map_mem:0*2x' 'map_mem:0;1' mask_mem:0xf,face mask_mem:0xg; do
  t "try '--mem-bind=$value'"
done
t 'try --mem-bind=help >/dev/null'
t 'try --gres-flags=one-task-per-sharing,multiple-tasks-per-sharing'
t 'try --tres-per-task=cpu=2x'
