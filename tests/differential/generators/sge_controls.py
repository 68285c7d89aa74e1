"""Random runs of qhold, qrls, qalter, qdel and qmod on waiting jobs: the answers, and what qstat shows."""

from random import Random

from trial import Generator, sometimes

PRELUDE = r"""
if [[ $target == reference && -x /usr/lib/gridengine/qsub ]]; then
  export SGE_ROOT=/var/lib/gridengine PATH=/usr/lib/gridengine:$PATH
fi
begin() {
  submit -a 209501010000 -N one "$@" -b y true && one=$job
  submit -a 209501010000 -N many -t 1-7 -b y true && many=$job
}
finish() {
  qstat | cut -c1-7,16-
  qstat -j $one,$many 2>&1 | grep -Ev '^(sge_o_|scheduling|   )'
  qdel -u alice >/dev/null
}
"""
TARGETS = (
    *("$one", "$many") * 3,
    *("one", "many", "'*n*'", "$one,$many", "$many $one", "999", "$one 999", "all", "-u alice", "-u bob"),
    *("$many.2", "$many.3-5", "$many.1-7:3", "$many.6-9", "$many.9", "$one.1", "$one.2", "many.2"),
)
CHANGES = (
    *("-N new", "-p -5", "-p 5", "-q short.q", "-q nope", "-l h_rt=60", "-l h_vmem=2G", "-soft -l mf=1G"),
    *("-pe smp 2", "-pe mpi 2-4", "-P physics", "-P nope", "-A acc", "-o out", "-e err", "-j y", "-m be"),
    *("-M a@b", "-r y", "-notify", "-cwd", "-wd /tmp", "-v A=1", "-tc 2", "-S /bin/sh", "-a 209601010000"),
    *("-hold_jid 999", "-hold_jid $one", "-ac k=v", "-js 3", "-h u", "-h U", "-R y"),
)


def command(random: Random) -> str:
    changes = " ".join(random.sample(CHANGES, random.randint(1, 2)))
    verb = random.choice(
        ["qhold", "qhold", "qrls", "qrls", "qdel", "qhold -h s", "qrls -h os", *[f"qalter {changes}"] * 4]
    )
    user = sometimes(random, 0.15, "as bob", "as sgeadmin")
    return " ".join([*user, verb, random.choice(TARGETS)])


def trial(random: Random) -> str:
    start = ["begin", *sometimes(random, 0.6, "-h", "-l h_rt=10 -q all.q", "-pe smp 2 -v B=2 -m a")]
    steps = ['t "{}"'.format(command(random).replace("$", r"\$")) for _ in range(random.randint(1, 4))]
    return "; ".join([" ".join(start), *steps, "finish"])


GENERATOR = Generator("sge", trial, PRELUDE, cost=4)
