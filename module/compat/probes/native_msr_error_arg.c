// SPDX-License-Identifier: GPL-2.0
#include <linux/build_bug.h>
#include <linux/kernel.h>
#include <asm/msr.h>

static_assert(sizeof(native_read_msr_safe(0, NULL)) == sizeof(u64));
