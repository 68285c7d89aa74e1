# A node that a suspended job fills is idle, though its CPUs are not.
occupy -N 2 -c 8 --mem=1G
victim=$job
occupy -p high -w node01 -c 8 --mem=1G
await $victim SUSPENDED
t 'sinfo -hN -p batch -o "%N %T %C"'
