# SPDX-License-Identifier: GPL-2.0
# With no C library, a 32-bit program needs no 32-bit packages.
$(OUT)/obj/guest/reader32.o $(OUT)/guest/reader32: private CFLAGS += \
	-m32 -ffreestanding -fno-pie -no-pie -fno-stack-protector -nostdlib \
	-static -e reader32 -idirafter /usr/include/$(shell $(CC) -print-multiarch)
$(OUT)/guest/reader32: private LDLIBS =
