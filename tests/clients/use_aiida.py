"""use_aiida.py SCHEDULER SECONDS: has AiiDA run its example calculation, and prints the outcome."""

import sys
from pathlib import Path

from aiida import engine, load_profile, orm
from aiida.storage.sqlite_temp import SqliteTempBackend

RESOURCES = {
    "slurm": {"num_machines": 1, "num_mpiprocs_per_machine": 1},
    "sge": {"parallel_env": "smp", "tot_num_mpiprocs": 1},
}


def add(scheduler: str, seconds: int) -> orm.CalcJobNode:
    load_profile(SqliteTempBackend.create_profile("test", options={"runner.poll.interval": 1}))
    computer = orm.Computer(
        label="cluster",
        hostname="localhost",
        workdir=str(Path("scratch").resolve()),
        transport_type="core.local",
        scheduler_type=f"core.{scheduler}",
    ).store()
    computer.set_minimum_job_poll_interval(0.5)
    computer.configure(safe_interval=0, use_login_shell=False)
    code = orm.InstalledCode(computer, "/bin/bash", default_calc_job_plugin="core.arithmetic.add").store()
    builder = code.get_builder()
    builder.x, builder.y = orm.Int(4), orm.Int(9)
    builder.metadata.options.resources = RESOURCES[scheduler]
    builder.metadata.options.max_wallclock_seconds = 300
    builder.metadata.options.sleep = seconds
    return engine.run_get_node(builder).node


if __name__ == "__main__":
    node = add(sys.argv[1], int(sys.argv[2]))
    print("sum:", node.outputs.sum.value if node.is_finished_ok else None)
    print("accounting:", node.get_detailed_job_info()["retval"])
    print("exit status:", node.exit_status)
