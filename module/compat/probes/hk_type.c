// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/isolation.h>

int probe[] = { HK_TYPE_DOMAIN, HK_TYPE_TICK };
