# Limits on CPU time, stack, file size and core files reach the job's processes; the first two count per slot.
printf '#!/bin/bash\nfor limit in $*; do echo $limit $(ulimit -S$limit) $(ulimit -H$limit); done\n' >limits.sh
t 'qsub -sync y -cwd -o one -l h_cpu=100,s_cpu=50,h_stack=4M,h_fsize=1M,s_fsize=512K,h_core=0 limits.sh t s f c'
t 'cat one'
t 'qsub -sync y -cwd -o two -pe smp 2 -l h_cpu=100,h_stack=2M,h_fsize=1M limits.sh t s f'
t 'cat two'
printf '#!/bin/bash\nexec head -c 9000 /dev/zero >big\n' >write.sh
t 'qsub -sync y -cwd -l h_fsize=4K,h_core=0 write.sh'
t 'wc -c big'
printf '#!/bin/bash\nexec head -c 20000 /dev/zero >big\n' >write.sh
t 'qsub -sync y -cwd -l h_fsize=4K,h_core=0 write.sh'
t 'wc -c big'
printf '#!/bin/bash\nwhile :; do :; done\n' >spin.sh
submit -cwd -l h_cpu=0 spin.sh
await_record $job
t 'record $job failed exit_status'
