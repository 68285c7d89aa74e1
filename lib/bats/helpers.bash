# Helpers that give each bats test a mocksched cluster of its own. Start a .bats file with
#
#     load "$(mocksched bats)"
#
#     setup() { mocksched_setup; }
#     teardown() { mocksched_teardown; }
#
# Tests then call sbatch, qsub and the rest, and `mocksched jobs`, `calls`, `fault`, `advance` and `wait`.
# shellcheck shell=bash

# The one that these helpers were installed with. A copy of them that lies elsewhere takes PATH's.
_mocksched_executable=${BASH_SOURCE[0]%/share/mocksched/*}/bin/mocksched
[[ -f $_mocksched_executable ]] || _mocksched_executable=$(type -P mocksched) || _mocksched_executable=mocksched

# mocksched_setup [OPTIONS]: makes this test's cluster, and selects it as `mocksched env` does. It takes the options of
# `mocksched init`, and --fault 'KIND OPTIONS'. Called again, it replaces the cluster.
#
# Each cluster has a job 1, so tests would overwrite each other's slurm-1.out. A test that is still in the folder
# where bats started therefore moves to its own temporary one, unless --no-chdir is given.
mocksched_setup() {
    local options=() faults=() moves=yes said fault
    if [[ -z ${BATS_TEST_TMPDIR-} ]]; then
        echo "mocksched_setup belongs in setup() or in a test, and needs bats 1.4 or later" >&2
        return 1
    fi
    while (($#)); do
        case $1 in
        --no-chdir) moves=no ;;
        --fault=*) faults+=("${1#*=}") ;;
        --fault) faults+=("${2-}") && { (($# == 1)) || shift; } ;;
        *) options+=("$1") ;;
        esac
        shift
    done
    _mocksched_remove || return
    eval "${_mocksched_deselect-}"
    # Beside the test's folder, which so stays empty.
    _mocksched_home=$BATS_TEST_TMPDIR.mocksched
    said=$(_mocksched_call init ${options[@]+"${options[@]}"} 2>&1) || {
        printf '%s\n' "$said" >&2
        return 1
    }
    _mocksched_select || return
    for fault in ${faults[@]+"${faults[@]}"}; do
        # xargs splits at blanks and reads quotes, and expands nothing.
        xargs "$_mocksched_executable" fault add <<<"$fault" || return
    done
    [[ $moves == no || ! $PWD -ef ${BATS_CWD-$PWD} ]] || cd "$BATS_TEST_TMPDIR" || return
}

# mocksched_teardown: shows `mocksched report` if the test failed. It then kills the jobs and removes the cluster.
mocksched_teardown() {
    if [[ -e ${_mocksched_home-} && -z ${BATS_TEST_COMPLETED-}${BATS_TEST_SKIPPED-} ]]; then
        _mocksched_call report || true
    fi
    _mocksched_remove
}

_mocksched_call() { MOCKSCHED_HOME=$_mocksched_home "$_mocksched_executable" "$@"; }

# Notes how to take the site's variables back, which the next cluster may not have. PATH is the same for both.
_mocksched_select() {
    local script line name
    script=$(_mocksched_call env) || return
    _mocksched_deselect=
    while IFS= read -r line; do
        [[ $line =~ ^export\ ([A-Za-z_][A-Za-z_0-9]*)= ]] || continue
        name=${BASH_REMATCH[1]}
        [[ $name != PATH ]] || continue
        if [[ -n ${!name+set} ]]; then
            printf -v line '%s=%q;' "$name" "${!name}"
        else
            line="unset $name;"
        fi
        _mocksched_deselect+=$line
    done <<<"$script"
    eval "$script"
}

# The test may have destroyed it already.
_mocksched_remove() {
    [[ ! -e ${_mocksched_home-}/mocksched.tag ]] || _mocksched_call destroy --remove-storage
}
