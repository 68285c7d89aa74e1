"""Random sbatch options, and the shell functions that show what became of them."""

from random import Random

from trial import sometimes

FIELDS = (
    "Account|QOS|Partition|TimeLimit|TimeMin|NumNodes|NumCPUs|NumTasks|CPUs/Task|ReqTRES|NtasksPerN:B:S:C"
    "|MinCPUsNode|MinMemory[A-Za-z]*|Features|OverSubscribe|Licenses|TresPer[A-Za-z]*"
)

PRELUDE = f"""
# resolve ARGS...: the verdict, and the job as the controller resolved it.
resolve() {{
  submit -o /dev/null "$@" --wrap true || return 0
  scontrol -o show job "$job" | grep -oE ' ({FIELDS})=[^ ]*'
  scancel "$job"
}}

# verdict ARGS...: whether the job is taken, and whether --test-only finds it a start.
verdict() {{
  local id tested=fails submitted=refused
  sbatch --test-only "$@" --wrap true >/dev/null 2>&1 && tested=passes
  id=$(sbatch --parsable --begin=2095-01-01 "$@" --wrap true 2>/dev/null) && submitted=taken && scancel "$id"
  echo "$submitted, and --test-only $tested"
}}

# place ARGS...: starts a job and shows what it got. One that has to wait is taken back.
place() {{
  local report='echo "tasks=$SLURM_TASKS_PER_NODE cpus=$SLURM_JOB_CPUS_PER_NODE" >part; mv part layout'
  rm -f layout
  submit -o /dev/null "$@" --wrap "$report; exec sleep 300" || return 0
  for _ in {{1..75}}; do
    [[ -e layout || $target == mock && $(squeue -h -j "$job" -o %T) == PENDING ]] && break
    sleep 0.02
  done
  [[ $(squeue -h -j "$job" -o %T) == RUNNING ]] || {{ scancel "$job"; echo "$* waits"; return; }}
  eventually '[[ -e layout ]]'
  echo "$* got $(squeue -h -j "$job" -O NodeList:30,tres-alloc:) $(<layout)"
}}

# settled PATTERN FORMAT: the queue as real Slurm settles on it. Its backfill pass wipes some reasons until
# the next main pass, so a look counts only if no line matches PATTERN, and if it is the same after `settle`.
settled() {{
  local pattern=$1 format=$2 shown before=unseen
  for _ in {{1..9}}; do
    eventually 'shown=$(squeue -h -S i -o "$format") && ! grep -q "$pattern" <<<"$shown"'
    [[ $shown != "$before" ]] || break
    before=$shown
    settle
  done
  echo "$shown"
}}

clear_queue() {{
  scancel -u alice
  eventually '[[ -z $(squeue -h) ]]'
}}
"""


def count(random: Random, chance: float, option: str, *values: int | str) -> list[str]:
    return sometimes(random, chance, *(f"{option}={value}" for value in values))


def geometry(random: Random) -> list[str]:
    return [
        *count(random, 0.4, "--nodes", 1, 1, 1, 2, 2, 3, 4, "1-2", "1-3", "2-3"),
        *count(random, 0.45, "--ntasks", 1, 2, 2, 3, 4, 4, 5, 6, 8, 9, 12, 17, 25),
        *count(random, 0.3, "--cpus-per-task", 1, 2, 2, 3, 4, 5, 8, 9),
        *count(random, 0.2, "--ntasks-per-node", 1, 2, 2, 3, 4, 8, 9),
        *count(random, 0.05, "--mincpus", 2, 3, 6, 9),
        *count(random, 0.04, "--ntasks-per-core", 1, 2),
        *count(random, 0.03, "--ntasks-per-socket", 1, 2, 4),
        *count(random, 0.03, "--threads-per-core", 1, 2),
        *sometimes(random, 0.05, "--hint=nomultithread"),
        *sometimes(random, 0.14, "--exclusive", "--exclusive", "--exclusive", "--overcommit", "--contiguous"),
    ]


def memory(random: Random) -> list[str]:
    per_node = (f"--mem={size}" for size in ("0", "500", "4G", "9G", "16000", "20G", "40G"))
    per_cpu = (f"--mem-per-cpu={size}" for size in ("100", "2000", "3G", "8000", "17G"))
    return sometimes(random, 0.35, *per_node, *per_cpu)


def gpus(random: Random) -> list[str]:
    common = ("--gres=gpu:", "--gpus=")
    forms = (*common, *common, "--gres=gpu:v100:", "--gpus-per-node=", "--gpus-per-task=")
    return [
        random.choice(forms) + random.choice("1112223445"),
        *count(random, 0.15, "--cpus-per-gpu", 1, 2, 3),
        *count(random, 0.1, "--mem-per-gpu", "1G", "10G"),
        *count(random, 0.05, "--ntasks-per-gpu", 1, 2),
    ]


def gpu_counts(random: Random, most: int) -> list[str]:
    in_all = f"--gpus={random.randint(1, most)}"
    per_node = f"--gpus-per-node={random.randint(1, 4)}"
    per_task = f"--gpus-per-task={random.choice('11123')}"
    if random.random() < 0.08:
        return [f"--gpus-per-socket={random.randint(1, 2)}", f"--sockets-per-node={random.randint(1, 2)}"]
    if random.random() < 0.1:
        return random.sample((in_all, per_node, per_task), 2)
    return [random.choice((in_all, in_all, per_node, per_task))]


def gpu_mix(random: Random, nodes: int) -> list[str]:
    """GPU options among all that bounds tasks, for a partition of that many nodes with four GPUs each."""
    words = gpu_counts(random, 4 * nodes)
    is_by_parts = any("task" in word or "socket" in word for word in words)
    widths = (*(f"--cpus-per-task={n}" for n in "1122334"), *(f"--cpus-per-gpu={n}" for n in "1234"))
    per_gpu = [] if is_by_parts else count(random, 0.2, "--ntasks-per-gpu", 1, 2, 3)
    sizes = ("--mem-per-cpu=5G", "--mem-per-cpu=9G", "--mem-per-gpu=10G", "--mem=0")
    return [
        *words,
        *count(random, 0.35, "--nodes", 1, nodes, nodes, "1-2"),
        *count(random, 0.8 if is_by_parts else 0.55, "--ntasks", 1, 2, 2, 3, 4, 4, 5, 6, 8, 9, 12, 16),
        *sometimes(random, 0.55, *widths),
        *(per_gpu or count(random, 0.2, "--ntasks-per-node", 1, 2, 3, 4, 8)),
        *count(random, 0.35, "--ntasks-per-socket", 1, 2, 3, 4),
        *count(random, 0.25, "--ntasks-per-core", 1, 2, 2, 3),
        *sometimes(random, 0.3, "--overcommit"),
        *count(random, 0.1, "--mincpus", 2, 4, 8),
        *sometimes(random, 0.07, "--exclusive"),
        *sometimes(random, 0.1, "--threads-per-core=1", "--hint=nomultithread"),
        *sometimes(random, 0.15, *sizes),
    ]


def node_choice(random: Random) -> list[str]:
    features = ("intel", "ib", "v100", "'ib|v100'", "intel,ib", "'[ib|v100]'", "'intel*2'", "amd")
    lists = ("node01", "node02", "node03", "'node0[1-2]'", "node01,node03", "gpu01")
    return [
        *count(random, 0.1, "--nodelist", *lists),
        *count(random, 0.08, "--exclude", "node01", "node02", "'node0[2-3]'", "gpu01"),
        *count(random, 0.1, "--constraint", *features),
    ]


def policy(random: Random) -> list[str]:
    qos = ("normal", "short", "short", "strict", "strict", "gpu", "project", "restricted")
    return [
        *count(random, 0.4, "--time", 5, 10, 30, 31, 120, "20:00:00", "3-0", 0),
        *count(random, 0.04, "--time-min", 5, 20, 45),
        *count(random, 0.3, "--qos", *qos),
        *count(random, 0.1, "--account", "physics", "small", "budget", "chem"),
        *count(random, 0.04, "--licenses", "matlab", "matlab:2", "matlab:3"),
    ]
