# SPDX-License-Identifier: GPL-2.0
# Documentation/testing.rst describes the targets and how to add a test.

TOP := $(abspath ..)
OUT := $(TOP)/.build/selftests

# Which suites to run, as shell patterns.
SUITES ?= *

.PHONY: check check-more soak check-kernels lint demo bench packages cflags
check check-more soak check-kernels: packages
	@./run-suites.sh $@ $(foreach pattern,$(SUITES),'$(pattern)')

lint: packages
	@./run-suites.sh check 'lint-*'

demo:
	@./install-packages.sh demo
	@./demo.sh

bench: packages
	@bench/run

packages:
	@./install-packages.sh

# Found on first use, since the packages may not be there before.
LINUX = $(eval LINUX := $(shell rig/cache.sh linux))$(LINUX)
GLIB = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags glib-2.0))

# The demo builds these, and has no kernel source to take the harness from.
HARNESS = -isystem $(LINUX)/tools/testing/selftests
$(addprefix $(OUT)/obj/,rig/%.o lib/%.o reader/%.o guest/rigctl.o): HARNESS =

CPPFLAGS = -D_GNU_SOURCE -I$(TOP) -I$(CURDIR)/lib -I$(CURDIR)/rig $(HARNESS)
CFLAGS = -std=gnu11 -O2 -g -Wall -Wextra -Werror -Wno-unused-parameter \
	 -Wno-missing-field-initializers -Wno-sign-compare -pthread
LDLIBS = -Wl,--as-needed -lkmod -lmuparser -lzstd -lm

cflags:
	@echo $(CPPFLAGS) $(GLIB) -std=gnu11

objects = $(patsubst %.c,$(OUT)/obj/%.o,$(wildcard $1))

$(OUT)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# A machine is its tables and the whole model, in one shared object.
$(OUT)/obj/rig/%.o: CFLAGS += -fPIC -fvisibility=hidden $(GLIB)
MODEL := $(call objects,rig/model/*.c)

$(OUT)/machines/%.so: $(OUT)/obj/rig/machines/%.o $(MODEL)
	@mkdir -p $(@D)
	$(CC) -shared -Wl,-z,defs -o $@ $^ -lglib-2.0 -lm

$(OUT)/machines/%.txt: $(OUT)/obj/rig/machines/%.o $(OUT)/obj/rig/describe.o \
		       $(MODEL)
	@mkdir -p $(@D)
	$(CC) -o $(@:.txt=) $^ -lglib-2.0 -lm
	$(@:.txt=) >$@

$(OUT)/libtest.a: $(call objects,lib/*.c)
	$(RM) $@
	$(AR) rcs $@ $^

# A guest program is guest/NAME.c, or guest/NAME/*.c, or a script.
.SECONDEXPANSION:
GUEST := $(sort $(basename $(wildcard guest/*.c)) \
		$(patsubst %/,%,$(dir $(wildcard guest/*/*.c))))

$(GUEST:%=$(OUT)/%): $(OUT)/%: $$(call objects,$$*.c $$*/*.c) $(OUT)/libtest.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LDLIBS)

$(OUT)/guest/%.sh: guest/%.sh
	install -D $< $@

# Host tests, and the flags and further sources of single guest programs.
include $(wildcard */*.mk)

-include $(shell find $(OUT)/obj -name '*.d' 2>/dev/null)
.SECONDARY:
.DELETE_ON_ERROR:
