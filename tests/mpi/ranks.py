"""Each rank sends its node's name to the first, which prints them."""

from mpi4py import MPI

world = MPI.COMM_WORLD
nodes = world.gather(MPI.Get_processor_name())
total = world.allreduce(world.rank)
if world.rank == 0:
    print(total, *nodes)
