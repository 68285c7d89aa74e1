"""Where the processes of the running test listen."""

import contextlib
import os

import psutil


def listening_addresses() -> list[str]:
    """The addresses of the TCP and UDP sockets on which the tool and its jobs wait for others."""
    addresses: set[str] = set()
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.environ().get("STARTED_BY_TEST") == os.environ["STARTED_BY_TEST"]:
                sockets = process.net_connections("inet")
                addresses.update(s.laddr.ip for s in sockets if s.laddr and not s.raddr)
    return sorted({address.removeprefix("::ffff:") for address in addresses})
