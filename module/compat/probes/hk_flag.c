// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/isolation.h>

int probe[] = { HK_FLAG_DOMAIN, HK_FLAG_TICK };
