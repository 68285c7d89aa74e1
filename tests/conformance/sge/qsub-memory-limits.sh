# Memory requests become ulimits, each raised to a least size before it is multiplied by the slots. Nothing is the submitter's.
printf '#!/bin/bash\nfor limit in t f d s c m v; do echo $limit=$(ulimit -S$limit)/$(ulimit -H$limit); done | xargs\n' >limits.sh
jobs=()
ask() { submit -cwd -j y -o "out${#jobs[@]}" "$@" limits.sh && jobs+=("$job $*"); }
ulimit -Ss 4000 -Sc 0 -St 500
ask
ask -l s_vmem=400M
ask -l s_vmem=2G
ask -l s_vmem=400M,h_vmem=500M -pe smp 2
ask -l h_data=300M,s_data=200M,h_rss=300M,s_rss=200M -pe smp 2
ask -l h_cpu=1,h_stack=1,h_data=1,h_rss=1,h_fsize=1,h_core=1 -pe smp 3
ask -l h_vmem=0.5G,h_data=1g,h_rss=20000k,h_stack=0x400000
ask -l h_cpu=INFINITY,h_data=infinity -soft -l h_stack=2M
for index in "${!jobs[@]}"; do
  await_record ${jobs[index]%% *}
  t "cat out$index # ${jobs[index]#* }"
done
