#!/usr/bin/env bats
# Replays the fuzzer's seeds, and the inputs that once found a fault. See docs/limits.md.
load ../support/helpers

@test "every fuzz target has inputs, and survives them" {
    local replay=${BUILD:-$ROOT/build}/replay target
    same "$("$replay" | sort)" "$(ls "$ROOT/tests/fuzz/inputs")"
    for target in $("$replay"); do
        TMPDIR=$PWD timeout 60 "$replay" "$target" "$ROOT/tests/fuzz/inputs/$target"/* >/dev/null
    done
    same "$(ls)" ""
}
