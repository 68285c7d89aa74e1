# A script's default memory wins over --mem-per-gpu. A list of partitions is sorted by tier once the job is tried.
occupy -p gpu --gres=gpu:2 --mem-per-gpu=1G
t 'scontrol show job $job | grep -oE "(AllocTRES|MinMemory\w+|MemPerTres)=\S+"'
enqueue -b now+1hour -p batch,high
t 'squeue -h -S i -o "%P %m"'
