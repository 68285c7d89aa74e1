#!/usr/bin/env bats
# Many commands at once and random kills, at a small size. `make soak` runs them at length, and TEST_SEED picks other choices.

load ../support/helpers

trial() { TMPDIR=$BATS_TEST_TMPDIR python3 -B "$ROOT/tests/robustness/abuse/$1.py" "$2"; }

@test "many commands at once on Slurm meet no lock, share no id and pass no limit" { trial concurrency slurm; }
@test "many commands at once on Grid Engine meet no lock, share no id and pass no limit" { trial concurrency sge; }
@test "killing Slurm's commands, runner and shepherds loses nothing" { trial kills slurm; }
@test "killing Grid Engine's commands, runner and shepherds loses nothing" { trial kills sge; }
