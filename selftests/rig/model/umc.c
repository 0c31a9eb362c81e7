// SPDX-License-Identifier: GPL-2.0
/*
 * The counters of AMD's memory controllers do not wrap. They stop at 48 ones
 * and set bit 48, until they are written.
 */
#include "model.h"

/* Controls and counters alternate. */
#define FIRST_CONTROL	0xc0010800
#define LAST_COUNTER	0xc001087f
#define OVERFLOW	BIT(48)

static void saturate(struct rig_access *access, enum rig_result *result)
{
	if (access->bus == RIG_BUS_MSR && !access->write &&
	    access->address > FIRST_CONTROL &&
	    access->address <= LAST_COUNTER && access->address % 2 &&
	    access->value >= OVERFLOW)
		access->value = OVERFLOW | (OVERFLOW - 1);
}

static const struct extension umc = { .after = saturate };

EXTENSION(umc)
