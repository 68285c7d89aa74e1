C_FILES = $(shell find bin lib tests -name '*.[ch]')
SHELL_FILES = $(sort $(shell grep -rlE '^.!.*(\bsh|bash|bats)$$' .ci lib/make tests fixtures docs) \
	$(shell find lib tests -name '*.bats' -o -name '*.bash'))
# Recorded cases are fragments that the runner sources, and must stay as they were recorded. Fuzz inputs are data.
LINTED_SHELL_FILES = $(filter-out $(wildcard tests/conformance/*/*.sh) tests/fuzz/inputs/% %.out %.md %.py %.c,\
	$(SHELL_FILES))
PYTHON_FILES = $(shell find lib tests docs fixtures -name '*.py')
PYTHON_SOURCES = $(filter-out tests/%,$(PYTHON_FILES))

# Debian 12 has no ruff. Where there is none on PATH, micromamba installs this one from conda-forge.
RUFF_VERSION := 0.16.9
OWN_RUFF := $(BUILD)/tools/ruff-$(RUFF_VERSION)/bin/ruff
RUFF ?= $(or $(shell command -v ruff || :),$(OWN_RUFF))

.PHONY: lint lint-format lint-includes lint-request lint-tidy lint-shell lint-perl lint-python lint-lua format

lint: lint-format lint-includes lint-request lint-shell lint-perl lint-python lint-lua lint-tidy

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

format: $(filter $(OWN_RUFF),$(RUFF))
	@clang-format -i $(C_FILES)
	@$(RUFF) format --quiet --no-cache $(PYTHON_SOURCES)

lint-includes:
	@sh lib/make/check-includes

lint-request:
	@sh lib/make/check-request

# The programs in tests/mpi need headers that only `make test-mpi` installs.
lint-tidy: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter-out tests/mpi/%,$(shell find bin lib tests -name '*.c')))

$(BUILD)/tidy/%.ok: %.c .clang-tidy $(wildcard lib/*/*.h lib/*/*/*.h lib/*/*/*/*.h tests/*/*.h)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(filter-out -W%,$(COMPILE_FLAGS)) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint-shell:
	@shellcheck --external-sources --source-path=SCRIPTDIR $(LINTED_SHELL_FILES)
	@shellcheck --shell=bash --severity=error $(wildcard tests/conformance/*/*.sh)

lint-perl:
	@perlcritic --quiet $(shell find tests -name '*.pl')

$(OWN_RUFF):
	@command -v micromamba >/dev/null || { echo 'Install ruff, or micromamba to fetch it.' >&2; exit 1; }
	@log=$$(micromamba create --yes --root-prefix '$(abspath $(BUILD))/tools/mamba' --prefix '$(abspath $(@D)/..)' \
		--override-channels --channel conda-forge ruff=$(RUFF_VERSION) 2>&1) || { echo "$$log" >&2; exit 1; }

lint-python: $(filter $(OWN_RUFF),$(RUFF))
	@$(RUFF) check --quiet --no-cache $(PYTHON_FILES)
	@$(RUFF) format --quiet --no-cache --diff $(PYTHON_SOURCES)
	@mypy --no-error-summary --cache-dir $(BUILD)/mypy $(PYTHON_SOURCES)

# A plugin's functions are globals that only Slurm calls (131), with arguments that Slurm chooses.
lint-lua:
	@luacheck --quiet --no-color --std lua51 --read-globals slurm --allow-defined-top --ignore 131 --no-unused-args \
		--no-max-line-length -- $(shell find tests -name '*.lua')
