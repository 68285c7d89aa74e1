VERSION := 0.1.0
BUILD ?= build
PREFIX ?= /usr/local

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wwrite-strings -Wundef -Wno-missing-field-initializers -Wno-format-nonliteral
COMPILE_FLAGS := -std=c11 -D_GNU_SOURCE -DMOCKSCHED_VERSION='"$(VERSION)"' -Ilib $(WARNINGS)
LUA_CFLAGS := -isystem /usr/include/lua5.4
# Static SQLite, Lua and libuuid: commands start sooner, and the executable needs only libc.
LDLIBS := -Wl,-Bstatic -lsqlite3 -llua5.4 -luuid -Wl,-Bdynamic -lm

names_in = $(sort $(basename $(notdir $(wildcard $(1)))))
SCHEDULER_COMMANDS := $(call names_in,$(patsubst %,bin/%/*.c,$(shell sh lib/make/list-dialects)))
SOURCES := $(filter-out lib/preload/%,$(sort $(wildcard bin/*/*.c lib/*/*.c lib/*/*/*.c lib/*/*/*/*.c)))
GENERATED_OBJECTS := $(patsubst %,$(BUILD)/obj/%.o,commands preload sites)
OBJECTS := $(SOURCES:%.c=$(BUILD)/obj/%.o) $(GENERATED_OBJECTS)
EXECUTABLE := $(BUILD)/bin/mocksched
LINKS := $(SCHEDULER_COMMANDS:%=$(BUILD)/bin/%)

.PHONY: all clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(EXECUTABLE) $(LINKS)

# At a fixed address: relocating the tables of options and fields costs a tenth of a short command.
$(EXECUTABLE): $(BUILD)/obj/bin/main.o $(OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -no-pie $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(LINKS): | $(EXECUTABLE)
	ln -sf mocksched $@

$(BUILD)/obj/lib/slurm/lua/%.o $(BUILD)/tidy/lib/slurm/lua/%.ok: COMPILE_FLAGS += $(LUA_CFLAGS)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(GENERATED_OBJECTS): $(BUILD)/obj/%.o: $(BUILD)/generated/%.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# Replaced only when their text changes, which also notices a file that was removed.
$(BUILD)/generated/%.c: FORCE
	@mkdir -p $(@D)
	@sh lib/make/list-$* >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

clean:
	rm -rf $(BUILD)

include $(sort $(wildcard lib/make/*.mk))
-include $(OBJECTS:.o=.d) $(BUILD)/obj/bin/main.d
