# SPDX-License-Identifier: GPL-2.0
# pcmdump and what is installed with it.

PREFIX ?= /usr/local
O ?= ../.build/tools
CFLAGS ?= -O2 -g -flto=auto

VERSION := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' ../dkms.conf)
PACKAGES := json-c libkmod smartcols
PCM_CFLAGS := -std=gnu11 -D_GNU_SOURCE -DPCM_VERSION='"$(VERSION)"' \
	-Wall -Wextra -Wshadow -Wmissing-prototypes -Wno-unused-parameter \
	-Wno-sign-compare -Wno-missing-field-initializers \
	-I$(CURDIR)/lib -I$(CURDIR)/../module/metrics \
	$(shell pkg-config --cflags $(PACKAGES))
PCM_LIBS := $(shell pkg-config --libs $(PACKAGES)) -lpfm

SOURCES := $(wildcard lib/*.c pcmdump/*.c)
METRICS := $(wildcard ../module/metrics/*.c)
OBJECTS := $(patsubst %.c,$(O)/obj/%.o,$(SOURCES) $(METRICS:../module/%=%))

vpath metrics/%.c ../module

.PHONY: all clean
.DELETE_ON_ERROR:

all: $(O)/pcmdump

$(O)/pcmdump: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(PCM_LIBS)

$(O)/obj/%.o: %.c Makefile ../dkms.conf
	@mkdir -p $(@D)
	$(CC) $(PCM_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

clean:
	rm -rf $(O)

-include $(OBJECTS:.o=.d)
