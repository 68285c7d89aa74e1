"""Random requests put to `qsub -w v` and `-w p` beside running jobs: whether they fit, and why not."""

from random import Random

from trial import Generator, sometimes

PRELUDE = r"""
if [[ $target == reference && -x /usr/lib/gridengine/qsub ]]; then
  export SGE_ROOT=/var/lib/gridengine PATH=/usr/lib/gridengine:$PATH
fi
submit -cwd -q all.q -pe smp 3 -l h_vmem=4G -b y sleep 600 && await $job r
submit_as bob -cwd -q short.q -l h_vmem=10G -b y sleep 600 && await $job r
"""
RESOURCES = (
    ("h_vmem=1G", "h_vmem=5G", "h_vmem=13G", "h_vmem=25G", "h_vmem=50G", "h_vmem=100G"),
    ("h_rt=60", "h_rt=2:0:0", "h_rt=200:0:0", "s_rt=2:0:0"),
    ("gpu=0", "gpu=1", "gpu=2", "gpu=3"),
    ("arch=lx-*", "arch=sol", "h=login01", "q=short.q", "mem_free=1M"),
)


def trial(random: Random) -> str:
    resources = [name for choices in RESOURCES for name in sometimes(random, 0.35, *choices)]
    random.shuffle(resources)
    slots = random.choice(["1", "2", "3", "4", "6", "7", "9", "12", "2-4", "5-", "20"])
    words = [
        *(f"-l '{resource}'" for resource in resources),
        *sometimes(random, 0.6, f"-pe smp {slots}", f"-pe mpi {slots}"),
        *sometimes(random, 0.4, "-q all.q", "-q short.q", "-q gpu.q", "-q all.q,gpu.q", "-q short.q@login01"),
    ]
    return f't "qsub -w {random.choice("vp")} {" ".join(words)} -b y true"'


GENERATOR = Generator("sge", trial, PRELUDE)
