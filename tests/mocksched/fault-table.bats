#!/usr/bin/env bats
# The table of faults in docs/testing.md says what the command does.
# shellcheck disable=SC2016,SC2154

load ../support/helpers

options_in() { grep -oE -- '--[a-z]+' | sort | xargs; }

# rows HEADING: those of the first table under it.
rows() { sed -n "/^### $1/,\$p" "$ROOT/docs/testing.md" | sed -n '/^| `/,/^$/ { /^$/q; p; }'; }

@test "the table has every kind, with just the selectors and options that it takes and needs" {
    local common kind selectors options site kinds=()
    common=$(rows "How often" | cut -d '|' -f 2)
    for site in default default-sge; do MOCKSCHED_HOME=$PWD/$site use_site "$site"; done
    while IFS='|' read -r _ kind selectors options _; do
        kind=${kind//[\` ]/} site=default
        kinds+=("$kind")
        [[ $kind != error-state ]] || site=default-sge
        MOCKSCHED_HOME=$PWD/$site run -2 mocksched fault add "$kind" extra
        same "$kind $(options_in <<<"$selectors $options $common")" "$kind $(options_in <<<"${output#*takes:}")"
        MOCKSCHED_HOME=$PWD/$site run mocksched fault add "$kind"
        same "$kind $status" "$kind $([[ $options == *'('* ]] && echo 2 || echo 0)"
    done < <(rows "The kinds")
    same "$(printf '%s\n' "${kinds[@]}" | sort)" "$(mocksched fault --help | sed -n '/The kinds:/,$ s/^  \([a-z][a-z-]*\) .*/\1/p' | sort)"
}
