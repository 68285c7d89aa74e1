#!/usr/bin/env bats
# mocksched status, and finding mocksched again once the cluster has gone. docs/reports.md has the usual output.
# shellcheck disable=SC2016

load ../support/helpers

@test "with no cluster, status says so and makes none" {
    fails 1 "mocksched: error: there is no cluster at $HOME/.local/state/mocksched/slurm; \`mocksched init\` makes one" \
        env -u MOCKSCHED_HOME mocksched status
    fails 1 "mocksched: error: there is no cluster at $MOCKSCHED_HOME; \`mocksched init\` makes one" mocksched status --json
    prints "" ls -A "$HOME"
    [[ ! -e $MOCKSCHED_HOME ]]
}

@test "status counts every task, a requeued job once, and each node once" {
    simulate classroom
    sbatch -N 1 --exclusive --wrap true
    sbatch --array 1-5%1 --wrap true
    sbatch --hold --wrap true
    scancel 4
    scontrol requeuehold 1
    as slurm scontrol update nodename=node[2,4] state=drain reason=test
    mocksched fault add slow --delay 1s
    prints "Folder:    $MOCKSCHED_HOME
Site:      classroom
Scheduler: Slurm
Clock:     2030-01-01T00:00:00, frozen
Mode:      simulate (no script is run)
Timing:    instant
User:      slurm (an administrator)
Jobs:      7 (5 pending, 1 running, 1 cancelled)
Nodes:     4 (1 busy, 2 idle, 1 unavailable)
Faults:    1 (\`mocksched fault list\` shows them)" as slurm mocksched status
    same "$(mocksched status --json | jq -c 'del(.folder)')" '{"site":"classroom","snapshot":null,"scheduler":"slurm","time":1893456000,"speed":0,"mode":"simulate","timing":"instant","user":"alice","administrator":false,"jobs":{"total":7,"pending":5,"running":1,"suspended":0,"completing":0,"completed":0,"failed":0,"cancelled":1,"timeout":0,"node_fail":0,"preempted":0,"out_of_memory":0,"deadline":0},"nodes":{"total":4,"busy":1,"idle":2,"unavailable":1},"faults":1,"other_folder":null}'
}

@test "status of a Grid Engine cluster whose clock runs" {
    use_site default-sge --speed 2.5 --timing real
    same "$(mocksched status | sed -n '3,6s/[0-9T:-]\{19\}/TIME/;3,6p')" "Scheduler: Grid Engine
Clock:     TIME, running at speed 2.5
Mode:      execute (scripts really run)
Timing:    real"
}

@test "status names the snapshot of a restored cluster" {
    use_site classroom
    mocksched snapshot $'a\tlesson'
    mocksched init --force --from $'a\tlesson'
    same "$(mocksched status | sed -n '2,3p;6p')" 'Site:      classroom
Snapshot:  a\x09lesson
Mode:      simulate (no script is run)'
    same "$(mocksched status --json | jq .snapshot)" '"a\tlesson"'
}

@test "a shell finds mocksched after its cluster has been destroyed or replaced" {
    local steps='mocksched init >/dev/null; eval "$(mocksched env)"; eval "$1"
        mocksched init --force --site default-sge >/dev/null; mocksched destroy; mocksched --version'
    prints "$(mocksched --version)" bash -euc "$steps" bash :
    prints "$(mocksched --version)" bash -euc "$steps" bash 'PATH=/nowhere:$PATH'
    prints "$(mocksched --version)" bash +h -euc "$steps" bash :
    prints "$(mocksched --version)" sh -euc "$steps" sh :
    # As from an unpacked archive, which is on no PATH.
    prints "$(mocksched --version)" env PATH=/nowhere "$BASH" -euc '"$0" init >/dev/null; eval "$("$0" env)"
        mocksched destroy; mocksched --version' "$(command -v mocksched)"
}
