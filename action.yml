name: mocksched
description: Put a Slurm or Grid Engine cluster on PATH for the steps that follow
branding:
  icon: server
  color: blue

inputs:
  site:
    description: A built-in site, such as default-sge, or the path of a site file
    default: default
  mode:
    description: execute to run the jobs' scripts, or simulate to run nothing; otherwise the site decides
    default: ''
  speed:
    description: Of the clock; 1 is real time, 0 frozen, and above 1 only when simulating
    default: ''
  start:
    description: What the clock shows at first, as in 2030-01-01T09:00:00
    default: ''
  settings:
    description: Overrides of the site's settings, one KEY=VALUE on each line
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
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_SPEED: ${{ inputs.speed }}
        INPUT_START: ${{ inputs.start }}
        INPUT_SETTINGS: ${{ inputs.settings }}
