# SPDX-License-Identifier: GPL-2.0
# reader.c reads the device with the code that pcmdump uses.
CPPFLAGS += -iquote $(TOP)/tools/lib -iquote $(TOP)/module/metrics

READER := $(wildcard $(TOP)/tools/lib/*.c $(TOP)/tools/lib/owners/*.c $(TOP)/module/metrics/*.c)

$(OUT)/libtest.a: $(READER:$(TOP)/%.c=$(OUT)/obj/reader/%.o)

$(OUT)/obj/reader/%.o: $(TOP)/%.c Makefile
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<
