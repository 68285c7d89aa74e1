# What every bats suite shares: a private home and folder for each test, and no process left behind.
# bats sets status, output and stderr.
# shellcheck disable=SC2154

bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
PATH=${BUILD:-$ROOT/build}/bin:$PATH

common_setup() {
    export TZ=UTC LC_ALL=C HOME=$BATS_TEST_TMPDIR/home MOCKSCHED_HOME=$BATS_TEST_TMPDIR/cluster MOCKSCHED_USER=alice
    mkdir "$HOME" "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
}

common_teardown() {
    MOCKSCHED_HOME=$BATS_TEST_TMPDIR/cluster mocksched destroy >/dev/null 2>&1 || true
}

setup() { common_setup; }
teardown() { common_teardown; }

# use_site SITE [CLUSTER OPTIONS]: makes this test's cluster.
use_site() { mocksched init --site "$@" >/dev/null 2>&1; }

# simulate SITE [CLUSTER OPTIONS]: the same, simulated, on a clock that stands at 2030-01-01T00:00:00.
simulate() { use_site "$@" --simulate --speed 0 --start 2030-01-01T00:00:00; }

# as USER COMMAND...
as() { MOCKSCHED_USER=$1 "${@:2}"; }

# same ACTUAL EXPECTED
same() {
    [[ $1 == "$2" ]] || { diff -u --label expected --label actual <(echo "$2") <(echo "$1") >&2 && false; }
}

# prints EXPECTED COMMAND...: it succeeds, with exactly that on stdout and nothing on stderr.
prints() {
    run --separate-stderr "${@:2}"
    same "$stderr" "" && same "$output" "$1" && same "$status" 0
}

# fails STATUS EXPECTED COMMAND...: it exits so, with exactly that on stderr.
fails() {
    run --separate-stderr "${@:3}"
    same "$stderr" "$2" && same "$status" "$1"
}
