UNIT_TESTS := $(addprefix $(BUILD)/unit/,$(call names_in,tests/unit/*.c))

.PHONY: test test-heavy test-slow test-programs

test-programs: all $(UNIT_TESTS) $(BUILD)/imitation.so

test: test-programs
	@BUILD=$(BUILD) tests/run $(TESTS)

test-heavy: test-programs
	@BUILD=$(BUILD) tests/run --heavy

# The cases that wait for a real one-minute time limit.
test-slow: all
	@BUILD=$(BUILD) tests/run tests/conformance/*/slow-*.sh

$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

# Without CFLAGS: it is loaded into programs that have no sanitizer.
$(BUILD)/imitation.so: tests/robustness/machine/imitation.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) -U_FORTIFY_SOURCE -shared -fPIC -o $@ $<

-include $(wildcard $(BUILD)/obj/tests/unit/*.d)

# A job's processes have no terminal, so findings go to files, and any file fails the run.
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
.PHONY: test-sanitized
test-sanitized:
	@$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZE)' LDFLAGS='-static-libasan -static-libubsan' test-programs
	@BUILD=$(BUILD)/sanitized SANITIZED=yes tests/run $(TESTS)
