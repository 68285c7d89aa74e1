#!/usr/bin/env bats
# Crowds and random kills, at a small size. `make soak` runs them at length, and TEST_SEED picks other choices.

load ../support/helpers

trial() { TMPDIR=$BATS_TEST_TMPDIR python3 -B "$ROOT/tests/robustness/abuse/$1.py" "$2"; }

@test "a crowd on Slurm meets no lock, shares no id and passes no limit" { trial concurrency slurm; }
@test "a crowd on Grid Engine meets no lock, shares no id and passes no limit" { trial concurrency sge; }
@test "killing Slurm's commands, runner and shepherds loses nothing" { trial kills slurm; }
@test "killing Grid Engine's commands, runner and shepherds loses nothing" { trial kills sge; }
