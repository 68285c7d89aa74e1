# A package that provides each thing that building and testing need, on Debian and Ubuntu.
BUILD_PACKAGES := gcc make libc6-dev libsqlite3-dev liblua5.4-dev uuid-dev
PACKAGES := $(BUILD_PACKAGES) bats jq perl procps libxml2-utils python3 python3-pytest groff-base libpmix2

.PHONY: deps deps-build demo install install-alone uninstall

deps:
	@sh lib/make/install-packages $(PACKAGES)

deps-build:
	@sh lib/make/install-packages $(BUILD_PACKAGES)

demo: all
	@PATH="$(abspath $(BUILD))/bin:$$PATH" mocksched run -- sh fixtures/scripts/demo/workflow.sh

# Paths are passed in the environment, where no shell reads them as code.
install install-alone uninstall: export PREFIX := $(PREFIX)
install install-alone uninstall: export DESTDIR := $(DESTDIR)
install install-alone: $(EXECUTABLE)

install install-alone uninstall:
	@sh lib/make/install-files $@ $(BUILD) $(EXECUTABLE) $(SCHEDULER_COMMANDS)
