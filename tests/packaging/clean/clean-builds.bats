#!/usr/bin/env bats
# Builds from scratch, as users do, and runs jobs once the sources are gone. CC and CFLAGS are passed on.
# As root, the building and the jobs are left to the user nobody.
# shellcheck disable=SC2016

load ../../support/helpers
load ../install

PLAIN_USER=()
((EUID != 0)) || PLAIN_USER=(setpriv --reuid=nobody --regid=nogroup --clear-groups)

plainly() { "${PLAIN_USER[@]}" env -u BUILD PATH="$SYSTEM_PATH" "$@"; }

# A folder of the plain user's. Those that bats makes are closed to other users.
own_folder() { plainly mktemp -d; }

# The clone is of the working tree, so that changes count before they are committed.
setup_file() {
    SHARED=$(own_folder)
    export SHARED HOME=$SHARED
    cd "$SHARED" || return
    plainly mkdir origin
    tar -c -C "$ROOT" --exclude=./.git --exclude=./build . | plainly tar -x -C origin
    plainly git -C origin init --quiet
    plainly git -C origin add --all
    plainly git -C origin -c user.name=test -c user.email=test@example.org commit --quiet --message=test
    plainly git clone --quiet "file://$SHARED/origin" clone
    plainly make --silent -C clone "-j$(nproc)" install dist PREFIX="$SHARED/prefix" DIST="$SHARED/dist"
    plainly git -C clone status --porcelain >changed
    plainly git -C clone ls-files | LC_ALL=C sort >tracked
    rm -rf origin clone
}

teardown_file() { rm -rf "$SHARED"; }

setup() {
    HOME=$(TMPDIR=$SHARED own_folder)
    export HOME LC_ALL=C
    cd "$HOME" || return
}

teardown() { :; }

@test "an install from a clone needs no set-up, and leaves the clone clean" {
    prints "" cat "$SHARED/changed"
    prints "Submitted batch job 1" plainly "$SHARED/prefix/bin/sbatch" --wait --wrap 'echo ran'
    plainly "$SHARED/prefix/bin/mocksched" destroy
    prints ran cat slurm-1.out
    runs_jobs "$SHARED/prefix/bin" "${PLAIN_USER[@]}"
}

@test "the binary tarball needs only libc" {
    plainly tar -xf "$SHARED"/dist/*-linux-*.tar.gz --strip-components=1
    same "$(objdump -p bin/mocksched | awk '$1 == "NEEDED" && $2 !~ /^(libc\.|libm\.|ld-linux)/')" ""
    runs_jobs "$PWD/bin" "${PLAIN_USER[@]}"
}

@test "dpkg installs and removes the package" {
    local dpkg=(env PATH="$SYSTEM_PATH:/usr/sbin:/sbin" dpkg --root="$PWD/root" --log=/dev/null --force-not-root)
    plainly mkdir -p root/var/lib/dpkg
    plainly "${dpkg[@]}" --force-depends --install "$SHARED"/dist/*.deb
    runs_jobs "$PWD/root/usr/bin" "${PLAIN_USER[@]}"
    plainly "${dpkg[@]}" --purge mocksched
    [[ ! -e root/usr ]]
}

@test "the source tarball is complete, and the action builds a cluster from it" {
    plainly mkdir source
    plainly tar -xf "$(find "$SHARED/dist" -name "*.tar.gz" ! -name "*-linux-*")" -C source --strip-components=1
    same "$(files source)" "$(<"$SHARED/tracked")"
    export GITHUB_ACTION_PATH=$PWD/source RUNNER_TEMP=$PWD GITHUB_PATH=$PWD/path GITHUB_ENV=$PWD/env
    plainly bash -ec "$(sed -n 's/^ *run: //p' source/action.yml)"
    rm -r source
    prints ran later_step "${PLAIN_USER[@]}" sh -ec 'srun echo ran; mocksched destroy >/dev/null'
}
