"""Times the start and end of an MPI program under srun, beside its library's own mpiexec with no cluster."""

from __future__ import annotations

import argparse
import os
import tempfile
from pathlib import Path

from rig import Rig
from rows import Claim, duration

ROUNDS_BY_RANKS = {4: 15, 64: 3}
# Open MPI's, for any user and more ranks than cores.
PERMISSIONS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}


def report(rig: Rig, library: str) -> None:
    folder = rig.build / "mpi" / library
    cluster = rig.cluster("default")
    for ranks, rounds in ROUNDS_BY_RANKS.items():
        program = ["-n", str(ranks), str(folder / "ranks"), "start"]
        mpiexec = [str((folder / "prefix").resolve() / "bin/mpiexec"), *program]
        baseline, seconds = rig.time(rounds, [mpiexec, cluster.command("srun", "-N1", *program)])
        claim = Claim("{:.2f}x mpiexec, " + duration(baseline), seconds / baseline, most=1)
        print(f"{library:<15} {ranks:>2} ranks {duration(seconds):>9}  {claim}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("libraries", nargs="+")
    options = parser.parse_args()
    os.environ.update(PERMISSIONS)
    with tempfile.TemporaryDirectory(prefix="mocksched-bench.") as folder:
        rig = Rig(options.build.resolve(), Path(folder).resolve(), [])
        try:
            for library in options.libraries:
                report(rig, library)
        finally:
            rig.close()


if __name__ == "__main__":
    main()
