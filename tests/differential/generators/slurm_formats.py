"""Random formats, sort keys and filters for squeue, sinfo and sacct, over one fixed set of jobs and nodes."""

import shlex
from random import Random

from trial import Generator, sometimes

PRELUDE = """
submit -J failed -n 2 --comment=note --wrap 'srun false; exit 3'; ids=$job; await_record $job
occupy -J a-long-job-name -N 2 --ntasks-per-node=2 --mem=1536M -t 1-12 -L matlab -C ib -o out.%j; ids+=,$job
occupy -J gpus -p gpu -q gpu --gres=gpu:2 -c 3; ids+=,$job
enqueue --hold -J wide -N 1-2 --exclusive --time-min=5 -t 20 --nice=5 -x node03 -p batch,debug; ids+=,$job
enqueue_as bob --hold -J bobs -A chem -p private -t 7 --wckey=key; ids+=,$job
enqueue --hold -J sweep -a 1-5,9%2 --mem-per-cpu=2G; ids+=,$job
enqueue --hold -J dropped -n 1; ids+=,$job; scancel $job; await_recorded_as $job CANCELLED
as slurm scontrol update NodeName=node03 State=DRAIN 'Reason=bad fan'
"""

# Left out: what describes the host, and ids, times and paths, which cannot be masked once they are cut.
SQUEUE_LETTERS = "abcdfghjklmnopqrtuvwxyzBCDEHIJKNOPQRTWXY?"
SQUEUE_NAMES = """
    Account admin_comment AllocNodes ArrayTaskId BatchFlag BatchHost BoardsPerNode BurstBuffer Cluster
    Command Comment Contiguous Cores CoreSpec cpus-per-task cpus-per-tres DelayBoot Dependency DerivedEC
    ExcNodes exit_code Feature GroupName HetJobId HetJobOffset Licenses MaxCPUs MaxNodes mem-per-tres
    MCSLabel MinCPUs MinMemory MinTime MinTmpDisk Name Network Nice NodeList NTPerCore NTPerNode NTPerSocket
    NumCPUs NumNodes NumTasks Origin OverSubscribe Partition PreemptTime Prefer Priority PriorityLong
    Profile QOS Reason ReasonList Reboot ReqNodes ReqSwitch Requeue Reservation ResizeTime RestartCnt
    SchedNodes SCT Sockets State StateCompact StdErr StdIn Threads TimeLimit tres-alloc tres-bind
    tres-per-job tres-per-node tres-per-task UserName Wait4Switch WCKey Nosuch
""".split()
SINFO_LETTERS = "abcdfghilmnoprstuvwzABCDEFGILMNPRSTVXYZ?"
SINFO_NAMES = """
    AllocMem AllocNodes Available Cluster Comment Cores CPUs CPUsState DefaultTime Disk Extra Features
    features_act Gres GresUsed Groups MaxCPUsPerNode Memory NodeAddr NodeAI NodeAIOT NodeHost NodeList Nodes
    OverSubscribe Partition PartitionName PreemptMode PriorityJobFactor PriorityTier Reason Reservation Root
    Size Sockets SocketCoreThread StateCompact StateComplete StateLong Threads Time User Version Weight
    Nosuch
""".split()
SACCT_NAMES = """
    Account AdminComment AllocCPUS AllocNodes AllocTRES BlockID Cluster Comment Constraints Container
    DerivedExitCode ExitCode Extra FailedNode Group JobName Layout Licenses McsLabel NCPUS NNodes NodeList
    NTasks Partition Priority QOS QOSREQ Reason ReqCPUFreq ReqCPUS ReqMem ReqNodes ReqTRES Reservation
    ReservationId Restarts StdErr StdIn Suspended SystemComment Timelimit TimelimitRaw User WCKey WCKeyID
""".split()


def width(random: Random) -> str:
    side = random.choice(["", "."])
    return side + random.choice(["", "0", str(random.randint(1, 6)), str(random.randint(1, 16))])


def some_case(random: Random, name: str) -> str:
    return random.choice([name, name.lower(), name.upper()])


def layout(random: Random, letters: str, names: list[str]) -> list[str]:
    count = random.randint(1, 4)
    if random.random() < 0.5:
        suffixes = ["", " ", "|", ", "]
        cells = (f"%{width(random)}{random.choice(letters)}{random.choice(suffixes)}" for _ in range(count))
        return ["-o", random.choice(["", "", "x="]) + "".join(cells)]
    sizes = (random.choice(["", f":{width(random)}", f":{width(random)}|"]) for _ in range(count))
    return ["-O", ",".join(some_case(random, random.choice(names)) + size for size in sizes)]


def sort_keys(random: Random, letters: str) -> str:
    count = random.randint(1, 2)
    return ",".join(random.choice(["", "+", "-"]) + random.choice(letters) for _ in range(count))


def squeue(random: Random) -> str:
    words = [
        "squeue",
        *layout(random, SQUEUE_LETTERS, SQUEUE_NAMES),
        f"--sort={sort_keys(random, 'dgijlmptuCDPQT')},i",
        *sometimes(random, 0.5, "-tall", "-tPD", "-tr,f", "-tca"),
        *sometimes(
            random, 0.3, "-ubob", "--me", "-pbatch", "-pdebug,gpu", "-Achem", "-qgpu", "-wnode02", "-Lmatlab"
        ),
        *sometimes(random, 0.3, "-h", "-r", "-P", "--noconvert"),
    ]
    return shlex.join(words) + " -j $ids"


def sinfo(random: Random) -> str:
    """Slurm gathers partitions in threads, so its order is fixed only where the sort keys decide it."""
    words = [
        "sinfo",
        *sometimes(random, 0.3, "-pgpu", "-pbatch,private", "-nnode[02-03]", "-tidle", "-tmix", "-tdrain"),
        *sometimes(random, 0.4, "-h", "-e", "-N", "-s", "-R", "-l"),
    ]
    if random.random() < 0.2 and "-R" not in words:
        return shlex.join([*words, f"--sort={sort_keys(random, 'acdfglmprstwzADENPRT')},P,N"])
    return shlex.join([*words, *layout(random, SINFO_LETTERS, SINFO_NAMES)]) + " | sort"


def sacct(random: Random) -> str:
    def column() -> str:
        size = random.choice(["", f"%{random.randint(0, 24)}", f"%-{random.randint(1, 24)}"])
        return some_case(random, random.choice(SACCT_NAMES)) + size

    words = [
        "sacct",
        "--format=" + ",".join(column() for _ in range(random.randint(1, 4))),
        *sometimes(random, 0.4, "-p", "-P"),
        *sometimes(
            random, 0.4, "-n", "-X", "--delimiter=;;", "--units=G", "--units=K", "--noconvert", "--array"
        ),
        *sometimes(random, 0.2, "-ubob", "-rgpu", "-Achem", "-Nnode02", "-sF", "-sCA,PD", "--name=wide"),
    ]
    return shlex.join(words) + " -j $ids"


def trial(random: Random) -> str:
    return "t " + shlex.quote(random.choice([squeue, sinfo, sacct])(random))


GENERATOR = Generator("slurm", trial, PRELUDE)
