DESCRIBE := $(BUILD)/describe
MANUAL := $(BUILD)/man/mocksched.1

.PHONY: docs

test-programs install install-alone dist-binary dist-deb: $(MANUAL)

$(DESCRIBE): $(BUILD)/obj/bin/describe.o $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

# Stands for the whole folder of pages.
$(MANUAL): $(DESCRIBE) lib/make/overview.roff
	@rm -rf $(@D) && mkdir -p $(@D)
	$(DESCRIBE) manual lib/make/overview.roff $(@D)

docs: $(DESCRIBE)
	{ sed '/^<!-- Generated /q' docs/options.md && $(DESCRIBE) options; } >$(BUILD)/options.md
	cp $(BUILD)/options.md docs/options.md

-include $(BUILD)/obj/bin/describe.d
