# A QoS's Preempt list is kept in order, takes only known names, and loses a QoS that is deleted.
as slurm sacctmgr -i add qos low >/dev/null
as slurm sacctmgr -i add qos top Preempt=normal >/dev/null
as slurm sacctmgr -i modify qos top set Preempt+=low >/dev/null
t 'sacctmgr -nP show qos top format=Preempt'
t 'as slurm sacctmgr -i add qos bad Preempt=nosuch'
as slurm sacctmgr -i delete qos low >/dev/null
t 'sacctmgr -nP show qos top format=Preempt'
