#!/usr/bin/env bats
# The GitHub action's inputs, and what later steps get. clean/action.bats has it build mocksched too.
# shellcheck disable=SC2016

load ../support/helpers
load action

setup() {
    common_setup
    be_runner "$PWD"
}

teardown() {
    for cluster in "$RUNNER_TEMP"/cluster.*; do MOCKSCHED_HOME=$cluster mocksched destroy >/dev/null 2>&1 || true; done
}

options_of() { mocksched "$1" --help | sed -n 's/^ \{2,6\}\(-., \)\?--\([a-z-]*\).*/\2/p' | sort; }

@test "every cluster option is an input, which is handed on and documented" {
    inputs=$(sed -n '/^inputs:/,/^runs:/s/^  \([a-z-]*\):$/\1/p' "$ROOT/action.yml" | sort)
    wanted=$(comm -12 <(options_of init) <(options_of run) |
        sed '/^remove-storage$/d; /^fault$/d; s/^\(execute\|simulate\)$/mode/; s/^set$/settings/')
    same "$inputs" "$(sort -u <<<"$wanted"$'\nfaults')"
    for input in $inputs; do
        grep -qx " *INPUT_${input^^}: \${{ inputs.$input }}" "$ROOT/action.yml"
        grep -q "^| \`$input\` |" "$ROOT/docs/containers.md"
        run ! env "INPUT_${input^^}=nonsense" bash "$ROOT/lib/make/action" start
        [[ $output == *"mocksched: error: "*nonsense* ]]
    done
    [[ ! -e $GITHUB_PATH && ! -e $GITHUB_ENV ]]
}

@test "without inputs, later steps run jobs on the default site" {
    action_start
    prints node01 later_step srun hostname
}

@test "the action hands a cluster to later steps, and its inputs stay text" {
    site='$(touch hacked) "site".conf'
    mocksched sites jean-zay >"$site"
    INPUT_SITE=$site INPUT_MODE=simulate INPUT_SPEED=0 INPUT_START='2030-01-01 09:00' \
        INPUT_SETTINGS=$'MinJobAge=7\r\n\n# a remark\n  FirstJobId=500\n' action_start
    prints "127.0.0.1       jzxh364" later_step env RES_OPTIONS=attempts:0 getent hosts jzxh364
    later_step bash -ec 'module load gcc; sbatch --parsable -H --wrap true; squeue -h -o %V
        scontrol show config | grep -o "^MinJobAge *= 7" | tr -d " "; echo "${WORK%/*/*}"; mocksched destroy' >seen
    same "$(head -n 3 seen)" $'500\n2030-01-01T09:00:00\nMinJobAge=7'
    [[ $(sed -n 4p seen) == "$PWD"/cluster.* ]]
    prints "" later_step /bin/true

    INPUT_MODE='x; touch hacked' fails 2 "mocksched: error: the input 'mode' is execute or simulate, not 'x; touch hacked'" \
        action_start
    INPUT_SPEED='1 --force' fails 2 "mocksched: error: --speed takes a number from 0 to 1000000, not '1 --force'" action_start
    [[ ! -e hacked ]]
    same "$(wc -l <"$GITHUB_PATH")" 1
}

@test "each line of faults is one, quoted as for run --fault" {
    INPUT_FAULTS=$'error --command sinfo --times 1 --stderr "no $(touch hacked) *"\r\n\n  controller-down\n' action_start
    fails 1 'no $(touch hacked) *' later_step sinfo
    same "$(later_step mocksched fault list --json | jq -c '[.faults[].kind]')" '["error","controller-down"]'
    INPUT_FAULTS='error --stderr "open' fails 2 'mocksched: error: a quote is not closed in the fault: error --stderr "open' \
        action_start
    [[ ! -e hacked ]]
}

@test "the action starts from a snapshot" {
    simulate classroom
    sbatch -Q -J saved --wrap true
    mocksched snapshot 'a lesson'
    common_teardown
    INPUT_FROM='a lesson' action_start
    prints saved later_step squeue -h -o %j
}

@test "the sudo of a later step is the cluster's" {
    INPUT_SITE=setup-slurm-action action_start
    later_step sudo scontrol update NodeName=localhost State=DRAIN Reason=test
    prints "debug* drained" later_step sinfo -h -o '%P %T'
}
