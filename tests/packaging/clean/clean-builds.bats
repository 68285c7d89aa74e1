#!/usr/bin/env bats
# What a build from a clean clone installs and packs.
# shellcheck disable=SC2016,SC2154

load clean
load ../../support/typing

@test "a first build prints a line for each part, and leaves the clone clean" {
    same "$(grep -vE "^(Compiling [a-z/]+|Linking build/[a-z]+/mocksched|$SHARED/dist/mocksched[-_][^ ]+)$" "$SHARED/make.out")" ""
    (($(wc -l <"$SHARED/make.out") < 40))
    prints "" plainly git -C "$SHARED/clone" status --porcelain
}

@test "an install from a clone needs no set-up" {
    prints "Submitted batch job 1" plainly "$SHARED/prefix/bin/sbatch" --wait --wrap 'echo ran'
    plainly "$SHARED/prefix/bin/mocksched" destroy
    prints ran cat slurm-1.out
    runs_jobs "$SHARED/prefix/bin" "${PLAIN_USER[@]}"
}

@test "the binary tarball runs jobs, and has the manual and the helpers for bats" {
    plainly tar -xf "$SHARED"/dist/*-linux-"$(uname -m)".tar.gz --strip-components=1
    runs_jobs "$PWD/bin" "${PLAIN_USER[@]}"
    prints "slurm 24.11.5" bin/sbatch --version
    has_whole_manual .
    cmp share/mocksched/helpers.bash "$ROOT/lib/bats/helpers.bash"
}

@test "dpkg installs and removes the package, which has only names of its own" {
    local dpkg=(env PATH="$SYSTEM_PATH:/usr/sbin:/sbin" dpkg --root="$PWD/root" --log=/dev/null --force-not-root)
    plainly mkdir -p root/var/lib/dpkg
    plainly "${dpkg[@]}" --force-depends --install "$SHARED"/dist/*.deb
    runs_jobs "$PWD/root/usr/bin" "${PLAIN_USER[@]}"
    same "$(files root/usr | grep -v mocksched)" ""
    has_whole_manual root/usr
    [[ $(dpkg-deb --field "$SHARED"/dist/*.deb Depends) =~ ^libc6\ \(\>=\ 2\.[0-9]+\)$ ]]
    plainly "${dpkg[@]}" --purge mocksched
    [[ ! -e root/usr ]]
}

@test "lintian has no error and no warning for the package" {
    prints "" plainly lintian --fail-on error,warning "$SHARED"/dist/*.deb
}

@test "the source tarball holds every tracked file" {
    plainly mkdir source
    plainly tar -xf "$(find "$SHARED/dist" -name "*.tar.gz" ! -name "*-linux-*")" -C source --strip-components=1
    same "$(files source)" "$(plainly git -C "$SHARED/clone" ls-files | sort)"
}

@test "bash-completion finds what was installed" {
    PATH=$SHARED/prefix/bin:$SYSTEM_PATH XDG_DATA_DIRS=$SHARED/prefix/share prints $'mocksched timeline |\nsbatch --parsable |' \
        after_typing 'source /usr/share/bash-completion/bash_completion' 'mocksched tim\t' 'sbatch --pars\t'
}
