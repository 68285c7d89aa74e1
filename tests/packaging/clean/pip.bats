#!/usr/bin/env bats
# Installs with pip, with no package index and with build isolation, into environments that are never activated.
# shellcheck disable=SC2016,SC2154

load clean

# new_venv: it sees the system's pytest, xdist and pip, which saves installing them.
new_venv() { plainly python3 -m venv --system-site-packages --without-pip venv; }

pip() { plainly venv/bin/python -m pip --isolated --quiet --no-cache-dir "$@"; }

# passes_tests [PYTEST OPTIONS]
passes_tests() {
    plainly cp "$SHARED/clone/tests/mocksched/pytest/passing.py" test_passing.py
    plainly venv/bin/python -m pytest -q --strict-markers --basetemp=tmp "$@" test_passing.py
}

@test "pip installs from a git URL: the command, the plugin, and no sbatch" {
    new_venv
    local before
    before=$(files venv/bin)
    pip install --no-index "git+file://$SHARED/clone"
    same "$(files venv/bin | grep -vxF "$before")" mocksched
    prints $'\x7fELF' head -c 4 venv/bin/mocksched
    prints "mocksched $(venv/bin/python -Bc 'from importlib.metadata import version; print(version("mocksched"))')" \
        venv/bin/mocksched --version
    runs_jobs "$PWD/venv/bin" "${PLAIN_USER[@]}"
    passes_tests
}

@test "the wheel works under xdist and with bats, and uninstalling leaves nothing" {
    new_venv
    local before
    before=$(files venv)
    pip install --no-index "$SHARED"/dist/mocksched-*-py3-none-manylinux_2_28_"$(uname -m)".whl
    passes_tests -n 2

    echo 'def test_fails(mocksched): assert __import__("os").system("sbatch -W --wrap \"echo last words; false\"") == 0' |
        plainly tee test_fails.py >/dev/null
    run -1 plainly venv/bin/python -m pytest -n 2 --basetemp=tmp test_fails.py
    [[ $output == *$'/test_fails0/slurm-1.out, ends with:\n  last words\n'* ]]

    printf '%s\n' 'load "$(venv/bin/mocksched bats)"' 'teardown() { mocksched_teardown; }' \
        '@test "runs" { mocksched_setup; [ "$(srun hostname)" = node01 ]; }' >suite.bats
    prints $'1..1\nok 1 runs' plainly env -i HOME="$HOME" PATH="$SYSTEM_PATH" bats --tap suite.bats

    pip uninstall --yes mocksched
    same "$(files venv)" "$before"
    prints "" find venv -name '*mocksched*'
}

@test "a conftest may name the plugin, and the command line may turn it off" {
    new_venv
    pip install --no-index "$SHARED"/dist/*.whl
    echo 'def test_it(mocksched): assert mocksched.jobs() == []' >test_it.py
    run -1 plainly venv/bin/python -m pytest -p no:mocksched --basetemp=tmp
    [[ $output == *"fixture 'mocksched' not found"* ]]
    echo 'pytest_plugins = ["mocksched.pytest_plugin"]' >conftest.py
    plainly venv/bin/python -m pytest -W error --basetemp=tmp
}

@test "an editable install is refused" {
    new_venv
    run -1 pip install --no-index -e "$SHARED/clone"
    [[ $output == *"cannot be installed as editable. Install it without -e."* ]]
}

@test "an install into a target folder finds its own executable" {
    new_venv
    pip install --no-index --target packages "$SHARED"/dist/*.whl
    prints "[]" plainly env PYTHONPATH=packages python3 -c $'from mocksched import Cluster\nwith Cluster() as it: print(it.jobs())'
}

@test "pip wheel in a built checkout gives the same wheel as make, and leaves the checkout clean" {
    new_venv
    plainly cp -a "$SHARED/clone" clone
    pip wheel --no-index --wheel-dir wheels ./clone
    cmp wheels/*.whl "$SHARED"/dist/*.whl
    prints "" plainly git -C clone status --porcelain
}

@test "the source distribution is the source tarball with its metadata" {
    (cd "$SHARED/clone" && plainly env PYTHONPATH=lib/python python3 -Bc \
        'import build_backend, os; build_backend.build_sdist(os.environ["HOME"])')
    local sdist=(mocksched-*.tar.gz)
    same "$(tar -tf "${sdist[0]}")" "$(tar -tf "$SHARED/dist/${sdist[0]}")"$'\n'"${sdist[0]%.tar.gz}/PKG-INFO"
}

@test "a build that lacks make or a compiler says what to install" {
    new_venv
    plainly git clone --quiet "$SHARED/clone" clone
    run -1 plainly env PATH=/nowhere venv/bin/python -m pip --isolated install --no-index ./clone
    [[ $output == *"install the packages make and gcc"* ]]
    CC=no-compiler run -1 pip install --no-index ./clone
    [[ $output == *"mocksched cannot be built without a C compiler"*"libsqlite3-dev"* ]]
}
