#!/usr/bin/env bats
# Building where the libraries are not as Debian has them.
# shellcheck disable=SC2016,SC2154

load clean

# Not plainly, since conda's libraries lie among the files of whoever runs the tests.
setup() {
    unset BUILD CONDA_PREFIX
    enter "$(mktemp -d -p "$SHARED")"
}

copy_clone() { cp -a --no-preserve=ownership "$SHARED/clone/." .; }

# hiding PATH... -- COMMAND...: runs it where those files and folders are empty.
hiding() {
    unshare --map-root-user --mount bash -ec 'while [[ $1 != -- ]]; do
            if [[ -d $1 ]]; then mount -t tmpfs tmpfs "$1"; else mount --bind /dev/null "$1"; fi
            shift
        done
        exec "${@:2}"' bash "$@"
}

library() { realpath "$(cc -print-file-name="$1")"; }

needed() { objdump -p "$1" | awk '$1 == "NEEDED" && $2 !~ /^(lib(c|m|dl|pthread|rt)\.|ld-)/ { print $2 }' | xargs; }

@test "without static libraries it links shared ones, and the packages say so" {
    copy_clone
    rm build/{bin,deb}/mocksched
    run -0 --separate-stderr hiding "$(library libsqlite3.a)" "$(library liblua5.4.a)" "$(library libuuid.a)" -- \
        make --silent all dist-binary dist-deb
    same "$(needed build/bin/mocksched)" "libsqlite3.so.0 liblua5.4.so.0 libuuid.so.1"
    [[ $stderr == "Warning: the packages will run only on systems like this one, since mocksched needs: "*libsqlite3.so.0* ]]
    prints "linux_$(uname -m)" cat build/portable/platform
    [[ $(echo build/dist/*.tar.gz) == build/dist/mocksched-*-linux-$(uname -m)-local.tar.gz ]]
    [[ $(dpkg-deb --field build/dist/*.deb Depends) == "libc6 (>= "*"), libsqlite3-0, liblua5.4-0, libuuid1" ]]
    runs_jobs "$PWD/build/bin"
}

@test "it finds Lua as RHEL has it, with no version in its names" {
    mkdir include lib
    cp -L /usr/include/lua5.4/*.h include
    ln -s "$(library liblua5.4.so)" lib/liblua.so
    run -0 hiding /usr/include/lua5.4 "$(library liblua5.4.a)" -- \
        sh "$ROOT/lib/make/find-libraries" libraries cc -isystem include -Llib
    [[ $output == *" -Wl,-Bdynamic -llua -Wl,-Bstatic "* ]]
}

@test "it takes from a conda environment what the system lacks" {
    copy_clone
    rm -r build/bin/mocksched build/obj/lib/slurm/lua
    CONDA_PREFIX=$OLD_SYSTEM hiding /usr/include/lua5.4 -- make --silent
    [[ $(ldd build/bin/mocksched) == *"$OLD_SYSTEM/lib/liblua."* ]]
    runs_jobs "$PWD/build/bin"
}

@test "a missing library is named, with what to install" {
    run -2 hiding /usr/include/sqlite3.h -- make --silent -C "$SHARED/clone" BUILD="$BATS_TEST_TMPDIR/build"
    same "${lines[0]}" "mocksched cannot be built without SQLite 3.34 or later. To get all that it needs:"
}

@test "the label of a package follows from the versions that its executable needs" {
    prints "manylinux_2_28_$(uname -m)" cat "$SHARED/clone/build/portable/platform"
    run -0 --separate-stderr sh "$ROOT/lib/make/portable/platform" 2.28 "$SHARED/prefix/bin/mocksched"
    same "$output" "linux_$(uname -m)"
    [[ $stderr == *" GLIBC_2.34"* ]]
}
