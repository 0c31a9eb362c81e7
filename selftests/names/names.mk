# SPDX-License-Identifier: GPL-2.0
$(OUT)/names/no-events.so: names/no-events.c
	@mkdir -p $(@D)
	$(CC) -D_GNU_SOURCE $(CFLAGS) -shared -fPIC -o $@ $<
