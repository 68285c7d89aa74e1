"""The objects of `mocksched jobs --json` and `mocksched calls --json`. Times are seconds since 1970."""

from __future__ import annotations

from typing import TypedDict


class Job(TypedDict):
    id: str
    name: str
    user: str
    account: str | None
    partition: str | None
    qos: str | None
    state: str
    reason: str | None
    exit_code: int | None
    signal: int | None
    nodes: int
    cpus: int
    gpus: int
    memory_mb: int
    node_list: str | None
    time_limit_minutes: int | None
    submit_time: int
    start_time: int | None
    end_time: int | None
    elapsed_seconds: int
    restarts: int
    simulated: bool
    work_dir: str
    tasks: int
    argv: list[str]
    charge: float
    output_path: str | None
    error_path: str | None
    dependencies: list[str]


class Call(TypedDict):
    argv: list[str]
    time: int
    user: str
    exit: int | None
    fault: str | None
    faults: list[str]
