"""Heterogeneous jobs and steps: what later components inherit, where each task runs, and what is recorded."""

from random import Random

from slurm_options import count
from slurm_steps import PRELUDE
from trial import Generator, sometimes

# Each task tells of itself, since the components' variables differ.
TASK = r"""
cat >task <<'SCRIPT'
#!/bin/bash
echo "task $SLURM_PROCID $1 $SLURMD_NODENAME/$SLURM_NODEID/$SLURM_LOCALID cpus=$SLURM_CPUS_ON_NODE" \
  "gpus=$CUDA_VISIBLE_DEVICES job=+$((SLURM_JOB_ID - ${SLURM_JOB_ID_HET_GROUP_0-SLURM_JOB_ID}))"
((SLURM_LOCALID == 0)) || exit 0
names='NTASKS NNODES TASKS_PER_NODE GPUS MEM_PER_NODE JOB_NODELIST JOB_CPUS_PER_NODE STEP_NODELIST HET_SIZE'
# With several components, the real srun's threads race to set these.
[[ $1 == alone ]] && names+=' CPUS_PER_TASK JOB_NAME JOB_PARTITION'
for name in $names; do
  name=SLURM_$name
  [[ -z ${!name} ]] || echo "var $SLURM_PROCID:${name#SLURM_}=${!name}"
done
((SLURM_PROCID == 0)) || exit 0
squeue -h -O 'HetJobOffset:.2,Name:.12,Account:.8,TimeLimit:.8,Comment:.7,Nice:.2,tres-alloc:.60' |
  tr -s ' ' , | sed 's/^/step /'
SCRIPT
chmod +x task
"""
CPU_SHAPES = ("", "-n1", "-n2", "-N1", "-c2", "-n2 -c2", "-N1 --ntasks-per-node=2", "-N1 --exclusive")
WIDE_SHAPES = ("-N2", "-N2 -n3", "-N2 --ntasks-per-node=2")
GPU_SHAPES = ("--gpus=2", "--gres=gpu:1 -n2", "--gpus-per-node=2 -c2", "--gpus-per-task=1 -n2")
ORDINARY_JOBS = (
    "-N2 --ntasks-per-node=2", "-N3 --ntasks-per-node=4", "-N3 --exclusive", "-N2 -n4", "-N3 -c2",
)  # fmt: skip


def shapes(random: Random) -> list[list[str]]:
    """Components that can all run at once, on nodes of their own."""
    chosen = [random.choice(CPU_SHAPES), random.choice(CPU_SHAPES + WIDE_SHAPES)]
    if random.random() < 0.4:
        chosen[random.randint(1, 2) :] = ["-p gpu " + random.choice(GPU_SHAPES)]
    random.shuffle(chosen)
    return [[shape, *carried(random)] for shape in chosen]


def carried(random: Random) -> list[str]:
    return [
        *count(random, 0.2, "--time", 5, 9),
        *count(random, 0.15, "--job-name", "one", "two"),
        *count(random, 0.1, "--comment", "this", "that"),
        *count(random, 0.1, "--account", "physics", "budget"),
        *count(random, 0.05, "--nice", 5),
        *count(random, 0.03, "--licenses", "matlab"),
        *sometimes(random, 0.25, "--mem=500", "--mem=2G", "--mem-per-cpu=500"),
    ]


def step_options(random: Random, chance: float) -> list[str]:
    return [
        *count(random, chance, "--ntasks", 1, 1, 2, 3),
        *count(random, chance * 0.7, "--nodes", 1, 1, 1, 2),
        *count(random, 0.12, "--cpus-per-task", 1, 2),
        *sometimes(random, 0.1, "--exact", "--overlap", "--mem=100", "--job-name=own"),
    ]


def joined(components: list[list[str]]) -> str:
    return " : ".join(" ".join(words) for words in components)


def srun(components: list[list[str]]) -> str:
    is_alone = len(components) == 1 and "," not in "".join(components[0])
    names = ["alone"] if is_alone else "abc"
    return "srun " + joined([[*words, "./task", names[at]] for at, words in enumerate(components)])


def step_in_groups(random: Random, groups: int) -> str:
    components = [step_options(random, 0.2) for _ in range(random.choice([1, 1, 2, 2, groups]))]
    if random.random() < 0.6:
        order = random.sample(range(groups), groups)
        for words in components:
            words.append(f"--het-group={order.pop()}")
        if order and random.random() < 0.5:
            components[0][-1] += f",{order.pop()}"
    return srun(components)


def step_on_shared_nodes(random: Random) -> str:
    return srun([step_options(random, 0.7) for _ in range(random.choice([2, 2, 2, 3]))])


def trial(random: Random) -> str:
    kind, holder = random.random(), random.choice(["allocate", "batch"])
    if kind < 0.25:
        return "alone " + srun(shapes(random))
    if kind < 0.5:
        job = random.choice(ORDINARY_JOBS)
        steps = [step_on_shared_nodes(random) for _ in range(2)]
    else:
        components = shapes(random)
        job = joined(components)
        steps = [step_in_groups(random, len(components)) for _ in range(2)]
    return f"{holder} '{'; '.join(f'./step {step}' for step in steps)}' {job}"


GENERATOR = Generator("slurm", trial, PRELUDE + TASK, cost=10)
