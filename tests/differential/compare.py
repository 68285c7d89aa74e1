"""Gives the same seeded random trials to mocksched and to a real scheduler, and prints where they differ."""

import argparse
import difflib
import importlib
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from trial import Generator, SiteFiles

HERE = Path(__file__).resolve().parent
CONFORMANCE = HERE.parent / "conformance"
SEPARATOR = "=== next trial"

# Takes the conformance runner, the target, the suite's folder and perhaps a site's. The case is on stdin.
RUN_CASE = """
scratch=$(mktemp -d /tmp/conformance.XXXXXX) && chmod 755 "$scratch" && cat >"$scratch/case" || exit
[[ -z $3 ]] || cp -r "$3" "$scratch/case.site"
"$0" --transcript "$1" "$2" "$scratch/case" "$scratch" </dev/null 2>&1
rm -rf "$scratch"
"""


def load(name: str) -> Generator:
    generator: Generator = importlib.import_module(f"generators.{name}").GENERATOR
    return generator


def transcripts(
    generator: Generator, trials: list[str], target: str, prefix: list[str], site: str
) -> list[str]:
    standard = CONFORMANCE / generator.scheduler
    suite = HERE / "sites" / generator.site if generator.site else standard
    case = f"\necho '{SEPARATOR}'\n".join([generator.prelude, *trials]) + "\n"
    command = [*prefix, "bash", "-c", RUN_CASE, str(CONFORMANCE / "run"), target, str(suite), site]
    raw = subprocess.check_output(command, input=case, text=True, errors="replace")
    normalized = subprocess.check_output(["perl", str(standard / "normalize.pl")], input=raw, text=True)
    # Ids are masked by order of appearance, which one difference would shift for all that follow.
    parts = re.sub(r"\bJ\d{5}", "JOB_ID", normalized).split(SEPARATOR + "\n")
    if len(parts) != len(trials) + 1:
        sys.exit(f"compare: the {target} stopped early:\n{parts[-1]}")
    return parts[1:]


def compare_batch(generator: Generator, trials: list[str], reference: str, site: str = "") -> int:
    """Prints each difference and returns how many trials agree."""
    prefix = shlex.split(reference.replace("{scheduler}", generator.scheduler))
    with ThreadPoolExecutor() as pool:
        real = pool.submit(transcripts, generator, trials, "reference", prefix, "")
        mock = pool.submit(transcripts, generator, trials, "mock", [], site)
    agreed = 0
    for trial, expected, actual in zip(trials, real.result(), mock.result(), strict=True):
        if expected == actual:
            agreed += 1
            continue
        lines = list(difflib.unified_diff(expected.splitlines(), actual.splitlines(), n=0, lineterm=""))
        print(trial, *(f"  {line}" for line in lines[2:] if not line.startswith("@@")), sep="\n", flush=True)
    return agreed


def compare_on_site(
    generator: Generator, trials: list[str], reference: str, boot: str, files: SiteFiles
) -> int:
    with tempfile.TemporaryDirectory() as site:
        for name, text in files.items():
            Path(site, name).write_text(text)
        subprocess.run([word.replace("{site}", site) for word in shlex.split(boot)], check=True)
        agreed = compare_batch(generator, trials, reference, site)
    if agreed < len(trials):
        print("on this site:", *files.values(), sep="\n", flush=True)
    return agreed


def compare(name: str, seed: int, count: int, reference: str, boot: str) -> bool:
    generator = load(name)
    random = Random(f"{name} {seed}")
    trials = [generator.trial(random) for _ in range(max(count // generator.cost, 1))]
    size = generator.batch_size
    agreed = sum(
        compare_on_site(generator, batch, reference, boot, generator.amend_site(random))
        if generator.amend_site
        else compare_batch(generator, batch, reference)
        for batch in (trials[start : start + size] for start in range(0, len(trials), size))
    )
    print(f"{name}, seed {seed}: {agreed} of {len(trials)} agree ({agreed / len(trials):.1%})", flush=True)
    return agreed == len(trials)


def main() -> int:
    known = sorted(path.stem for path in (HERE / "generators").glob("*.py"))
    parser = argparse.ArgumentParser(description=__doc__, epilog="- is real and + is mocksched.")
    parser.add_argument("--reference", required=True, help="runs its arguments on the real cluster")
    parser.add_argument("--boot", default="", help="starts that cluster anew, amended by the folder {site}")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("generators", nargs="*", help=f"of {known}; default: the standard site's")
    arguments = parser.parse_args()
    if not arguments.reference:
        parser.error("no way to reach a real scheduler: set REFERENCE (see lib/make/differential.mk)")
    if unknown := set(arguments.generators) - set(known):
        parser.error(f"no such generator: {', '.join(sorted(unknown))}")
    standard = [name for name in known if not load(name).site and not load(name).amend_site]
    names = arguments.generators or standard
    if not arguments.boot and any(load(name).amend_site for name in names):
        parser.error("no way to amend the real scheduler's site: set BOOT (see lib/make/differential.mk)")
    results = [
        compare(name, arguments.seed, arguments.count, arguments.reference, arguments.boot) for name in names
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
