# `mocksched bats` looks for the helpers where an install has them, so the build folder has them there too.
all: $(BUILD)/share/mocksched/helpers.bash

$(BUILD)/share/mocksched/helpers.bash: lib/bats/helpers.bash
	@install -D -m 644 $< $@
