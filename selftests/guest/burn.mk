# SPDX-License-Identifier: GPL-2.0
# Loading libraries would add a million instructions.
$(OUT)/guest/burn: LDLIBS := -static
