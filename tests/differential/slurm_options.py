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
