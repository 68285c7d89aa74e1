# -hold_jid takes expressions over names; -hold_jid_ad needs arrays on both sides; qalter cannot take either away.
echo true >job.sh
submit -h -N first job.sh && first=$job
submit -h -N second job.sh
submit -h -N third job.sh
submit -hold_jid 'first|third' -N waits job.sh
t 'details $job jid_predecessor_list'
t 'qalter -hold_jid NONE $job'
t 'details $job jid_predecessor_list'
t 'qsub -t 1-2 -hold_jid_ad $first job.sh'
t 'qdel 4294967296'
t 'qalter -pty y $first'
