# The sinfo command lines of workflow tools.
occupy -p gpu --gres=gpu:1 -c 2
us=$'\x1f' rs=$'\x1e'
t 'sinfo -o %P'
t 'sinfo -o %C'
t 'sinfo -a -o "%P %G %l %p %c %m"'
t 'sinfo "-aho %F/%C" -M ref'
t 'sinfo -ahNO nodehost:100,gres:512,gresused:512,statelong -M ref | tr -s " "'
t 'sinfo -ho "$rs%c$us%n$us%f" | tr "$rs$us" ">|" | sort'
