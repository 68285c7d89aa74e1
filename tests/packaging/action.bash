# Stands in for GitHub's runner.

# be_runner FOLDER: as after the action's first step, which would have built mocksched there.
be_runner() {
    export RUNNER_TEMP=$1 GITHUB_PATH=$1/github.path GITHUB_ENV=$1/github.env
    mkdir "$1/mocksched" && ln -s "${BUILD:-$ROOT/build}/bin" "$1/mocksched/bin"
}

# The action's second step, whose inputs are the variables INPUT_*.
action_start() { bash "$ROOT/lib/make/action" start; }

# later_step COMMAND...: runs it as GitHub runs a step, with what GITHUB_ENV and GITHUB_PATH have gathered.
later_step() {
    local variables=() line value
    while IFS= read -r line && IFS= read -r value; do
        local name=${line%%<<*} end=${line#*<<}
        while IFS= read -r line && [[ $line != "$end" ]]; do value+=$'\n'$line; done
        variables+=("$name=$value")
    done <"$GITHUB_ENV"
    env -i HOME="$HOME" TZ=UTC PATH="$(tac "$GITHUB_PATH" | tr '\n' :)/usr/bin:/bin" "${variables[@]}" "$@"
}
