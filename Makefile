# The rules are in lib/make/build.mk and the files beside it. It gets the goals one after another, so that `make clean all` is
# safe, and builds each on several cores unless -j says how many. (Before make 4.4, a makefile cannot set a default for -j.)
GOALS := $(sort $(or $(MAKECMDGOALS),all))
# At most 16, since a login node is shared.
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell OMP_NUM_THREADS= OMP_THREAD_LIMIT=16 nproc))

.PHONY: $(GOALS)
.NOTPARALLEL:

$(GOALS):
	@$(MAKE) --file=lib/make/build.mk --no-print-directory $(JOBS) $@
