# A machine that a test can change: see imitation.c.

imitate_machine() {
    export MACHINE=$BATS_TEST_TMPDIR/machine LD_PRELOAD=${BUILD:-$ROOT/build}/imitation.so
    mkdir "$MACHINE"
}

# machine SETTING [VALUE]: in one step, since processes may be reading it.
machine() { echo "${2-}" >"$MACHINE/new" && mv "$MACHINE/new" "$MACHINE/$1"; }

# with_mounts FUNCTION: runs it as the root of a namespace in which it may mount.
with_mounts() {
    unshare -rm mount -t tmpfs tmpfs /tmp 2>/dev/null || skip "mounting is not allowed here"
    unshare -rm bash -exc "$(declare -f "$1" same); $1" 3>&-
}
