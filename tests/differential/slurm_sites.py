"""Random amendments to the standard Slurm site, and jobs that meet them."""

from random import Random

from slurm_options import count, geometry, gpus, memory, node_choice
from trial import SiteFiles, sometimes

SCHEDULING = "SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=2"
GPU_NODE = "NodeName=gpu01 Port=17004 RealMemory=32000 Features=intel,v100"
DEVICES = "NodeName=gpu01 Name=gpu Type={} File=/dev/gpu[{}] Flags=nvidia_gpu_env"

NO_ACCOUNTING = (
    "AccountingStorageType=accounting_storage/none",
    "AccountingStorageEnforce=",
    "AccountingStorageTRES=",
    "AccountingStoreFlags=",
)

# What a node's line says of its GRES, the further GresTypes, and gres.conf.
GRES_LAYOUTS = (
    ("gpu:v100:4", "", [DEVICES.format("v100", "0-3")]),
    ("gpu:v100:2,gpu:A100:2", "", [DEVICES.format("v100", "0-1"), DEVICES.format("A100", "2-3")]),
    (
        "gpu:v100:4,tmp:100G,vram:no_consume:32G",
        ",tmp,vram",
        [
            DEVICES.format("v100", "0-3"),
            "NodeName=gpu01 Name=tmp Count=100G Flags=CountOnly",
            "NodeName=gpu01 Name=vram Count=32G Flags=CountOnly",
        ],
    ),
    ("gpu:v100:4,shard:8", ",shard", [DEVICES.format("v100", "0-3"), "NodeName=gpu01 Name=shard Count=8"]),
)

LUA_RULES = (
    "if job.time_limit == slurm.NO_VAL then job.time_limit = 20 end",
    "if not job.partition and job.time_limit <= parts.debug.max_time then job.partition = 'debug' end",
    "if job.num_tasks ~= slurm.NO_VAL and job.num_tasks > 8 then job.shared = 0 end",
    "if not job.min_mem_per_node and not job.min_mem_per_cpu then job.min_mem_per_cpu = 700 end",
    "if job.min_nodes ~= slurm.NO_VAL and job.min_nodes > 2 then"
    " slurm.log_user('%d nodes are too many', job.min_nodes) return slurm.ESLURM_INVALID_NODE_COUNT end",
    "if job.partition == 'gpu' and not job.tres_per_node then slurm.log_user('use --gres') end",
    "if job.cpus_per_task ~= slurm.NO_VAL16 and job.cpus_per_task > 4 then return slurm.ERROR end",
    "if not job.qos and job.partition == 'debug' then job.qos = 'short' end",
)


def selection(random: Random) -> str:
    unit = random.choice(("CPU", "Core", "Core", "Socket"))
    words = [
        f"CR_{unit}{random.choice(('', '_Memory', '_Memory', '_Memory'))}",
        *sometimes(random, 0.25 * (unit != "CPU"), "CR_ONE_TASK_PER_CORE"),
        *sometimes(random, 0.25, "CR_LLN", "CR_Pack_Nodes"),
    ]
    return f"SelectTypeParameters={','.join(words)}"


def partition(random: Random, name: str, fixed: str) -> str:
    words = [
        *count(random, 0.3, "OverSubscribe", "YES", "YES:2", "FORCE:1", "FORCE:2", "EXCLUSIVE"),
        *count(random, 0.1, "ExclusiveUser", "YES"),
        *count(random, 0.1, "LLN", "YES"),
        *count(random, 0.1, "MaxCPUsPerNode", 4, 6),
        *count(random, 0.15, "DefMemPerCPU", 500, 2000),
        *sometimes(random, 0.15, "AllowAccounts=physics", "AllowAccounts=root", "DenyAccounts=small"),
        *sometimes(random, 0.1, "AllowQos=normal,short", "DenyQos=short"),
    ]
    return " ".join([f"PartitionName={name}", fixed, *words])


def preemption(random: Random) -> list[str]:
    mode = random.choice(("CANCEL", "REQUEUE"))
    return ["PreemptType=preempt/partition_prio", f"PreemptMode={mode}"] if random.random() < 0.25 else []


def job_submit(random: Random) -> str:
    rules = "\n".join(f"  {rule}" for rule in random.sample(LUA_RULES, 3))
    return (
        f"function slurm_job_submit(job, parts, uid)\n{rules}\n  return slurm.SUCCESS\nend\n"
        "function slurm_job_modify(change, job, parts, uid) return slurm.SUCCESS end\n"
    )


def site(random: Random) -> SiteFiles:
    gres, types, devices = random.choice(GRES_LAYOUTS)
    selected = selection(random)
    cores = (1,) if "CR_Socket" in selected else (1, 2)  # Slurm does not start if no socket is left whole
    set_aside = [*count(random, 0.25, "CoreSpecCount", *cores), *count(random, 0.25, "MemSpecLimit", 4000)]
    enforced = ("associations", "associations,limits", "associations,qos", "")
    plugins = [*sometimes(random, 0.3, "lua"), *sometimes(random, 0.1, "require_timelimit", "all_partitions")]
    tier = f"PriorityTier={random.choice('15')}"
    lines = [
        selected,
        f"NodeName=DEFAULT Sockets=2 CoresPerSocket=4 ThreadsPerCore={random.choice('112')}",
        " ".join([GPU_NODE, f"Gres={gres}", *set_aside]),
        f"GresTypes=gpu{types}",
        partition(random, "batch", "Nodes=node[01-03] Default=YES DefaultTime=60 MaxTime=2-0"),
        partition(random, "debug", f"Nodes=node[01-02] DefaultTime=10 MaxTime=30 MaxNodes=1 {tier}"),
        partition(random, "gpu", "Nodes=gpu01 DefaultTime=10 MaxTime=20:00:00"),
        f"PartitionName=maint Nodes=node03 State={random.choice(('DOWN', 'DRAIN', 'DRAIN Alternate=debug'))}",
        *count(random, 0.5, "EnforcePartLimits", "YES", "ANY", "ALL"),
        *count(random, 0.2, "MaxMemPerCPU", 2000, 4000),
        *count(random, 0.15, "MaxTasksPerNode", 4, 8),
        *sometimes(random, 0.3, f"{SCHEDULING},max_array_tasks=3"),
        *count(random, 0.25, "AccountingStorageEnforce", *enforced),
        *(NO_ACCOUNTING if random.random() < 0.15 else ()),
        *preemption(random),
        *([f"JobSubmitPlugins={','.join(plugins)}"] if plugins else []),
    ]
    files = {"extra.conf": "\n".join(lines) + "\n", "gres.conf": "\n".join(devices) + "\n"}
    return {**files, "job_submit.lua": job_submit(random)} if "lua" in plugins else files


def job_options(random: Random) -> list[str]:
    further = "gpu:A100:1 gpu:a100:1 tmp:60G tmp:101G vram:30G vram:33G shard:3 shard:9".split()
    if random.random() < 0.25:
        where = ["--partition=gpu", *(count(random, 0.4, "--gres", *further) or gpus(random))]
    else:
        lists = ("debug", "debug", "debug", "debug,batch", "maint")
        where = [*count(random, 0.35, "--partition", *lists), *node_choice(random)]
    shape = geometry(random)
    shared = [] if "--exclusive" in shape else sometimes(random, 0.2, "--oversubscribe", "--exclusive=user")
    return [*where, *shape, *memory(random), *shared]
