# `make fuzz` needs clang with libFuzzer. `make test-heavy` replays the saved inputs with the usual compiler.
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 30
FUZZ_CFLAGS := -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all \
	-fno-omit-frame-pointer
FUZZ_OBJECTS := $(BUILD)/obj/tests/fuzz/sandbox.o $(BUILD)/obj/tests/fuzz/targets.o $(OBJECTS)
FUZZ_WRAPS = $$(sed -n 's/^WRAPPED([^,]*, \([a-z_]*\),.*/-Wl,--wrap=\1/p' tests/fuzz/sandbox.c)

.PHONY: fuzz

fuzz:
	@$(MAKE) BUILD=$(BUILD)/fuzz CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)' $(BUILD)/fuzz/fuzzer
	@tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

$(BUILD)/fuzzer: $(BUILD)/obj/tests/fuzz/fuzzer.o $(FUZZ_OBJECTS)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $(FUZZ_WRAPS) -o $@ $^ $(LDLIBS)

$(BUILD)/replay: $(BUILD)/obj/tests/fuzz/replay.o $(FUZZ_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $(FUZZ_WRAPS) -o $@ $^ $(LDLIBS)

test-programs: $(BUILD)/replay

-include $(wildcard $(BUILD)/obj/tests/fuzz/*.d)
