"""Random srun options, and the shell functions that run steps and show what each got."""

from random import Random

from slurm_options import count
from trial import sometimes

PRELUDE = r"""
cat >step <<'SCRIPT'
#!/bin/bash
# step [NAME=VALUE]... srun ARGS...: a line for each kind of thing that the step tells.
# A step that can never fit may wait for ever.
timeout $((SLURM_JOB_ID ? 3 : 15)) env "$@" >output 2>messages </dev/null
status=$?
{
  echo "exits $status"
  sort -u messages
  grep '^task ' output | sort -k2n | cut -d' ' -f2- | paste -sd'|'
  for kind in var step; do sed -n "s/^$kind //p" output | sort | paste -sd' '; done
} | grep . | while read -r line; do echo "$*: $line"; done
SCRIPT
chmod +x step

# alone ARGS...: a step for which srun makes a job.
alone() {
  ./step "$@"
  eventually '[[ -z $(squeue -h) ]]'
}

# allocate SCRIPT ARGS...: runs the script under salloc.
allocate() {
  echo "$1" >script
  timeout 30 salloc -Q "${@:2}" bash script 2>&1
  eventually '[[ -z $(squeue -h) ]]'
}

# batch SCRIPT ARGS...: the same as a batch job.
batch() {
  printf '#!/bin/bash\n%s\n' "$1" >script
  rm -f log
  submit -o log "${@:2}" script || return 0
  eventually '[[ -z $(squeue -h) ]]' || scancel "$job"
  cat log
}
"""

SHAPES = (
    "", "-n1", "-n2", "-n4", "-n8", "-n12", "-N1", "-N2", "-N3", "-N2 -n2", "-N2 -n4", "-N2 -n5", "-N3 -n6",
    "-N1 --ntasks-per-node=4", "-N2 --ntasks-per-node=2", "-N3 --ntasks-per-node=1",
    "-n4 --ntasks-per-node=2", "-c4", "-n2 -c2", "-n3 -c4", "-N2 -c3", "-N2 -n4 -c2",
    "-N2 --ntasks-per-node=2 -c4", "-N1 --exclusive", "-N2 --exclusive", "-N2 -n4 --exclusive",
    "-N2 -n2 -c2 --exclusive", "-n2 --tres-per-task=cpu=2",
)  # fmt: skip
GPU_SHAPES = (
    "--gres=gpu:1", "--gres=gpu:2 -n2", "--gres=gpu:v100:4 -n4 -c2", "--gres=gpu:2 -c4", "--gpus=1",
    "--gpus=2 -n2", "--gpus=4 -n2 -c2", "--gpus=v100:2 -n4", "--gpus-per-node=2", "--gpus-per-node=4 -n4",
    "--gpus-per-task=1 -n1", "--gpus-per-task=1 -n4", "--gpus-per-task=2 -n2 -c2",
    "--gpus-per-task=1 --gpus=2", "--gpus-per-task=1 -N1 --ntasks-per-node=2", "--gpus=2 --cpus-per-gpu=2",
    "--gpus=2 --cpus-per-gpu=2 -n2", "--gres=gpu:1 --cpus-per-gpu=4 -n1", "--gpus=2 --ntasks-per-gpu=2",
    "--gres=gpu:2 --exclusive", "-n2", "--gpus-per-socket=1 --sockets-per-node=1 -n1",
    "--tres-per-task=cpu=2,gres/gpu=1 -n2",
)  # fmt: skip
MEMORY = ("--mem=2G", "--mem=500", "--mem=0", "--mem-per-cpu=500", "--mem-per-cpu=1500")


def job_options(random: Random, with_gpus: bool) -> list[str]:
    """Shapes that any scheduler places alike: the steps are what is on trial."""
    if not with_gpus:
        return [random.choice(SHAPES), *sometimes(random, 0.35, *MEMORY)]
    shape = random.choice(GPU_SHAPES)
    return ["-p gpu", shape, *sometimes(random, 0.35, *MEMORY, *["--mem-per-gpu=1G"] * 2 * ("gpu" in shape))]


def step_shape(random: Random, most_nodes: int) -> list[str]:
    return [
        *count(random, 0.5, "--ntasks", 1, 1, 1, 2, 2, 3, 4, 8),
        *count(random, 0.3, "--nodes", 1, 1, *range(1, most_nodes + 1), "1-2"),
        *count(random, 0.25, "--cpus-per-task", 1, 1, 2, 2, 4),
        *count(random, 0.12, "--ntasks-per-node", 1, 2, 4),
        *sometimes(random, 0.15, "--mem=0", "--mem=500", "--mem=3G", "--mem-per-cpu=500", "--mem-per-cpu=2G"),
        *sometimes(random, 0.25, "--exact", "--exact", "--exclusive", "--overlap", "--whole", "--overcommit"),
    ]


def step_gpus(random: Random) -> list[str]:
    forms = ("--gres=gpu:", "--gres=gpu:v100:", "--gpus=", "--gpus=", "--gpus-per-node=", "--gpus-per-task=")
    return [
        *sometimes(random, 0.55, *(form + number for form in forms for number in "111224"), "--gres=none"),
        *count(random, 0.1, "--cpus-per-gpu", 1, 2, 4),
        *count(random, 0.06, "--mem-per-gpu", "500", "2G"),
        *count(random, 0.06, "--ntasks-per-gpu", 1, 2),
        *count(random, 0.08, "--gpu-bind", "none", "closest", "single:1", "per_task:1", "map_gpu:1,0"),
    ]
