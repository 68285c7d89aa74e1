#!/usr/bin/env bats
# The helpers that `mocksched bats` names, in suites such as users write.
# shellcheck disable=SC2016

load ../support/helpers
load ../support/processes

# suite <TESTS: runs them in a bats of their own. `test` stands for `@test`, which this bats would take for its own.
suite() {
    { echo 'load "$(mocksched bats)"' && echo 'teardown() { mocksched_teardown; }' && sed 's/^test /@test /'; } >suite.bats
    mkdir tmp
    run env -i HOME="$HOME" TZ=UTC MOCKSCHED_USER=alice TMPDIR="$PWD/tmp" PATH="${PATH//"$BATS_LIBEXEC:"/}" \
        ASAN_OPTIONS="${ASAN_OPTIONS-}" UBSAN_OPTIONS="${UBSAN_OPTIONS-}" bats --tap suite.bats
    output=$(sed -E "s|$PWD/tmp/[^/]*/||g; /^# \(|^#  in test|^#   \`/d; s/ +/ /g; s/ $//" <<<"$output")
}

@test "each test has its own cluster and folder, and its jobs end with it" {
    suite <<'END'
setup() { mocksched_setup --set FirstJobId=7; }
test "one" {
    [ "$PWD" = "$BATS_TEST_TMPDIR" ]
    [ -z "$(ls -A)" ]
    sbatch -D "$BATS_TEST_DIRNAME" --wrap 'echo $$ >pid; echo >ready; read x <never'
    cat "$BATS_TEST_DIRNAME/ready"
}
test "two" {
    [ "$(sbatch --parsable --wait --wrap hostname)" = 7 ]
    [ "$(cat slurm-7.out)" = node01 ]
    mocksched destroy
}
test "a second call replaces the cluster, and its variables" {
    set -u
    mocksched_setup --site jean-zay
    [ -d "$WORK" ]
    mocksched_setup --site default-sge --fault "noise --stdout 'a \$b' --command qstat" --fault=error-state
    [ -z "${WORK-}" ]
    [ "$(qstat)" = 'a $b' ]
    [ "$(mocksched fault list | wc -l)" = 3 ]
}
END
    same "$output" "1..3
ok 1 one
ok 2 two
ok 3 a second call replaces the cluster, and its variables"
    eventually is_dead "$(<pid)"
}

@test "the helpers run the commands, and on Grid Engine each cluster has its own home" {
    mkdir -p real/software && echo setting >real/.toolrc && echo old >real/j.o1 && echo '-q real' >real/.sge_request
    HOME=$PWD/real suite <<'END'
test "helpers" {
    mocksched_setup --simulate --speed 0 --set ClusterName=a
    [ "$HOME" = "$BATS_TEST_DIRNAME/real" ]
    mocksched_fault socket-timeout --times 1
    id=$(sbatch --parsable --wrap true || sbatch --parsable -M a -t 5 --wrap true)
    mocksched_advance 5m
    mocksched_wait --timeout 1m "$id"
    [ "$(mocksched_jobs --json "$id" | jq -r '.jobs[].state')" = COMPLETED ]
    [ "$(mocksched_calls --json | jq -c '[.calls[].exit]')" = '[1,0]' ]
}
test "home" {
    for word in first second; do
        mocksched_setup --site default-sge
        mocksched_wait "$(qsub -terse -N j -b y "echo $word; cat .toolrc; ls -d software/")"
        [ "$(echo $(cat ~/j.o1))" = "$word setting software/" ]
    done
    mocksched_setup --site default-sge --keep-home
    [ "$HOME" = "$BATS_TEST_DIRNAME/real" ]
}
END
    same "$output" $'1..2\nok 1 helpers\nok 2 home'
    prints $'j.o1\nsoftware' ls real
    prints old cat real/j.o1
}

@test "a failure shows the cluster, and a mistake in an option is named" {
    suite <<'END'
test "fails" {
    mocksched_setup --speed 0 --start 2030-01-01
    sbatch -Q --wait --wrap 'echo no input; exit 3'
}
test "is skipped" {
    mocksched_setup --no-chdir
    [ "$PWD" = "$BATS_TEST_DIRNAME" ]
    skip
}
test "has a mistake" {
    mocksched_setup --execute --simulate
}
test "has no cluster" {
    true
}
END
    same "$output" "1..4
not ok 1 fails
# Jobs:
# ID NAME USER PARTITION STATE EXIT CPUS GPUS ELAPSED CHARGE REASON DEPENDENCIES
# 1 wrap alice batch FAILED 3 1 0 0s 0.00 - -
#
# Calls:
# TIME USER EXIT FAULT COUNT COMMAND
# 2030-01-01T00:00:00 alice 3 - 1 sbatch -Q --wait --wrap 'echo no input; exit 3'
#
# The output file of job 1 (wrap), test/1/slurm-1.out, ends with:
# no input
ok 2 is skipped # skip
not ok 3 has a mistake
# mocksched: error: give either --execute or --simulate, not both
ok 4 has no cluster"
}

@test "an executable that was copied alone says that it has no helpers" {
    mkdir bin && cp "$(command -v mocksched)" bin
    fails 1 "mocksched: error: the helpers for bats were not installed with this executable: $PWD/share/mocksched/helpers.bash: No such file or directory" \
        bin/mocksched bats
}
