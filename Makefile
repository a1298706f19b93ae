# Sources, tools and tests are found by name: see penpipe-hacking(7).
VERSION := 0.1.0
BUILD ?= build
DATA ?= ../shared/data
CFLAGS ?= -O3 -g

# Every tool is offered every library, and --as-needed keeps those that it calls.
PACKAGES := libavformat libavcodec libswscale libavutil libv4l2 \
	cairo libpng expat jansson gsl zlib
PP_CPPFLAGS := -Icommon -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -DPP_VERSION='"$(VERSION)"' \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
PP_CFLAGS := -std=c11 -fopenmp -fno-math-errno -fno-trapping-math -Wall -Wextra -Wshadow -Wvla \
	$(if $(CI),-Werror) $(SANITIZE)
PP_LDLIBS := -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES)) -lcsv -lm

UNIT_SOURCES := $(wildcard common/*/*_test.c)
LIB_SOURCES := $(filter-out %_test.c %_fuzz.c,$(wildcard common/*/*.c))
CLI_SOURCES := $(wildcard tools/cli/*.c)
TOOL_SOURCES := $(wildcard tools/*.c)
objects = $(1:%.c=$(BUILD)/obj/%.o)

LIBRARY := $(BUILD)/libpenpipe.a
TOOLS := $(TOOL_SOURCES:tools/%.c=$(BUILD)/bin/%)
UNITS := $(UNIT_SOURCES:common/%.c=$(BUILD)/unit/%)
LINK = $(CC) $(PP_CFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(PP_LDLIBS) $(LDLIBS)
WITH_TOOLS = PATH="$(abspath $(BUILD))/bin:$$PATH" DATA="$(abspath $(DATA))"

.PHONY: all units check test bench eval clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(TOOLS)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PP_CPPFLAGS) $(CPPFLAGS) $(PP_CFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(LIBRARY): $(call objects,$(LIB_SOURCES))
$(BUILD)/libcli.a: $(call objects,$(CLI_SOURCES))
$(LIBRARY) $(BUILD)/libcli.a:
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(BUILD)/libcli.a $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/unit/%: $(BUILD)/obj/common/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -lcmocka

# `make check ONLY=penink` runs the tests whose file names hold that word; so do bench and eval.
only = $(strip $(if $(ONLY),$(foreach file,$(1),$(if $(findstring $(ONLY),$(file)),$(file))),$(1)))

units: $(call only,$(UNITS))
	@set -e; for unit in $^; do $$unit; done

check: all units
	$(if $(call only,$(wildcard scripts/tests/*.bats)),\
		$(WITH_TOOLS) bats $(BATS_FLAGS) $(call only,$(wildcard scripts/tests/*.bats)))

# A sanitizer's report must not pass for one of the tools' own exit statuses.
test:
	ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
	$(MAKE) check BUILD=$(BUILD)/sanitized CFLAGS='-O2 -g1' \
		SANITIZE='-fsanitize=address,undefined -fno-sanitize-recover=all'

bench eval: all
	@set -e; for script in $(call only,$(wildcard scripts/$@/*.sh)); do $(WITH_TOOLS) $$script; done

clean:
	rm -rf $(BUILD)

include $(wildcard scripts/*/*.mk)
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
