#!/usr/bin/env bats

load clean
load ../action

@test "the action's steps build mocksched from its source, and later steps run jobs once that is gone" {
    plainly mkdir source
    plainly tar -xf "$(find "$SHARED/dist" -name "*.tar.gz" ! -name "*-linux-*")" -C source --strip-components=1
    export GITHUB_ACTION_PATH=$PWD/source RUNNER_TEMP=$PWD GITHUB_PATH=$PWD/path GITHUB_ENV=$PWD/env
    INPUT_SITE=setup-slurm-action plainly bash -ec "$(sed -n 's/^ *run: //p' source/action.yml)"
    rm -r source
    [[ ! -e mocksched/bin/sudo ]]
    prints slurm later_step "${PLAIN_USER[@]}" sh -ec 'sudo srun printenv SLURM_JOB_USER; mocksched destroy >/dev/null'
}
