# Every field that does not describe the host, with busy and drained nodes. Lines that span partitions come in
# no fixed order.
occupy -w node02 -c 3
occupy -p gpu --gres=gpu:2
as slurm scontrol update NodeName=node01 State=DRAIN Reason=fan
for field in $(sinfo --helpFormat); do
  case $field in CPUsLoad | FreeMem | Port) continue ;; esac
  sinfo -O "$field:|" | sort | tr -d '\n'
  echo
done
t 'sinfo -o "%D %m %c %z %w"'
t 'sinfo -e -S m -o "%D %m"'
t 'sinfo -o "%n %P"'
t 'sinfo -o "%.1P|%3P|%.5P|%6P|"'
t 'sinfo -Rl'
t 'sinfo -RN -S N,P'
t 'sinfo -sN -S N,P'
t 'sinfo -n node02'
t 'sinfo -d'
t 'sinfo -T'
t 'sinfo -S P'
t 'sinfo -M ref -p gpu -o "%V %P"'
for states in idle alloc drained drng 'idle&drain' dra,mix bogus; do
  t "sinfo -hN -p batch,gpu -t '$states' -o %N"
done
t 'sinfo -o "%5?|%P" -p gpu'
t 'sinfo -n "node[1"'
t 'sinfo -i 0'
t 'sinfo --helpformat'
t 'sinfo --helpFormat'
t 'sinfo --helpstate | xargs'
