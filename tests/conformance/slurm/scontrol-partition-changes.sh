# Creating, changing and deleting a partition, and changing a node.
S() { as slurm scontrol "$@"; }
while read -r line; do t "$line"; done <<'LINES'
S create partitionname=p nodes=node[01-02] maxtime=10 allowqos=normal denyaccounts=chem defmempercpu=10 hidden=yes
scontrol -a show part p
scontrol show part p
S create partitionname=p nodes=node01
S update partitionname=p state=drain nodes+=node03 oversubscribe=exclusive hidden=no
scontrol -o show part p
sbatch -p p --wrap true
S update partitionname=p state=foo
S update partitionname=p foo=1
S update partitionname=p maxtime=x
S update partitionname=p nodes=foo
S update partitionname=p
S update partitionname=nosuch state=up
scontrol update partitionname=p state=up
S delete partitionname=p
S delete partitionname=p
S delete foo=1
S create foo=1
S update nodename=node01 state=foo
S update nodename=node01 foo=1
S update nodename=node01
S update nodename=node01 state=undrain
S update nodename=node01 comment=hi weight=3
scontrol show node node01,foo | grep -oE "Weight=\S+|Comment.*|.*found"
S update nodename=node01 comment= weight=1
scontrol -d show node gpu01,node01 | grep Gres
printf "show hostnames a[1-2]\nfoo\noneliner\nshow lic\nquit\n" | scontrol
scontrol -M foo ping
scontrol completing
scontrol reconfigure
LINES
