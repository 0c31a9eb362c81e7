# SPDX-License-Identifier: GPL-2.0
# The manual explains the tools' own metrics too.
$(OUT)/metrics/names: $(OUT)/obj/tools/lib/summary.o
