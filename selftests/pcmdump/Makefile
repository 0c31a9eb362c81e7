# SPDX-License-Identifier: GPL-2.0
# The helpers of pcmdump's host tests, and its fuzzers.

OUT := ../../.build/selftests/pcmdump
FUZZERS := $(OUT)/fuzz-stream $(OUT)/fuzz-text
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_SECONDS ?= 300

.PHONY: bench helpers fuzzers fuzz FORCE
helpers: $(OUT)/mkstream
bench: $(OUT)/plain-events
fuzzers: $(OUT)/mkstream $(OUT)/events $(FUZZERS)

fuzz:
	./fuzz.sh -max_total_time=$(FUZZ_SECONDS)

$(OUT)/mkstream: mkstream.c ../../uapi/pcm.h
	@mkdir -p $(@D)
	$(CC) -O2 -Wall -Werror -o $@ $<

TOOLS_FLAGS = $(shell $(MAKE) -s --no-print-directory -C ../../tools flags)

# For the benchmark: built and linked as pcmdump is
$(OUT)/plain-events: events.c FORCE
	$(MAKE) -C ../../tools all ../.build/tools/libpcmdump.a
	$(CC) -O2 -flto=auto -I../../tools/pcmdump -o $@ $< ../../.build/tools/libpcmdump.a \
		-Wl,--no-as-needed $(TOOLS_FLAGS)

# All of pcmdump but main(), with the sanitizers
$(OUT)/libpcmdump.a: FORCE
	$(MAKE) -C ../../tools O=$(abspath $(OUT)) CC=clang \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' $(abspath $@)

$(FUZZERS): DRIVER := -fsanitize=fuzzer
$(FUZZERS) $(OUT)/events: $(OUT)/%: %.c $(OUT)/libpcmdump.a
	clang $(SANITIZE) $(DRIVER) -I../../tools/pcmdump -o $@ $^ $(TOOLS_FLAGS)
