DIST ?= $(BUILD)/dist

.PHONY: dist dist-source dist-binary dist-deb test-dist

dist: dist-source dist-binary dist-deb

dist-binary dist-deb: $(EXECUTABLE)

dist-source dist-binary dist-deb: dist-%:
	@sh lib/make/pack $* $(VERSION) $(BUILD) $(DIST) $(SCHEDULER_COMMANDS)

# Builds from scratch, so it is not part of `make test`.
test-dist:
	@sh lib/make/install-packages $(PACKAGES) git
	@tests/run tests/packaging/clean/clean-builds.bats
