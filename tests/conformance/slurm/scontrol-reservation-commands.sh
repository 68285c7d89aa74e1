# Creating, showing, changing and deleting reservations.
S() { as slurm scontrol "$@"; }
R() { S create reservation starttime=2095-01-01T00:00 "$@"; }
while read -r line; do t "$line"; done <<'LINES'
scontrol create reservation starttime=now duration=10 nodes=node01 users=alice
R reservationname=one duration=10 nodes=node01 users=alice
R reservationname=some duration=infinite nodecnt=1 users=bob partition=batch
R reservationname=all endtime=2095-01-02 nodes=ALL accounts=chem flags=maint,ignore_jobs
scontrol show res
scontrol show res nosuch
R reservationname=two duration=10 nodes=node01 users=alice
R reservationname=one duration=10 nodes=gpu01 users=alice
S create reservation duration=10 nodes=gpu01 users=alice
R nodes=gpu01 users=alice
R duration=10 nodes=gpu01
R duration=10 users=alice
R duration=10 users=nosuch nodes=gpu01
R duration=10 accounts=nosuch nodes=gpu01
R duration=10 users=alice nodes=foo
R duration=10 users=alice nodecnt=9
R duration=x users=alice nodecnt=1
R duration=1 users=alice nodecnt=1 flags=foo
R foo=1
S update reservation=one duration=5 users+=bob
S update reservation=one starttime=2095-02-01 nodes=node[02-03] users-=alice
scontrol -o show res one
S update reservation=nosuch duration=5
scontrol update reservation=one duration=5
scontrol delete reservation=one
S delete reservation=nosuch
S delete reservation=one
S delete reservation some
S delete reservationname=all
LINES
