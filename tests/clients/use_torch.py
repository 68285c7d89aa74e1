"""One rank of a torch.distributed job. The first writes what all of them have contributed."""

import socket
from pathlib import Path

import torch
from torch import distributed

distributed.init_process_group("gloo")
total = torch.tensor(distributed.get_rank() + 1)
distributed.all_reduce(total)
hosts = [""] * distributed.get_world_size()
distributed.all_gather_object(hosts, socket.gethostname())
if distributed.get_rank() == 0:
    Path("result").write_text(f"sum {total.item()} from {' '.join(sorted(hosts))}\n")
distributed.destroy_process_group()
