# A repeated condition counts once, a printed state may be pasted back, and a stray separator is refused.
submit --hold --wrap true && a=$job
depends() { submit --hold -d "$1" --wrap true && squeue -h -j $job -o %E; }
t 'depends "0"'
t 'depends "afterok:$a,afterok:$a"'
t 'depends "afterok:$a(unfulfilled)"'
t 'depends "afterok: $a"'
t 'depends "afterok:$a?singleton"'
t 'depends "afterok:$a,"'
t 'depends "afterok:$a:"'
t 'depends " afterok:$a"'
t 'depends "afterok:$a "'
t 'depends "$a:$a"'
t 'depends "after:$a+0"'
t 'depends "afterok:0"'
t 'depends "singleton:1"'
t 'depends "expand:$a"'
