name: mocksched
description: Put a Slurm or Grid Engine cluster on PATH for the steps that follow
branding:
  icon: server
  color: blue

inputs:
  site:
    description: A built-in site, such as setup-slurm-action or default-sge, or the path of a site file; otherwise the site "default"
    default: ''
  from:
    description: The path of a snapshot to start from, in place of a site
    default: ''
  mode:
    description: execute to run the jobs' scripts, or simulate to run nothing; otherwise the site decides
    default: ''
  speed:
    description: The clock's speed; 1 is real time, 0 frozen, and 60 a minute each second
    default: ''
  start:
    description: What the clock shows at first, as in 2030-01-01T09:00:00
    default: ''
  timing:
    description: real to add a real cluster's short delays, or instant to start jobs at once; otherwise the site decides
    default: ''
  settings:
    description: Overrides of the site's settings, one KEY=VALUE on each line
    default: ''
  faults:
    description: Faults to add, one on each line, such as "lost-reply --command sbatch --times 1"
    default: ''

runs:
  using: composite
  steps:
    - name: Build mocksched
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/lib/make/action" build
    - name: Make the cluster
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/lib/make/action" start
      env:
        INPUT_SITE: ${{ inputs.site }}
        INPUT_FROM: ${{ inputs.from }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_SPEED: ${{ inputs.speed }}
        INPUT_START: ${{ inputs.start }}
        INPUT_TIMING: ${{ inputs.timing }}
        INPUT_SETTINGS: ${{ inputs.settings }}
        INPUT_FAULTS: ${{ inputs.faults }}
