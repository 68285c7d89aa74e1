#!/usr/bin/env bats
# What only a terminal is shown: the live timeline, hints and progress. tests/support/terminal.py has the steps.
# shellcheck disable=SC2016

load ../support/helpers
load ../support/processes

terminal() { "$ROOT/tests/support/terminal.py" "$@"; }

SIMULATED="mocksched: this job is only simulated, so it will write no output file"
FROZEN='mocksched: the clock is frozen, so this waits until you run `mocksched advance` in another terminal'
LEGEND="Nodes show the job with most CPUs, in capitals when full.
Jobs: . waits  # has run  - may run, up to its time limit"

@test "the live timeline follows other terminals and the window's size, and keeps names as text" {
    simulate classroom
    prints "2030-01-01T00:30:00, frozen: 1 running, 0 pending
1 job from 2030-01-01T00:00:00 to 2030-01-01T01:00:00
                   0         +15m      +30m      +45m
node1             |AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA|
node2             |                                        |
node3             |                                        |
node4             |                                        |

a 1 ??ve ?[2J?end |####################--------------------|

$LEGEND
[other screen]
[no cursor]
[other modes]
2030-01-01T00:30:00, frozen: 1
1 job from 2030-01-01T00:00:00
         0         +30m
node1.. |====================|
node3.. |                    |

waiting |                    |

Shades run from . to #, which
Each row stands for 2 nodes.
[other screen]
[no cursor]
[other modes]
before" terminal sh -c 'echo before; mocksched timeline --follow --width 60' <<'END'
see There are no jobs
run MOCKSCHED_USER=éve sbatch -J $'\e[2J\nend' --exclusive -t 60 --wrap true
see 1 running
run mocksched advance 30m
see 00:30:00, frozen[^$]*#{20}-{20}\|[^$]*limit
show
resize 30 10
see 2 nodes.\Z
show
type q
END
}

@test "the live timeline leaves the terminal as it was after Ctrl-C, TERM and Ctrl-Z" {
    simulate classroom
    run -130 terminal mocksched timeline -f <<<$'see no jobs\ntype typed\\x03'
    same "$output" ""
    run -143 terminal mocksched timeline -f <<<$'see no jobs\nsignal TERM'
    same "$output" ""
    # This shell leaves the modes to its jobs.
    prints "stopped
stopped
resumed
ended with 0" terminal dash -mc 'mocksched timeline -f; echo stopped; read -r _;
        echo resumed; fg >/dev/null; echo "ended with $?"' <<'END'
see no jobs
type \x1a
see stopped
show
run sbatch --wrap true
type \x04
see 1 running
type q
END
}

@test "the live timeline goes on with the next cluster, and ends with the last" {
    simulate classroom
    run -1 terminal mocksched timeline --follow <<'END'
see frozen
run mocksched init --force --site default-sge --simulate --speed 3600 --start 2040-01-01T00:00
run qsub -b y -l h_rt=0:10:0 true
see ^2040.*running at speed 3600: 0 running.*\n1 job
run mocksched destroy
END
    same "$output" "mocksched: error: there is no cluster at $MOCKSCHED_HOME; \`mocksched init\` makes one"
    [[ ! -e $MOCKSCHED_HOME ]]
}

@test "off a terminal the live timeline prints plain pictures, or keeps a file up to date" {
    simulate classroom
    prints "2030-01-01T00:00:00, frozen: 0 running, 0 pending
There are no jobs to draw." timeout 20 sh -c 'mocksched timeline --follow | head -n 2'
    fails 2 "mocksched: error: with --follow, --svg needs a file to keep up to date" mocksched timeline --follow --svg
    fails 1 "mocksched: error: cannot write no/live.svg: No such file or directory" mocksched timeline -f --svg no/live.svg
    mkdir pictures
    mocksched timeline --follow --svg pictures/live.svg 3>&- &
    eventually test -e pictures/live.svg
    sbatch -J newcomer --wrap true
    eventually grep -q newcomer pictures/live.svg
    kill $!
    wait $! || same $? 143
    xmllint --noout pictures/live.svg
    prints live.svg ls pictures
}

@test "a person is told that a simulated job writes nothing, and a program is not" {
    simulate default
    prints "$SIMULATED
Submitted batch job 1
2
got 3
Submitted batch job 5
Submitted batch job 6" terminal sh -c 'sbatch --wrap true; sbatch --parsable --wrap true
        echo "got $(sbatch --parsable --wrap true)"; sbatch -Q --wrap true
        sbatch --wrap true 2>&1 | cat; MOCKSCHED_NO_HINTS=1 sbatch --wrap true' </dev/null
    use_site default-sge --force
    prints "Your job 1 (\"true\") has been submitted
$SIMULATED
Your job 2 (\"true\") has been submitted
3" terminal sh -c 'qsub -h -b y true; export MOCKSCHED_SIMULATE=1h; qsub -b y true; qsub -terse -b y true' </dev/null
}

@test "Slurm's commands say once that only the frozen clock holds them up" {
    simulate classroom
    prints "1
$FROZEN" terminal sbatch --parsable -W -t 10 --wrap true <<'END'
see frozen
run mocksched advance 1m; mocksched advance 1m; mocksched advance 1h
END
    sbatch -N 4 --exclusive --wrap true
    run -0 terminal srun -Q -t 1 true <<<$'see frozen\nrun mocksched advance 30m'
    same "$output" "$FROZEN"
    run -0 terminal salloc -Q --begin now+1hour true <<<$'see frozen\nrun mocksched advance 1h'
    same "$output" "$FROZEN"
}

@test "a wait for a simulated job with no time limit is told that it has no end" {
    local endless="mocksched: this simulated job has no time limit, so it never ends; give it one, or a length in MOCKSCHED_SIMULATE"
    for speed in 0 1; do
        use_site default --force --simulate --speed "$speed"
        run terminal sbatch --parsable -W --wrap true <<<$'see never ends\nrun scancel 1'
        same "$output" $'1\n'"$endless"
    done
}

@test "the live timeline makes no cluster" {
    unset MOCKSCHED_HOME
    fails 1 "mocksched: error: there is no cluster at $HOME/.local/state/mocksched/slurm; \`mocksched init\` makes one" mocksched timeline -f
}

@test "a wait that the clock has no part in gets no hint" {
    use_site default --speed 0
    prints "1
2" terminal sh -c 'sbatch --parsable -W --wrap true; sbatch --parsable -W --hold --wrap true' <<<$'see ^2\nrun scontrol release 2'
}

@test "Grid Engine's commands say so too" {
    simulate default-sge
    prints "1
$FROZEN" terminal env MOCKSCHED_SIMULATE=1m qsub -terse -sync y -b y true <<<$'see frozen\nrun mocksched advance 1m'
    MOCKSCHED_SIMULATE=1m qsub -b y true
    prints "$FROZEN
mocksched simulates job 3, so nothing is run" terminal qrsh -now n -hold_jid 2 true <<<$'see frozen\nrun mocksched advance 1m'
}

@test "a long wait shows one line, which is gone before its last words and after an interrupt" {
    simulate classroom
    sbatch -t 10 --wrap true
    run -130 terminal mocksched wait --timeout 1h <<<$'see job$\nshow\nsignal INT'
    same "$output" "mocksched: waiting, the clock is frozen; 1 unfinished job"
    run -1 terminal mocksched wait --timeout 1h 1 <<<$'see job$\nshow\nrun scancel 1'
    same "$output" "mocksched: waiting for job 1, the clock is frozen; 1 unfinished job
mocksched: job 1 (wrap) ended as CANCELLED"
}

@test "a long advance and a long load show how far they are" {
    use_site default --speed 0
    submit -t 1 <<<'echo >ready; read <never'
    meet
    run -143 terminal mocksched advance --pause 1h 2m <<<$'see job$\nshow\nsignal TERM'
    same "$output" "mocksched: advanced 0s of 2m; 1 unfinished job"
    simulate classroom --force
    run -130 terminal mocksched load --jobs 1000000 <<<$'see ^mocksched: made \\d+ of 1000000 jobs$\nsignal INT'
    same "$output" ""
}
