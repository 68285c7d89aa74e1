"""Random qsub command lines, directives and request files: the verdict, the message and `qstat -j`."""

import shlex
from random import Random

from trial import Generator

ANSWERS = ("y|n|yes|no|Y|NO", "maybe|1|ye|")
PATHS = (
    "out|logs/|/tmp/$JOB_ID.$TASK_ID|~/x|a b|:a:b|login01:p|login01:p,q|q,login01:p|,x",
    "|a,b|:|nohost:p|login01:",
)
QUEUES = (
    "all.q|short.q|gpu.q|all.q,short.q|*.q|all.q@login01|*@login01|s*|!all.q|all.q,all.q",
    "long.q||x*|all.q@nohost|NONE|ALL.Q|all.q,nope|@login01",
)
CONTEXT = ("a=1|b|a=2,c=x y|c=|b=1,b=2", "|=x")

# For each option, the values that it takes and those that it may not, with | between them.
VALUES = {
    "a": (
        "209501011200|209512312359.59|6901010000|202001010000|209502310000",
        "|soon|209513010000|2095010124000|1.2",
    ),
    "A": ("grant|1st|a.b|a-b,c|", "a b|a:b|a/b|none|a@b|é"),
    "ac": CONTEXT,
    "b": ("n|y|no", "maybe"),
    "binding": (
        "linear|linear:2|linear:slots|linear:1:0,0|striding:2:2|striding:2:1:0,0|explicit:0,0:0,1",
        "x|linear:0|linear:x|striding:2|explicit|explicit:0,0:0,0",
    ),
    "c": ("n", "s|x|q|00:10:00|"),
    "dc": ("a|b|a,c", ""),
    "e": PATHS,
    "hold_jid": ("first|first,other|fir*|999|nothing|NONE|*|tasks|9,8", "|1.2"),
    "i": PATHS,
    "j": ANSWERS,
    "js": ("0|5|100|1.5|2K", "-1|x|"),
    "m": ("b|e|a|s|n|bea|ae|bn|eb", "x|b,e||B"),
    "M": ("a@b|c@d|c@b|a@d|a@b,c@d|a|c|a,c|a@b,a@b|a@b,c", ""),
    "N": ("job|a.b|x-1_(y)|.hid|a,b|a%b|-x|a[1]", "1st|a b|a/b|a:b|a@b|a*|all||é|a b:c|a?"),
    "o": PATHS,
    "p": ("0|-1|-1023|-010", "1|1024|-1024|x|1.5|"),
    "P": ("physics|", "chemistry|NONE|a:b|Physics"),
    "pty": ANSWERS,
    "q": QUEUES,
    "r": ANSWERS,
    "R": ANSWERS,
    "S": ("/bin/sh|/bin/bash|sh|login01:/bin/sh|/bin/sh,login01:/bin/bash", "|a,b|nohost:sh"),
    "sc": CONTEXT,
    "shell": ANSWERS,
    "t": (
        "1|5|1-10|2-11:4|9-3|1,2|1,3,5|1-3,4-6|1-4|1-75000|1-5:10|1-4,2-3",
        "0|0-3|1,2,7|1-4%2|x|1-5:0|1-75001|1-|-5|1-2-3|1-5:|1-9:2,2-8:2",
    ),
    "v": ("A=1|A=2,B=3|B|HOME|A=|A=b=c|A=x y|TERM=vt100|A=1,,C=2|SHELL,A=4", "|=b"),
    "w": ("n|e|w|v", "x|"),
    "wd": ("/tmp|sub|/no/such|a b", ""),
}
RARE_VALUES = {
    "ar": ("0", "1|x"),
    "ckpt": ("none", "x"),
    "dl": ("209501010000", "x"),
    "hold_jid_ad": ("tasks|999|nothing", "first|"),
    "masterq": QUEUES,
    "tc": ("0|1|5", "-1|x"),
}
RESOURCES = (
    "h_rt=60|h_rt=1:00:00|h_rt=200:00:00|h_rt=::5|s_rt=30|h_vmem=2G|h_vmem=1.5g|h_vmem=100G|vf=1G"
    "|virtual_free=2M|mf=100M|mem_free=1k|gpu=1|gpu=3|gpu|h=login01|hostname=log*|arch=lx-*|a=sol|q=all.q"
    "|dwg=false|h_rss=1G|h_cpu=1:0:0|h_rt=INFINITY|h_stack=10m",
    "walltime=1|h_rt=10:00|h_rt=1-00:00:00|h_vmem=4GB|slots=2|load_avg=1|h_rt=|=5|gpu=x|gpu=-1|h=nohost|dwg=x"
    "|h_vmem=infinity|m_mem_free=1G|H_RT=1|arch=(a",
)
ENVIRONMENTS = ("smp|mpi|sm*|*", "openmp|x*")
SLOTS = ("1|2|4|2-8|2-|-3|4-2|100|1,2,3|1,8|1-2,4-8", "0|many|0-2|2-8:2|2-x")
FLAGS = ("-cwd|-notify|-hard|-soft|-terse|-soft|-cwd", "-bogus|--cwd|-Nx|-clear|-verbose|stray|-")
MISTAKE_CHANCE = 0.06

PRELUDE = r"""
# Debian's commands are wrappers that take many times longer than the programs behind them.
if [[ $target == reference && -x /usr/lib/gridengine/qsub ]]; then
  export SGE_ROOT=/var/lib/gridengine PATH=/usr/lib/gridengine:$PATH
fi
submit -h -N first -b y true
submit -h -N tasks -t 1-4 -b y true
try() {
  local id
  t "qsub $1" | tee verdict
  id=$(grep -oP '^(Your job(-array)? )?\K\d{6}' verdict) || return
  qstat -j $id | grep -Ev '^(sge_o_|scheduling|   )'
  qdel $id
}
"""


def pick(random: Random, values: tuple[str, str]) -> str:
    return random.choice(values[random.random() < MISTAKE_CHANCE].split("|"))


def option(random: Random) -> list[str]:
    kind = random.random()
    if kind < 0.18:
        return ["-l", ",".join(pick(random, RESOURCES) for _ in range(random.randint(1, 3)))]
    if kind < 0.25:
        return ["-pe", pick(random, ENVIRONMENTS), pick(random, SLOTS)]
    if kind < 0.37:
        return [pick(random, FLAGS)]
    table = RARE_VALUES if kind < 0.41 else VALUES
    name = random.choice(list(table))
    return [f"-{name}", pick(random, table[name])]


def options(random: Random, most: int) -> str:
    return shlex.join(word for _ in range(random.randint(0, most)) for word in option(random))


def lines(random: Random, prefixes: list[str], most: int) -> str:
    endings = ["", "", "", "", " # comment", "\r", "\t"]
    return "".join(
        f"{random.choice(prefixes)}{options(random, 2)}{random.choice(endings)}\n"
        for _ in range(random.randint(0, most))
    )


def trial(random: Random) -> str:
    script = "#!/bin/sh\n" + lines(random, ["#$ "] * 8 + ["#$", " #$ ", "##$ ", "#$\t"], 4) + "true\n"
    defaults = lines(random, ["", "", " ", "# "], 2) if random.random() < 0.25 else ""
    # The real qsub crashes on a blank line in a request file.
    defaults = "".join(f"{line}\n" for line in defaults.split("\n") if "-" in line)
    arguments = random.choice(["", "", "", " a", " a 'b c' -j"])
    return (
        f"printf %s {shlex.quote(script)} >job.sh; printf %s {shlex.quote(defaults)} >.sge_request; "
        f"try {shlex.quote(f'{options(random, 4)} -h job.sh{arguments}')}"
    )


GENERATOR = Generator("sge", trial, PRELUDE)
