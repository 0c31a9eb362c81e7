# SPDX-License-Identifier: GPL-2.0
# pcmdump, pcmplot, pcmtop and what is installed with them.

SHELL := bash
PREFIX ?= /usr/local
O ?= ../.build/tools
CFLAGS ?= -O2 -g -flto=auto
# perf's event names come from this: a kernel's tree, or a tar file of one.
KERNEL_SOURCE ?= $(lastword $(shell ls -v /usr/src/linux-source-*.tar.xz 2>/dev/null))

VERSION := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' ../dkms.conf)
PACKAGES := json-c libkmod libpci libzstd muparser smartcols
PCM_CPPFLAGS := -D_GNU_SOURCE -I$(CURDIR)/lib -I$(CURDIR)/../module/metrics \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
PCM_CFLAGS := $(PCM_CPPFLAGS) -std=gnu11 -DPCM_VERSION='"$(VERSION)"' \
	-Wall -Wextra -Wshadow -Wmissing-prototypes -Wno-unused-parameter \
	-Wno-sign-compare -Wno-missing-field-initializers
PCM_LIBS := $(shell pkg-config --libs $(PACKAGES)) -lm -lpfm -pthread

objects = $(patsubst %.c,$(O)/obj/%.o,$(patsubst ../module/%,%,$(wildcard $1)))
LIBRARY := $(call objects,lib/*.c lib/*/*.c ../module/metrics/*.c)
PCMDUMP := $(call objects,pcmdump/*.c)
PCMTOP := $(call objects,pcmtop/*.c)
PCMPLOT := $(call objects,pcmplot/*.c)

# pcmdump looks for it from its own directory, in the build as when installed.
EVENT_LISTS := $(if $(KERNEL_SOURCE),$(O)/../share/pcm/event-lists)
LISTS_IN_KERNEL := tools/perf/pmu-events/arch/x86

vpath metrics/%.c ../module

.PHONY: all clean flags install uninstall FORCE
.DELETE_ON_ERROR:

all: $(O)/pcmdump $(O)/pcmplot $(O)/pcmtop $(EVENT_LISTS)

$(O)/pcmdump: $(LIBRARY) $(PCMDUMP)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(PCM_LIBS)

# It is one more format of pcmdump's printer.
$(PCMPLOT): PCM_CFLAGS += -Ipcmdump
$(O)/pcmplot: $(LIBRARY) $(filter-out %/main.o,$(PCMDUMP)) $(PCMPLOT)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(PCM_LIBS)

$(PCMTOP): PCM_CFLAGS += $(shell pkg-config --cflags ncursesw)
$(O)/pcmtop: $(LIBRARY) $(PCMTOP)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(PCM_LIBS) \
		$(shell pkg-config --libs ncursesw)

# Rewritten only when it differs, so that another source makes the lists again
$(O)/kernel-source: FORCE
	@mkdir -p $(@D)
	@cmp -s - $@ <<<'$(KERNEL_SOURCE)' || { $(RM) $@; echo '$(KERNEL_SOURCE)' >$@; }

$(O)/../share/pcm/event-lists: event-lists/convert.py $(O)/kernel-source $(KERNEL_SOURCE)
	@mkdir -p $(@D) && $(RM) $@
ifeq ($(wildcard $(KERNEL_SOURCE)/.),)
	work=$$(mktemp -d) && trap 'rm -r $$work' EXIT && \
	tar -xf $(KERNEL_SOURCE) -C $$work --strip-components=1 \
		--wildcards '*/$(LISTS_IN_KERNEL)' && \
	$< $$work/$(LISTS_IN_KERNEL) >$@
else
	$< $(KERNEL_SOURCE)/$(LISTS_IN_KERNEL) >$@
endif

# For the fuzzers
$(O)/libpcmdump.a: $(filter-out %/main.o,$(LIBRARY) $(PCMDUMP))
	$(RM) $@
	$(AR) rcs $@ $^

flags:
	@echo $(PCM_CPPFLAGS) $(PCM_LIBS)

$(O)/obj/%.o: %.c Makefile ../dkms.conf
	@mkdir -p $(@D)
	$(CC) $(PCM_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# These two remove their target first: "sudo make install" leaves it to root.
$(O)/%.1: ../Documentation/%.rst ../dkms.conf
	@mkdir -p $(@D) && $(RM) $@
	sed 's/^:Manual section: 1$$/&\n:Version: pcm $(VERSION)/' $< | \
		rst2man --halt=warning >$@

$(O)/pcmdump-explain.1: $(O)/explain.1
	cp -f $< $@

# Written at each installation, since PREFIX may differ.
$(O)/%.service: systemd/%.service.in FORCE
	@mkdir -p $(@D) && $(RM) $@
	sed 's|@PREFIX@|$(PREFIX)|' $< >$@

# DIRECTORY:FILE, below PREFIX
INSTALLED := \
	bin:$(O)/pcmdump \
	bin:$(O)/pcmtop \
	bin:$(O)/pcmplot \
	include/linux:../uapi/pcm.h \
	lib/systemd/system:$(O)/pcmdump-prometheus.service \
	lib/systemd/system:$(O)/pcmdump-recorder.service \
	share/bash-completion/completions:completion/pcmdump \
	share/doc/pcmdump/examples:examples/reader.c \
	share/doc/pcmdump/examples:prometheus/pcm.grafana.json \
	share/doc/pcmdump/examples:prometheus/pcm.rules.yml \
	share/man/man1:$(O)/pcmdump-explain.1 \
	share/man/man1:$(O)/pcmdump.1 \
	share/man/man1:$(O)/pcmplot.1 \
	share/man/man1:$(O)/pcmtop.1 \
	$(EVENT_LISTS:%=share/pcm:%)
directory = $(firstword $(subst :, ,$1))
source = $(lastword $(subst :, ,$1))
target = '$(DESTDIR)$(PREFIX)/$(directory)/$(notdir $(source))'

define newline


endef

install: $(foreach entry,$(INSTALLED),$(call source,$(entry)))
	$(foreach entry,$(INSTALLED),install -D \
		-m $(if $(filter bin:%,$(entry)),755,644) \
		$(call source,$(entry)) $(call target,$(entry))$(newline))
	@$(if $(EVENT_LISTS),,echo "No kernel source, so no lists of perf's event names;" \
		"install linux-source, or set KERNEL_SOURCE." >&2)

# The directories that a bare /usr/local has are not ours to remove.
uninstall:
	rm -f $(foreach entry,$(INSTALLED) share/pcm:event-lists,$(call target,$(entry)))
	for dir in include/linux lib/systemd{/system,} share/man/man1 share/pcm \
		share/bash-completion{/completions,} \
		share/doc{/pcmdump{/examples,},}; do \
		dir='$(DESTDIR)$(PREFIX)'/$$dir; \
		[ ! -d "$$dir" ] || rmdir --ignore-fail-on-non-empty "$$dir"; \
	done

clean:
	rm -rf $(O)

-include $(patsubst %.o,%.d,$(LIBRARY) $(PCMDUMP) $(PCMPLOT) $(PCMTOP))
