# Compares mocksched with a real scheduler on random input. REFERENCE is a command that runs its arguments
# there, as alice, with this checkout visible at the same path; {scheduler} in it becomes slurm or sge.
# The settings_ generators also need BOOT, which starts Slurm anew, amended by the files in the folder {site}.
SEED ?= 1
COUNT ?= 500

.PHONY: test-differential

test-differential: all
	@PATH="$(abspath $(BUILD))/bin:$$PATH" python3 -B tests/differential/compare.py \
		--reference '$(REFERENCE)' --boot '$(BOOT)' --seed $(SEED) --count $(COUNT) $(GENERATORS)
