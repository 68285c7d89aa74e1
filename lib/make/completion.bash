# Bash completion for mocksched and its scheduler commands. The words come from mocksched itself.
# shellcheck shell=bash

_mocksched() {
    local program=mocksched typed=${2-${COMP_WORDS[COMP_CWORD]-}} line=() answer index word
    [[ ${1-} != */mocksched || ! -x $1 ]] || program=$1
    [[ $typed != [=:] ]] || typed=''
    # Bash splits --site=NAME and afterok:1 into three words each, and replaces only the last.
    for ((index = 0; index <= COMP_CWORD; index++)); do
        word=${COMP_WORDS[index]-}
        ((index < COMP_CWORD)) || [[ $word == [=:] ]] || word=$typed
        if ((index > 0)) && [[ $word == [=:] || ${COMP_WORDS[index - 1]} == [=:] ]]; then
            line[-1]+=$word
        else
            line+=("$word")
        fi
    done
    mapfile -t answer < <(command "$program" completion -- "${line[@]}" 2>/dev/null)
    COMPREPLY=("${answer[@]:1}")
    COMPREPLY=("${COMPREPLY[@]#"${line[-1]%"$typed"}"}")
    case ${answer[0]-} in
    words) compopt +o default 2>/dev/null ;;
    programs) [[ $typed == */* ]] || mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -c -- "$typed") ;;
    esac
    [[ ${COMPREPLY[0]-} != *[=:] ]] || compopt -o nospace 2>/dev/null
    return 0
}

# A command that is a real scheduler's keeps its own completion.
_mocksched_register() {
    local name path
    for name; do
        path=$(type -P "$name")
        [[ $name != mocksched && -n $path && ! $path -ef ${path%/*}/mocksched ]] || complete -o default -F _mocksched "$name"
    done
}

# As an installed file, it serves only the name that it was loaded under.
complete -o default -F _mocksched "${BASH_SOURCE[0]##*/}"
