#!/usr/bin/env bats
# Installing and packaging what is already built. tests/packaging/clean has the builds from scratch.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154

load ../support/helpers
load install

BUILD=${BUILD:-$ROOT/build}

# make_built ARGUMENT...: make, which may rebuild nothing while other tests use the build.
make_built() {
    make --silent --no-print-directory -C "$ROOT" -f lib/make/build.mk BUILD="$BUILD" -o "$BUILD/bin/mocksched" \
        -o "$BUILD/man/mocksched.1" "$@"
}

# real_scheduler FILE: stands for another program's file.
real_scheduler() {
    mkdir -p "${1%/*}"
    printf '#!/bin/sh\necho real\n' >"$1"
    chmod +x "$1"
}

@test "every command has a manual page, and groff finds no fault in them" {
    for file in "$ROOT"/bin/*/*.c; do
        name=$(basename "$file" .c)
        [[ $name == runner || -s $BUILD/man/mocksched-$name.1 ]]
    done
    prints "" groff -man -ww -Tutf8 -z "$BUILD"/man/*.1
    run -0 groff -man -Tascii -P-cbou -rLL=200n "$BUILD/man/mocksched-sbatch.1"
    [[ $output == *"standing in for Slurm"*"-t, --time="*"Environment: SBATCH_TIMELIMIT"* ]]
}

@test "install works under any prefix, can be repeated, and uninstall takes only its own files" {
    prefix="$PWD/it's a \"prefix\""
    real_scheduler "$prefix/bin/other"
    for _ in first again; do PATH=$SYSTEM_PATH make_built install PREFIX="$prefix"; done
    prints "slurm 24.11.5" "$prefix/bin/sbatch" --version
    cmp "$prefix/share/man/man1/qsub.1" "$BUILD/man/mocksched-qsub.1"
    prints "complete -o default -F _mocksched qsub" \
        bash -c 'source "$0/share/bash-completion/completions/qsub"; complete -p' "$prefix"
    cmp "$prefix/share/mocksched/helpers.bash" "$ROOT/lib/bats/helpers.bash"
    has_whole_manual "$prefix"
    runs_jobs "$prefix/bin"
    make_built uninstall PREFIX="$prefix"
    prints bin/other files "$prefix"
}

@test "DESTDIR stages an install that can be moved, and a tilde means the home folder" {
    make_built install DESTDIR="$PWD/stage" PREFIX=/opt/mock
    mv stage/opt/mock moved
    prints "" find stage -type f
    prints "" find moved -xtype l
    # shellcheck disable=SC2088
    make_built install-alone 'PREFIX=~/.local'
    [[ -x $HOME/.local/bin/mocksched ]]
}

@test "install neither replaces nor hides a real scheduler" {
    for file in bin/sbatch bin/qstat share/man/man1/qsub.1.gz share/bash-completion/completions/squeue; do
        real_scheduler "usr/$file"
        run -2 make_built install PREFIX="$PWD/usr"
        same "${lines[0]}" "Nothing was installed: $PWD/usr/$file is not mocksched's."
        make_built uninstall PREFIX="$PWD/usr"
        prints "$file" files usr
        rm -r usr
    done
    real_scheduler usr/bin/sbatch
    PATH=$PWD/local/bin:$PWD/usr/bin:$PATH run -2 make_built install PREFIX="$PWD/local"
    same "${lines[0]}" "Nothing was installed: $PWD/local/bin comes first on PATH, and would hide $PWD/usr/bin/sbatch."
    [[ ! -e local ]]
    PATH=$PWD/usr/bin:$PATH run -0 make_built install PREFIX="$PWD/local"
    same "${lines[0]}" "Warning: $PWD/usr/bin/sbatch is on PATH, and is not mocksched's. 'make install-alone' keeps the two apart."
}

@test "installed alone, it has only names of its own, and the real sbatch is hidden only inside run" {
    make_built install DESTDIR="$PWD" PREFIX=/usr
    rm usr/bin/sbatch
    real_scheduler usr/bin/sbatch
    make_built install-alone PREFIX="$PWD/usr"
    same "$(files usr | grep -v mocksched)" bin/sbatch
    prints real usr/bin/sbatch
    runs_jobs "$PWD/usr/bin"
    prints "complete -o default -F _mocksched mocksched" \
        bash -c 'source usr/share/bash-completion/completions/mocksched; complete -p'
}

@test "a cluster outlives an upgrade and a move, and its commands never fall through to a real scheduler" {
    real_scheduler usr/bin/sbatch
    make_built install-alone PREFIX="$PWD/old"
    old/bin/mocksched init
    selected=$(old/bin/mocksched env)
    in_cluster() { PATH=$PWD/usr/bin:$SYSTEM_PATH sh -c "$selected"'
        "$@"' sh "$@"; }
    prints 1 in_cluster sbatch --parsable --hold -o first.txt --wrap 'srun echo ran'
    make_built install-alone PREFIX="$PWD/old"
    prints PENDING in_cluster squeue -h -o %T

    mv old new
    run -127 in_cluster sbatch --wrap true
    same "$output" 'sbatch: error: the mocksched that made this cluster has been moved or removed; run `eval "$(mocksched env)"` with another copy'
    same "$(new/bin/mocksched env)" "$selected"
    in_cluster scontrol release 1
    in_cluster mocksched wait
    prints ran cat first.txt
    new/bin/mocksched destroy
    [[ ! -e $MOCKSCHED_HOME ]]
}

@test "make takes its goals in turn, each on several cores unless -j says how many" {
    cp "$ROOT/Makefile" .
    mkdir -p lib/make
    printf '%s\n' 'first second:' $'\t@echo $@ $(filter -j%,$(MAKEFLAGS))' >lib/make/build.mk
    prints $'second -j3\nfirst -j3' make -j3 second first
    prints "first -j1" make -j1 first
    mkdir fake
    printf '#!/bin/sh\necho 5\n' >fake/nproc && chmod +x fake/nproc
    PATH=$PWD/fake:$PATH prints "first -j5" make first
}

@test "make prints a line for each part, the commands with V=1, and errors always" {
    objects=("$PWD"/obj/lib/base/{buf,map}.o)
    build() { make --no-print-directory -C "$ROOT" BUILD="$PWD" CFLAGS=-O0 V= "$@"; }
    prints "Compiling lib/base" build "${objects[0]}"
    run -0 build V=1 "${objects[1]}"
    [[ $output == *" -c -o ${objects[1]} lib/base/map.c" ]]
    run -2 build CPPFLAGS=-Dpool_create=1 "$PWD/obj/lib/base/pool.o"
    [[ $output == *" error: "* ]]
}
