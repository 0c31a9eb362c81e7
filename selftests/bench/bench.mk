# SPDX-License-Identifier: GPL-2.0

$(OUT)/bench/cost: $(call objects,bench/cost.c bench/meter.c bench/recording.c \
		   bench/monitors.c bench/screen.c) $(OUT)/libtest.a
$(OUT)/bench/printf-rows: $(call objects,bench/printf-rows.c)
$(OUT)/bench/switches: $(call objects,bench/switches.c) $(OUT)/libtest.a
$(OUT)/bench/cost $(OUT)/bench/printf-rows $(OUT)/bench/switches:
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -o $@ $^ $(LDLIBS)
