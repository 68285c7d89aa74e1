#!/usr/bin/env bats
# The manual as a whole. tests/run runs the examples of single pages.

load ../support/helpers

BUILD=${BUILD:-$ROOT/build}

@test "docs/options.md is up to date (run 'make docs')" {
    same "$(sed '1,/^<!-- Generated /d' "$ROOT/docs/options.md")" "$("$BUILD/describe" options)"
}

@test "every relative link leads to a file and a heading" {
    prints "" "$ROOT/tests/support/check_links.py" "$ROOT"/*.md "$ROOT"/docs/*.md
}

@test "the check of links finds a missing file and a missing heading" {
    printf '%s\n' '# Key=Value, again' '[a](#keyvalue-again) [b](gone.md)' '[c](page.md#gone)' >page.md
    run -1 "$ROOT/tests/support/check_links.py" page.md
    same "$output" "page.md:2: no such file: gone.md
page.md:3: no such heading: page.md#gone"
}
