# seff gives the memory of the allocation, for each node or each core as it was asked for, in the largest unit.
given() { seff "$1" | sed -nE -e '/^(Nodes|Cores)/p' -e 's/^Memory Efficiency: .* of //p'; }
requests=('--mem=100K' '--mem=1023' '--mem=1500' '--mem=0' '-N2 --mem=2G' '-N2 -n3 --mem-per-cpu=300' '-c4 --mem-per-cpu=2G'
  '--exclusive' '-p gpu --gpus=2 --mem-per-gpu=3G' '-N3 -n8')
jobs=()
for request in "${requests[@]}"; do submit $request --wrap true && jobs+=($job); done
for i in "${!jobs[@]}"; do
  job=${jobs[i]} && await_record $job
  t "given \$job # ${requests[i]}"
done
