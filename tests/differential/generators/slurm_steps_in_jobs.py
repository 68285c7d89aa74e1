"""Steps inside a job: srun's options against the variables that the job, or its script, has set."""

from random import Random

from slurm_options import count
from slurm_steps import PRELUDE, job_options, step_gpus, step_shape
from trial import Generator, sometimes

TASK = r"""
cat >task <<'SCRIPT'
#!/bin/bash
echo "task $SLURM_PROCID $SLURMD_NODENAME/$SLURM_NODEID/$SLURM_LOCALID cpus=$SLURM_CPUS_ON_NODE" \
  "gpus=$CUDA_VISIBLE_DEVICES/$SLURM_STEP_GPUS/$SLURM_GPUS_ON_NODE" "$@"
((SLURM_LOCALID + SLURM_NODEID == 0)) || exit 0
for name in NTASKS NNODES TASKS_PER_NODE NTASKS_PER_NODE CPUS_PER_TASK TRES_PER_TASK TRES_BIND DISTRIBUTION \
  GPUS GPUS_PER_NODE CPUS_PER_GPU MEM_PER_NODE MEM_PER_CPU MEM_PER_GPU JOB_NUM_NODES STEP_NODELIST; do
  name=SLURM_$name
  [[ -z ${!name} ]] || echo "var ${name#SLURM_}=${!name}"
done
scontrol show step "$SLURM_JOB_ID.$SLURM_STEP_ID" | grep -oE '\b(CPUs|TRES|Dist|\w+PerTres|Tres\w+)=\S+' |
  sed 's/^/step /'
SCRIPT
chmod +x task
"""
VARIABLES = (
    "SLURM_CPUS_PER_TASK=1", "SLURM_CPUS_PER_TASK=2", "SLURM_TRES_PER_TASK=cpu=2", "SLURM_NTASKS=2",
    "SLURM_NTASKS_PER_NODE=1", "SLURM_MEM_PER_CPU=500", "SLURM_MEM_PER_NODE=500", "SLURM_EXACT=1",
    "-u SLURM_CPUS_PER_TASK", "-u SLURM_TRES_PER_TASK", "-u SLURM_NTASKS -u SLURM_NPROCS",
)  # fmt: skip
GPU_VARIABLES = (
    "SLURM_GPUS=1", "SLURM_GPUS_PER_NODE=1", "SLURM_GPUS_PER_TASK=1", "SLURM_CPUS_PER_GPU=1",
    "SLURM_GRES=gpu:1", "SLURM_STEP_GRES=gpu:1", "SLURM_MEM_PER_GPU=500", "SLURM_NTASKS_PER_GPU=1",
)  # fmt: skip


def placement(random: Random) -> list[str]:
    nodes = ("--nodelist=node01", "--nodelist=node02", "--nodelist=node01,node02", "--exclude=node01")
    return [
        *sometimes(random, 0.12, *nodes, "--relative=1"),
        *count(random, 0.12, "--distribution", "block", "cyclic", "plane=2", "block:cyclic", "pack"),
        *count(random, 0.04, "--tres-per-task", "cpu=1", "cpu=2"),
        *sometimes(random, 0.05, "--hint=nomultithread", "--threads-per-core=1", "--ntasks-per-core=1"),
    ]


def step(random: Random, with_gpus: bool) -> str:
    variables = sometimes(random, 0.2, *VARIABLES, *GPU_VARIABLES * with_gpus)
    options = step_shape(random, 1 if with_gpus else 3)
    options += step_gpus(random) if with_gpus else placement(random)
    return " ".join(["./step", *variables, "srun", *options, "./task"])


def trial(random: Random) -> str:
    with_gpus = random.random() < 0.5
    if random.random() < 0.1:
        return " ".join(["alone srun", *job_options(random, with_gpus), "./task"])
    script = "; ".join(step(random, with_gpus) for _ in range(3))
    return " ".join([random.choice(["allocate", "batch"]), f"'{script}'", *job_options(random, with_gpus)])


GENERATOR = Generator("slurm", trial, PRELUDE + TASK, cost=10)
