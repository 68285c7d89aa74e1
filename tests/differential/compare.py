"""Gives the same seeded random trials to mocksched and to a real scheduler, and prints where they differ."""

import argparse
import difflib
import importlib
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from trial import Generator

HERE = Path(__file__).resolve().parent
CONFORMANCE = HERE.parent / "conformance"
BATCH_SIZE = 250
SEPARATOR = "=== next trial"

# Takes the conformance runner, the target and the suite's folder, and reads a case from stdin.
RUN_CASE = """
scratch=$(mktemp -d /tmp/conformance.XXXXXX) && chmod 755 "$scratch" && cat >"$scratch/case" || exit
"$0" --transcript "$1" "$2" "$scratch/case" "$scratch" </dev/null 2>&1
rm -rf "$scratch"
"""


def load(name: str) -> Generator:
    generator: Generator = importlib.import_module(f"generators.{name}").GENERATOR
    return generator


def transcripts(generator: Generator, trials: list[str], target: str, prefix: list[str]) -> list[str]:
    standard = CONFORMANCE / generator.scheduler
    suite = HERE / "sites" / generator.site if generator.site else standard
    case = f"\necho '{SEPARATOR}'\n".join([generator.prelude, *trials]) + "\n"
    command = [*prefix, "bash", "-c", RUN_CASE, str(CONFORMANCE / "run"), target, str(suite)]
    raw = subprocess.check_output(command, input=case, text=True, errors="replace")
    normalized = subprocess.check_output(["perl", str(standard / "normalize.pl")], input=raw, text=True)
    # Ids are masked by order of appearance, which one difference would shift for all that follow.
    parts = re.sub(r"\bJ\d{5}", "JOB_ID", normalized).split(SEPARATOR + "\n")
    if len(parts) != len(trials) + 1:
        sys.exit(f"compare: the {target} stopped early:\n{parts[-1]}")
    return parts[1:]


def compare_batch(generator: Generator, trials: list[str], reference: str) -> int:
    """Prints each difference and returns how many trials agree."""
    prefix = shlex.split(reference.replace("{scheduler}", generator.scheduler))
    with ThreadPoolExecutor() as pool:
        real = pool.submit(transcripts, generator, trials, "reference", prefix)
        mock = pool.submit(transcripts, generator, trials, "mock", [])
    agreed = 0
    for trial, expected, actual in zip(trials, real.result(), mock.result(), strict=True):
        if expected == actual:
            agreed += 1
            continue
        lines = list(difflib.unified_diff(expected.splitlines(), actual.splitlines(), n=0, lineterm=""))
        print(trial, *(f"  {line}" for line in lines[2:] if not line.startswith("@@")), sep="\n", flush=True)
    return agreed


def compare(name: str, seed: int, count: int, reference: str) -> bool:
    generator = load(name)
    random = Random(f"{name} {seed}")
    trials = [generator.trial(random) for _ in range(max(count // generator.cost, 1))]
    batches = (trials[start : start + BATCH_SIZE] for start in range(0, len(trials), BATCH_SIZE))
    agreed = sum(compare_batch(generator, batch, reference) for batch in batches)
    print(f"{name}, seed {seed}: {agreed} of {len(trials)} agree ({agreed / len(trials):.1%})", flush=True)
    return agreed == len(trials)


def main() -> int:
    known = sorted(path.stem for path in (HERE / "generators").glob("*.py"))
    parser = argparse.ArgumentParser(description=__doc__, epilog="- is real and + is mocksched.")
    parser.add_argument("--reference", required=True, help="runs its arguments on the real cluster")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("generators", nargs="*", help=f"of {known}; default: the standard site's")
    arguments = parser.parse_args()
    if not arguments.reference:
        parser.error("no way to reach a real scheduler: set REFERENCE (see lib/make/differential.mk)")
    if unknown := set(arguments.generators) - set(known):
        parser.error(f"no such generator: {', '.join(sorted(unknown))}")
    names = arguments.generators or [name for name in known if not load(name).site]
    results = [compare(name, arguments.seed, arguments.count, arguments.reference) for name in names]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
