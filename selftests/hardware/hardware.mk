# SPDX-License-Identifier: GPL-2.0
# This runs on an owner's machine, so it needs nothing of the rig.

HARDWARE := $(addprefix $(OUT)/hardware/,load lost prices)

$(HARDWARE): $(OUT)/hardware/%: hardware/%.c hardware/timing.h
	@mkdir -p $(@D)
	$(CC) -D_GNU_SOURCE -O2 -Wall -pthread -o $@ $<

# What is built in the checkout comes before what is installed.
.PHONY: check-hardware
check-hardware: $(HARDWARE)
	@PATH="$(TOP)/.build/tools:$$PATH" hardware/check.sh $< \
		$(wildcard $(TOP)/pcm.ko)
