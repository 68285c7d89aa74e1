# Bash completion for mocksched. The build puts the table _mocksched_words before these lines.
# shellcheck shell=bash disable=SC2154

_mocksched() {
    local command=${1##*/} current=$2 previous=$3 words='' index
    # Bash splits --site=NAME into three words.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $current != = ]] || current=''
    COMPREPLY=()
    for ((index = 1; index < COMP_CWORD; index++)); do
        [[ ${COMP_WORDS[index]} != -- ]] || return 0
    done
    [[ $command != mocksched ]] || ((COMP_CWORD == 1)) || command+=" ${COMP_WORDS[1]}"

    if [[ $command == mocksched && $current == -* ]]; then
        words='--help --version'
    elif [[ $command == mocksched || $command == 'mocksched help' ]]; then
        words=${_mocksched_words[commands]}
    elif [[ $current == -* ]]; then
        words=${_mocksched_words[$command]-}
    elif [[ $previous == --site || $command == 'mocksched sites' ]]; then
        words=${_mocksched_words[sites]}
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

# Only for the name that this file was loaded under, so that a real sbatch keeps its own completion.
complete -o default -F _mocksched "${BASH_SOURCE[0]##*/}"
