# SPDX-License-Identifier: GPL-2.0

$(OUT)/pcmtop/mkserver: $(call objects,pcmtop/mkserver.c)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -o $@ $^
