# The seeded abuse tests at length, for each dialect: 32 submitters of SOAK_JOBS jobs each, then SOAK_KILLS kills.
SEED ?= 1
SOAK_JOBS ?= 100
SOAK_KILLS ?= 2500

.PHONY: soak

soak: all
	@export PATH="$(abspath $(BUILD))/bin:$$PATH"; for dialect in slurm sge; do \
		python3 -B tests/robustness/abuse/concurrency.py $$dialect --seed $(SEED) --jobs $(SOAK_JOBS) && \
		python3 -B tests/robustness/abuse/kills.py $$dialect --seed $(SEED) --kills $(SOAK_KILLS) || exit; \
	done
