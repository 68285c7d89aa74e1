# What the suites of `make test-dist` share. Before them, `run` has filled $SHARED, which they only read:
#   clone      a git clone, built
#   make.out   what that build printed
#   prefix     what `make install` installed
#   dist       what `make dist` wrote
# shellcheck disable=SC2016

load ../../support/helpers
load ../install
load plainly

: "${SHARED:?run this suite with: make test-dist TESTS=FILE}"

# conda-forge's glibc 2.28, with bash, coreutils, Python and libpmix that were built for it.
OLD_SYSTEM=$CLIENTS_CACHE/old-glibc

# enter FOLDER: makes it the test's home.
enter() {
    export HOME=$1 LC_ALL=C
    cd "$HOME" || return
}

# The folders that bats makes are closed to other users.
setup() { enter "$(plainly mktemp -d -p "$SHARED")"; }

teardown() { :; }

# on_old_glibc COMMAND...: runs it in a root that has $OLD_SYSTEM, $SHARED, and no program or library of this machine's.
# There the user is root, under the name olduser.
on_old_glibc() {
    local root
    root=$(mktemp -d -p "$BATS_TEST_TMPDIR")
    timeout 300 unshare --map-root-user --mount bash -ec 'root=$1 system=$2
        mount -t tmpfs -o mode=755 tmpfs "$root"
        mkdir -p "$root"/{bin,etc,tmp,usr,var/tmp}
        for folder in /dev /proc /sys "$system" "$SHARED"; do
            mkdir -p "$root$folder"
            mount --rbind "$folder" "$root$folder"
        done
        ln -s "$system"/*/sysroot/lib64 "$root/lib64"
        ln -s "$system"/*/sysroot/usr/bin "$root/usr/sbin"
        ln -s "$system/lib" "$root/usr/lib64"
        ln -s "$system/bin" "$root/usr/bin"
        ln -s /usr/bin/bash "$root/bin/bash"
        ln -s /usr/bin/bash "$root/bin/sh"
        echo "olduser:x:0:0::$HOME:/bin/bash" >"$root/etc/passwd"
        echo oldgroup:x:0: >"$root/etc/group"
        printf "%s: files\n" passwd group hosts >"$root/etc/nsswitch.conf"
        exec unshare --root="$root" --wd="$PWD" env -i HOME="$HOME" PATH=/usr/bin:/usr/sbin "${@:3}"' \
        bash "$root" "$OLD_SYSTEM" "$@"
}
