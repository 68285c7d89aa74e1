# A slurm.conf that says nothing of accounting has none: accounts are only labels, and there is no QoS.
t 'sbatch -Q -W -o env -A Lab -q fast --wrap "env | grep -E \"^SLURM_JOB_(ACCOUNT|QOS)\""'
t 'cat env'
occupy -J denied -p picky -A lab
occupy -J outsider -p private
occupy -J gpu -p gpu --gres=gpu:1
t 'squeue -S i -o "%j %P %a %q %T"'
t 'scontrol show job $job | grep -oE "(Account|QOS|ReqTRES|AllocTRES)=\S+"'
t 'sacct -j $job'
t 'sacctmgr show user'
t 'seff $job'
t 'sshare -a -P'
t 'scontrol show assoc_mgr'
t 'squeue -M ref'
t 'sinfo -M all'
t 'sbatch -M ref --wrap true'
t 'scontrol show config | grep -E "^AccountingStorage(Enforce|Port|TRES|Type|User) "'
submit -H -q Slow --wrap true
t 'squeue -h -j $job -o %q'
submit -H --wrap true
t 'scontrol update job $job account=lab qos=fast'
t 'squeue -h -j $job -o "%a %q"'
