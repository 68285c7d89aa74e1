# The library that jobs preload, which the executable carries as data. It is built without CFLAGS, since it is loaded into
# programs that have no sanitizer; and without libc, whose symbols would bring their versions.
PRELOAD_FLAGS := -O2 -s -shared -fPIC -nostdlib -Wl,-z,noexecstack,-z,noseparate-code

$(BUILD)/preload/names.so: $(wildcard lib/preload/*.[ch])
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) -U_FORTIFY_SOURCE $(PRELOAD_FLAGS) -o $@ $(filter %.c,$^)

# On x86-64, 32-bit programs get an empty one, which needs no 32-bit headers or libraries to build.
$(BUILD)/preload/empty.so:
	@mkdir -p $(@D)
	$(CC) $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),-m32) $(PRELOAD_FLAGS) -o $@ -x c /dev/null

$(BUILD)/generated/preload.c: lib/make/embed-preload $(BUILD)/preload/names.so $(BUILD)/preload/empty.so
	@mkdir -p $(@D)
	@sh $^ >$@
