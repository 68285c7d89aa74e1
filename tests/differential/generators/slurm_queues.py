"""Jobs of two users that are submitted plainly behind running ones, on a cluster that may have drained or
reserved nodes: which of them run, and why the others wait."""

from random import Random

from slurm_options import PRELUDE, count
from trial import Generator, sometimes

FUNCTIONS = """
# backfilled: waits until real Slurm's backfill scheduler has seen the queue, unless nothing waits for it.
backfilled() {
  [[ $target == reference ]] || return 0
  local passes='sdiag | awk "/Total cycles/ { count = \\$3 } END { print count }"' before
  before=$(eval "$passes")
  eventually "[[ -z \\$(squeue -h -j $job -t PD -o %r | grep -E '^(None|Priority|Nodes|Req|Lic)') ]] ||
    ((\\$($passes) > $before)) && [[ \\$(squeue -h -j $job -t PD -o %r) != None ]]"
}

# join NAME USER ARGS...: submits a long job. Real Slurm orders the jobs that come between two passes.
join() {
  enqueue_as "$2" -o /dev/null -J "$1" "${@:3}" 2>/dev/null || { echo "$1: refused" && return; }
  last=$job
  backfilled
}

drain() { as slurm scontrol update NodeName="$1" State=DRAIN Reason=trial; }
reserve() { as slurm scontrol create reservation ReservationName=kept Duration=120 "$@" >/dev/null; }

restore() {
  as slurm scancel -u alice
  as slurm scancel -u bob
  eventually '[[ -z $(squeue -h) ]]'
  as slurm scontrol delete ReservationName=kept
  local drained=$(sinfo -h -t drain -o %N)
  [[ -z $drained ]] || as slurm scontrol update NodeName="$drained" State=RESUME
  eventually '[[ $(sinfo -ah -o %T | sort -u) == idle ]]'
  last=
} 2>/dev/null
"""

NODES = ("node01", "node02", "node03")


def size(random: Random, partition: str) -> list[str]:
    if partition == "gpu":
        return [f"--gres=gpu:{random.choice('112234')}", *count(random, 0.3, "--ntasks", 2, 4, 8)]
    narrow = ("--ntasks=1", "--ntasks=4", "--ntasks=4", "--ntasks=8", "--exclusive", "--mem=12G")
    wide = ("--nodes=2", "--nodes=3", "--ntasks=12", "--ntasks=16", "--nodes=2 --exclusive", "--ntasks=24")
    is_wide = "batch" in partition and random.random() < 0.5
    members = {"debug": NODES[:2], "private": NODES[2:]}.get(partition, NODES)
    named = count(random, 0.15, "--nodelist", *members)
    return [random.choice(wide if is_wide else narrow), *named]


def job(random: Random, number: int, is_reserved: bool) -> str:
    user = random.choice(("alice", "bob"))
    partition = random.choice(("batch",) * 6 + ("debug", "debug", "gpu", "gpu", "debug,batch", "private"))
    accounts = ("small", "budget") if user == "alice" else ("chem",)
    if partition == "private":
        user, owner = "bob", ["--account=chem"]
    else:
        qos = ("gpu", "project") if partition == "gpu" else ("short",)
        owner = count(random, 0.3, "--qos", *qos) or count(random, 0.2, "--account", *accounts)
    after = ("afterany", "afterok", "after")
    words = [
        f"--partition={partition}",
        *owner,
        *size(random, partition),
        *count(random, 0.9 if "--qos=short" in owner else 0.6, "--time", 5, 15, 15, 25, 25, 90),
        *count(random, 0.15, "--licenses", "matlab", "matlab:2"),
        *count(random, 0.1, "--array", "1-3%1", "1-4%2", "1-2"),
        *sometimes(random, 0.08, *(f"${{last:+--dependency={kind}:$last}}" for kind in after)),
        *sometimes(random, 0.4 * (is_reserved and user == "alice"), "--reservation=kept"),
    ]
    return " ".join([f"join job{number} {user}", *words])


def trial(random: Random) -> str:
    starts = ("now", "now", "now+20minutes")
    kept = f"reserve Users=alice Nodes={random.choice(NODES)} StartTime={random.choice(starts)}"
    reservation = sometimes(random, 0.25, kept)
    steps = [job(random, number, bool(reservation)) for number in range(8)]
    for drain in sometimes(random, 0.3, *(f"drain {node}" for node in (*NODES, "gpu01"))):
        steps.insert(random.choice((0, 0, 3, 8)), drain)
    return "; ".join([*reservation, *steps, "settled 'PENDING None' '%j %K: %T %r' | sort", "restore"])


GENERATOR = Generator("slurm", trial, PRELUDE + FUNCTIONS, cost=100)
