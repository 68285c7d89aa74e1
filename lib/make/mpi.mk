# Real MPI programs on mocksched. The libraries are installed as the clients are, and MPI_LIBRARIES picks some of them.
MPI_LIBRARIES ?= debian-openmpi openmpi mpich mpich4
MPI_PROGRAMS := $(MPI_LIBRARIES:%=$(BUILD)/mpi/%/ranks)
# MPI's launchers listen on every interface, so they get a network with only loopback. Killed ranks leave files in /dev/shm.
APART := unshare --map-root-user --net --pid --fork --mount-proc \
	sh -ec 'ip link set lo up; mount -t tmpfs tmpfs /dev/shm; "$$@"' sh

.PHONY: deps-mpi test-mpi bench-mpi

deps-mpi:
	@sh lib/make/install-packages iproute2 procps
	@CLIENTS_CACHE='$(abspath $(CLIENTS_CACHE))' tests/clients/install $(MPI_LIBRARIES)

test-mpi: all $(MPI_PROGRAMS)
	@BUILD=$(BUILD) MPI_LIBRARIES='$(MPI_LIBRARIES)' $(APART) tests/mpi/run

bench-mpi: all $(BUILD)/bench/stopwatch $(MPI_PROGRAMS)
	@$(APART) python3 -B tests/bench/mpi.py --build $(BUILD) $(MPI_LIBRARIES)

# Beside the program, `prefix` leads to its library's commands. Debian's mpicc needs no run path, and conda-forge's MPICH
# adds none.
$(BUILD)/mpi/%/ranks: prefix = $(if $(filter debian-%,$*),/usr,$(abspath $(CLIENTS_CACHE))/$*)
$(BUILD)/mpi/%/ranks: tests/mpi/ranks.c deps-mpi
	@mkdir -p $(@D) && ln -sfn '$(prefix)' $(@D)/prefix
	MPICH_CC='$(CC)' OMPI_CC='$(CC)' '$(prefix)/bin/mpicc' $(WARNINGS) -Werror -Wl,-rpath,'$(prefix)/lib' -o $@ $<
