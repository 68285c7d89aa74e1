# Helpers that give each bats test a mocksched cluster of its own. Start a .bats file with
#
#     load "$(mocksched bats)"
#
#     setup() { mocksched_setup; }
#     teardown() { mocksched_teardown; }
#
# Tests then call sbatch, qsub and the rest, and the helpers below.
# shellcheck shell=bash

# The one that these helpers were installed with. A copy of them that lies elsewhere takes PATH's.
_mocksched_executable=${BASH_SOURCE[0]%/share/mocksched/*}/bin/mocksched
[[ -f $_mocksched_executable ]] || _mocksched_executable=$(type -P mocksched) || _mocksched_executable=mocksched

# mocksched_setup [OPTIONS]: makes this test's cluster, and selects it as `mocksched env` does. It takes the options of
# `mocksched init`, and --fault 'KIND OPTIONS'. Called again, it replaces the cluster.
#
# Each cluster has a job 1, so tests would overwrite each other's slurm-1.out. A test that is still in the folder
# where bats started therefore moves to its own temporary one, unless --no-chdir is given. On Grid Engine it
# also gets a HOME of its own, unless --keep-home is given.
mocksched_setup() {
    local options=() faults=() moves=yes keeps_home=no said fault
    if [[ -z ${BATS_TEST_TMPDIR-} ]]; then
        echo "mocksched_setup belongs in setup() or in a test, and needs bats 1.4 or later" >&2
        return 1
    fi
    while (($#)); do
        case $1 in
        --no-chdir) moves=no ;;
        --keep-home) keeps_home=yes ;;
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
    [[ $keeps_home == yes || ! ${SGE_ROOT-}/.. -ef $_mocksched_home ]] || _mocksched_make_home || return
    for fault in ${faults[@]+"${faults[@]}"}; do
        mocksched_fault "$fault" || return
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

# Each runs the mocksched command of its name on this test's cluster. `sbatch --parsable` may follow an id with ";CLUSTER".
mocksched_jobs() { _mocksched_call jobs "${@%%;*}"; }
mocksched_calls() { _mocksched_call calls "$@"; }
mocksched_fault() { _mocksched_call fault add "$@"; }
mocksched_advance() { _mocksched_call advance "$@"; }
mocksched_wait() { _mocksched_call wait "${@%%;*}"; }

_mocksched_call() {
    if [[ -z ${_mocksched_home-} ]]; then
        echo "this test has no mocksched cluster: call mocksched_setup first" >&2
        return 1
    fi
    MOCKSCHED_HOME=$_mocksched_home "$_mocksched_executable" "$@"
}

# Without -cwd a Grid Engine job appends to ~/NAME.oID. The new home has links to the settings and the software in the
# old. Other files may be old jobs' output, and .sge_* are for a real cluster. A home that the test made is kept.
_mocksched_make_home() {
    local home
    [[ ${HOME-}/ != "$BATS_TEST_TMPDIR"/* ]] || return 0
    home=$(mktemp -d "$BATS_TEST_TMPDIR.home.XXXXXX") || return
    # A container's user may have no home, and a link in it may lead somewhere closed.
    find -H "${HOME-}" -mindepth 1 -maxdepth 1 \( -name '.*' -o -xtype d \) ! -name '.sge_*' \
        -exec ln -s -t "$home" {} + 2>/dev/null || true
    _mocksched_remember HOME
    export HOME=$home
}

# _mocksched_remember NAME: notes how to give the variable its present value again.
_mocksched_remember() {
    local line="unset $1;"
    [[ -z ${!1+set} ]] || printf -v line '%s=%q;' "$1" "${!1}"
    _mocksched_deselect+=$line
}

# Notes how to take the site's variables back, which the next cluster may not have. PATH is the same for both.
_mocksched_select() {
    local script line
    script=$(_mocksched_call env) || return
    _mocksched_deselect=
    while IFS= read -r line; do
        [[ $line =~ ^export\ ([A-Za-z_][A-Za-z_0-9]*)= ]] || continue
        [[ ${BASH_REMATCH[1]} == PATH ]] || _mocksched_remember "${BASH_REMATCH[1]}"
    done <<<"$script"
    eval "$script"
}

# The test may have destroyed it already.
_mocksched_remove() {
    [[ ! -e ${_mocksched_home-}/mocksched.tag ]] || _mocksched_call destroy --remove-storage
}
