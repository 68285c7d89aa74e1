VERSION := 0.1.0
BUILD ?= build
PREFIX ?= /usr/local

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wwrite-strings -Wundef -Wno-missing-field-initializers -Wno-format-nonliteral
COMPILE_FLAGS = -std=c11 -D_GNU_SOURCE -DMOCKSCHED_VERSION='"$(VERSION)"' -Ilib $(LUA_CFLAGS) $(INCLUDES) $(WARNINGS)

# The libraries are looked for once, when a recipe first needs them, so that `make deps` and `make clean` work without.
find_libraries = $(shell sh lib/make/find-libraries $(1) $(CC) $(LUA_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS))$\
	$(if $(filter 0,$(.SHELLSTATUS)),,$(error Something that the build needs is missing))
INCLUDES = $(eval INCLUDES := $$(call find_libraries,includes))$(INCLUDES)
LDLIBS = $(eval LDLIBS := $$(call find_libraries,libraries))$(LDLIBS)
unexport INCLUDES LDLIBS

# V=1 shows the commands. Otherwise `announce` prints each step once, unless make was given -s or -n.
ifneq ($(V),1)
.SILENT:
ifeq ($(findstring s,$(firstword -$(MAKEFLAGS)))$(findstring n,$(firstword -$(MAKEFLAGS))),)
announce = $(if $(announced_$(1)_$(2)),,$(eval announced_$(1)_$(2) := yes)$(info $(1) $(2)))
endif
endif
# The first two folders of a path, such as lib/engine.
part_of = $(subst $() ,/,$(wordlist 1,2,$(subst /, ,$(dir $(1)))))

names_in = $(sort $(basename $(notdir $(wildcard $(1)))))
SCHEDULER_COMMANDS := $(call names_in,$(patsubst %,bin/%/*.c,$(shell sh lib/make/list-dialects)))
SOURCES := $(filter-out lib/make/% lib/preload/%,$(sort $(wildcard bin/*/*.c lib/*/*.c lib/*/*/*.c lib/*/*/*/*.c)))
GENERATED_OBJECTS := $(patsubst %,$(BUILD)/obj/%.o,commands completion preload sites)
OBJECTS := $(SOURCES:%.c=$(BUILD)/obj/%.o) $(GENERATED_OBJECTS)
EXECUTABLE := $(BUILD)/bin/mocksched
LINKS := $(SCHEDULER_COMMANDS:%=$(BUILD)/bin/%)

.PHONY: all clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:
# Otherwise make looks for a way to remake each of the hundreds of files that it includes.
MAKEFLAGS += --no-builtin-rules

all: $(EXECUTABLE) $(LINKS)

# At a fixed address: relocating the tables of options and fields costs a tenth of a short command.
$(EXECUTABLE): $(BUILD)/obj/bin/main.o $(OBJECTS)
	@$(call announce,Linking,$@)mkdir -p $(@D)
	$(CC) $(CFLAGS) -no-pie $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(LINKS): | $(EXECUTABLE)
	ln -sf mocksched $@

$(BUILD)/obj/%.o: %.c
	@$(call announce,Compiling,$(call part_of,$<))mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(GENERATED_OBJECTS): $(BUILD)/obj/%.o: $(BUILD)/generated/%.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# Replaced only when their text changes, which also notices a file that was removed.
$(BUILD)/generated/%.c: FORCE
	@mkdir -p $(@D)
	@new=$@.$$$$ && sh lib/make/list-$* >$$new && if cmp -s $$new $@; then rm $$new; else mv $$new $@; fi

clean:
	rm -rf $(BUILD)

include $(filter-out lib/make/build.mk,$(sort $(wildcard lib/make/*.mk)))
-include $(OBJECTS:.o=.d) $(BUILD)/obj/bin/main.d
