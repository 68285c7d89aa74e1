# Real workflow tools, installed into CLIENTS_CACHE and run on mocksched. CLIENTS picks some of them.
CLIENTS ?= $(call names_in,tests/clients/*.bats)
CLIENTS_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/mocksched/clients

.PHONY: test-clients

test-clients: export CLIENTS_CACHE := $(abspath $(CLIENTS_CACHE))
test-clients: all
	@tests/clients/install $(CLIENTS)
	@BUILD=$(BUILD) TEST_JOBS=$${TEST_JOBS:-$$(nproc)} tests/run $(CLIENTS:%=tests/clients/%.bats)
