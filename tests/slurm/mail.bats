#!/usr/bin/env bats
# The mail that a job's time limit brings. The subjects are those of a real Slurm's MailProg.

load ../support/helpers

ALL_MARKS=TIME_LIMIT,TIME_LIMIT_90,TIME_LIMIT_80,TIME_LIMIT_50

# The time and the subject of each letter.
letters() { sed -n 's/^Date: .* \(..:..:..\) .*/\1/p; s/^Subject: Slurm //p' "$MOCKSCHED_HOME/mailbox" | paste -d ' ' - -; }

@test "each share of the limit is told at its own instant, however the clock moves" {
    for jumps in 1h "4m 1m 3m 30s 1h"; do
        simulate default
        MOCKSCHED_SIMULATE=1h sbatch -Q -J long -t 10 --mail-type=$ALL_MARKS,FAIL --wrap true
        for jump in $jumps; do mocksched advance "$jump"; done
        prints "00:05:00 Job_id=1 Name=long Reached 50% of time limit, Run time 00:05:00
00:08:00 Job_id=1 Name=long Reached 80% of time limit, Run time 00:08:00
00:09:00 Job_id=1 Name=long Reached 90% of time limit, Run time 00:09:00
00:10:00 Job_id=1 Name=long Reached time limit, Run time 00:10:00
00:10:00 Job_id=1 Name=long Failed, Run time 00:10:00, TIMEOUT, ExitCode 0" letters
        mocksched destroy
    done
}

@test "a mail that is sent leaves MailType, and does not come again after a longer limit or a requeue" {
    simulate default --set MockRequeueDelay=0
    MOCKSCHED_SIMULATE=1h sbatch -Q -J long -t 10 --mail-type=TIME_LIMIT_50,TIME_LIMIT_80 --wrap true
    mocksched advance 6m
    prints "   MailUser=alice MailType=TIME_LIMIT_80" grep Mail <(scontrol show job 1)
    as slurm scontrol update JobId=1 TimeLimit=20
    scontrol requeue 1
    mocksched advance 1h
    prints "00:05:00 Job_id=1 Name=long Reached 50% of time limit, Run time 00:05:00
00:22:00 Job_id=1 Name=long Reached 80% of time limit, Run time 00:16:00" letters
}

@test "a shorter limit brings the mails that it has left behind" {
    simulate default
    MOCKSCHED_SIMULATE=1h sbatch -Q -J cut -t 100 --mail-type=$ALL_MARKS --wrap true
    mocksched advance 17m
    scontrol update JobId=1 TimeLimit=20
    mocksched advance 1h
    prints "00:17:00 Job_id=1 Name=cut Reached 80% of time limit, Run time 00:17:00
00:17:00 Job_id=1 Name=cut Reached 50% of time limit, Run time 00:17:00
00:18:00 Job_id=1 Name=cut Reached 90% of time limit, Run time 00:18:00
00:20:00 Job_id=1 Name=cut Reached time limit, Run time 00:20:00" letters
}

@test "a suspension puts the mail off, and OverTimeLimit does not" {
    simulate default --set OverTimeLimit=5
    MOCKSCHED_SIMULATE=1h sbatch -Q -J late -t 10 --mail-type=TIME_LIMIT,END --wrap true
    as slurm scontrol suspend 1
    mocksched advance 20m
    as slurm scontrol resume 1
    mocksched advance 1h
    prints "00:30:00 Job_id=1 Name=late Reached time limit, Run time 00:10:00
00:35:00 Job_id=1 Name=late Ended, Run time 00:15:00, TIMEOUT, ExitCode 0" letters
}

@test "every task of an array tells of its own limit" {
    simulate default
    MOCKSCHED_SIMULATE=1h sbatch -Q -J all -t 2 -a 1-2 --mail-type=TIME_LIMIT_50,END --wrap true
    MOCKSCHED_SIMULATE=1h sbatch -Q -J each -t 6 -a 1 --mail-type=TIME_LIMIT_50,ARRAY_TASKS --wrap true
    mocksched advance 1h
    prints "00:01:00 Array Summary Job_id=1_* (1) Name=all Reached 50% of time limit
00:01:00 Array Summary Job_id=1_* (1) Name=all Reached 50% of time limit
00:02:00 Array Summary Job_id=1_* (1) Name=all Ended, Mixed, MaxSignal [9]
00:03:00 Array Task Job_id=3_1 (3) Name=each Reached 50% of time limit, Run time 00:03:00" letters
}

@test "MailDomain completes the user's name, but not an address that was given" {
    simulate default --set MailDomain=example.org
    sbatch -Q --mail-type=BEGIN --wrap true
    sbatch -Q --mail-type=BEGIN --mail-user=bob --wrap true
    prints $'To: alice@example.org\nTo: bob' grep ^To: "$MOCKSCHED_HOME/mailbox"
    prints "   MailUser=alice@example.org MailType=BEGIN" grep Mail <(scontrol show job 1)
}
