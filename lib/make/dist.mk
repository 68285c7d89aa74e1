DIST ?= $(BUILD)/dist
OLDEST_GLIBC := 2.28
PORTABLE := $(BUILD)/portable/mocksched
DIST_PACKAGES += git ccache lintian bash-completion

.PHONY: dist dist-source dist-binary dist-deb portable test-dist

dist: dist-source dist-binary dist-deb

dist-binary: portable
dist-deb: $(BUILD)/deb/mocksched

dist-source dist-binary dist-deb: dist-%:
	@sh lib/make/pack $* $(VERSION) $(BUILD) $(DIST) $(SCHEDULER_COMMANDS)

# The executable of the tarball and the wheel, and beside it their label.
portable: $(BUILD)/portable/platform

# Where it cannot be linked so, as with shared libraries, the ordinary one takes its place and the label says so.
$(PORTABLE): $(EXECUTABLE) $(wildcard lib/make/portable/*)
	@$(call announce,Linking,$@)mkdir -p $(@D)
	sh lib/make/portable/link $(OLDEST_GLIBC) $@ $(CC) $(CFLAGS) $(LDFLAGS) -- $(BUILD)/obj/bin/main.o $(OBJECTS) $(LDLIBS) \
		2>$@.log || strip -o $@ $(EXECUTABLE)

$(BUILD)/portable/platform: $(PORTABLE)
	@sh lib/make/portable/platform $(OLDEST_GLIBC) $< >$@

# Debian asks for hardening, at some cost in speed.
$(BUILD)/deb/mocksched: $(BUILD)/obj/bin/main.o $(OBJECTS)
	@$(call announce,Linking,$@)mkdir -p $(@D)
	$(CC) $(CFLAGS) -s -pie -Wl,-z,relro,-z,now $(LDFLAGS) -o $@ $^ $(LDLIBS)

# Builds from scratch, so it is not part of `make test`.
test-dist: export CLIENTS_CACHE := $(abspath $(CLIENTS_CACHE))
test-dist:
	@sh lib/make/install-packages $(PACKAGES) $(DIST_PACKAGES)
	@tests/clients/install old-glibc
	@tests/packaging/clean/run $(or $(TESTS),tests/packaging/clean/*.bats)
