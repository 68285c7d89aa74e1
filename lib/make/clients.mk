# Real workflow tools, installed into CLIENTS_CACHE and run on mocksched. CLIENTS picks some of them, and CLIENTS_WAYS
# the ways to start their cluster: see tests/clients/clients.bash.
CLIENTS ?= $(call names_in,tests/clients/*.bats)
CLIENTS_WAYS ?= run none
CLIENTS_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/mocksched/clients

.PHONY: test-clients

test-clients: export CLIENTS_CACHE := $(abspath $(CLIENTS_CACHE))
test-clients: all
	@tests/clients/install $(CLIENTS)
	@status=0; for way in $(CLIENTS_WAYS); do echo "With the cluster started by the way '$$way':"; \
		CLIENTS_WAY=$$way BUILD=$(BUILD) TEST_JOBS=$${TEST_JOBS:-$$(nproc)} tests/run $(CLIENTS:%=tests/clients/%.bats) || status=1; \
	done; exit $$status
