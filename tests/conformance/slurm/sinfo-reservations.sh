# Reserved nodes, and the list of reservations.
reserve() { as slurm scontrol create reservation Users=alice "$@" >/dev/null; }
occupy -w node03
reserve ReservationName=now StartTime=now Duration=60 Nodes=node01
reserve ReservationName=repair StartTime=now Duration=60 Nodes=node[02-03] Flags=MAINT,IGNORE_JOBS
reserve ReservationName=much_later_on StartTime=2095-01-01 Duration=2-0 Nodes=gpu01
await_node node01 reserved >/dev/null
await_node node02 maint >/dev/null
t 'sinfo -T -h | sort'
t 'sinfo -T | head -n 1'
t 'sinfo -p batch'
t 'sinfo -sp batch'
t 'sinfo -N -p batch -O NodeList:8,StateLong:10,StateComplete:30,CPUsState:15,Reservation:'
t 'sinfo -h -p batch -t resv -o %N'
t 'sinfo -h -p batch -t maint -o %N'
for name in now repair much_later_on; do as slurm scontrol delete ReservationName=$name; done
