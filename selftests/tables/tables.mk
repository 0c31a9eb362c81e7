# SPDX-License-Identifier: GPL-2.0
# The host programs of tables/ and metrics/, which link the module's own code.

UBSAN := -fsanitize=undefined -fno-sanitize-recover
module_objects = $(patsubst $(TOP)/%.c,$(OUT)/obj/%.o, \
			    $(wildcard $(TOP)/module/$1/*.c))

$(OUT)/obj/module/%.o: $(TOP)/module/%.c tables/tables.mk
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(UBSAN) -MMD -MP -c -o $@ $<

$(OUT)/obj/tools/%.o: $(TOP)/tools/%.c tables/tables.mk
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(UBSAN) -MMD -MP -c -o $@ $<

$(OUT)/obj/tables/%.o: CFLAGS += -O1 $(GLIB)
$(OUT)/obj/metrics/%.o: CFLAGS += -O1 $(UBSAN)

$(OUT)/tables/events $(OUT)/tables/support: $(call objects,tables/codes.c tables/lists.c)
$(OUT)/tables/msrs $(OUT)/tables/support: $(OUT)/obj/tables/drivers.o
$(addprefix $(OUT)/tables/,events msrs support): $(OUT)/obj/tables/linux.o
$(OUT)/tables/%: $(OUT)/obj/tables/%.o $(OUT)/obj/tables/walk.o \
		 $(call module_objects,hw/x86/cpus) $(call module_objects,metrics)
	@mkdir -p $(@D)
	$(CC) $(UBSAN) -o $@ $^ -Wl,--as-needed -lglib-2.0 -ljson-c -lpfm

$(OUT)/metrics/%: $(OUT)/obj/metrics/%.o $(call module_objects,metrics) \
		  $(OUT)/obj/tools/lib/number.o $(OUT)/obj/tools/lib/shortcut.o
	@mkdir -p $(@D)
	$(CC) $(UBSAN) -o $@ $^ -Wl,--as-needed -lgmp -lm

.PHONY: support-table
support-table: packages
	@mkdir -p $(OUT)
	tables/support.sh >$(OUT)/hardware.rst
	cp $(OUT)/hardware.rst $(TOP)/Documentation
