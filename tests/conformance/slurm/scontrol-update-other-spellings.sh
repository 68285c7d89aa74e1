# Nodes, partitions and reservations take no blank for "=", and have short forms and signs of their own.
admin() { as slurm scontrol "$@"; }
for words in 'node node03 state=drain' 'node=node03 reason+=x' 'node=node03 state=alloc' 'node=node03 weight=x' \
  'node=node03 features=a,b' 'node=node03 activefeatures=zz' 'node=node03 gres=gpu:1'; do
  t "admin update $words"
done
admin create partitionname=spare nodes=node0[1-2]
shown() { scontrol -a show partition spare | grep -oE "\b($1)=[^ ]*" | xargs; }
t 'admin update part=spare st=dr h=y maxt=10 pri=5 sh=y jobd=DefCpuPerGPU=2 nodes=-node01,+node03'
t 'shown "State|Hidden|MaxTime|Priority[A-Za-z]*|OverSubscribe|JobDefaults|Nodes"'
for words in max=10 maxtime hidden=1 defaulttime=none maxnodes=x prioritytier=x oversubscribe=x defmempercpu=1G preemptmode=x defcpupergpu=2; do
  t "admin update partition=spare $words"
done
t 'admin delete partition spare; admin delete partition spare'
admin create res=kept start=2095-01-01 duration=60 nodes=node01 users=bob >/dev/null
t 'admin update res=kept users=+alice nodes+=node02; scontrol show res kept | grep -oE "\b(Users|Nodes)=[^ ]*"'
t 'admin update res=kept users=-bob,-alice'
t 'admin update res=kept nodes-=node0[1-2]'
t 'admin update reservation kept duration=5'
t 'admin delete res kept'
