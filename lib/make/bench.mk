# Measures mocksched beside its baselines; see docs/performance.md. REFERENCE is a command that runs its
# arguments on a real Slurm, with the build folder visible at the same path. REFERENCE_START starts that Slurm.
.PHONY: bench

bench: all $(BUILD)/bench/stopwatch
	@python3 -B tests/bench/bench.py --build $(BUILD) --reference '$(REFERENCE)' \
		--reference-start '$(REFERENCE_START)' $(BENCHMARKS)

$(BUILD)/bench/stopwatch: $(BUILD)/obj/tests/bench/stopwatch.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^
