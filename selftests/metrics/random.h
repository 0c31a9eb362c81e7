/* SPDX-License-Identifier: GPL-2.0 */
/* Seeded numbers. Each test is a process of its own, so it starts afresh. */
#ifndef RANDOM_H
#define RANDOM_H

#include <stdlib.h>

#include "module/metrics/metrics.h"

static inline u64 random_u64(void)
{
	static unsigned short seed[3] = { 0x70, 0x63, 0x6d };
	u64 high = (u32)jrand48(seed);

	return high << 32 | (u32)jrand48(seed);
}

static inline u64 random_between(u64 low, u64 high)
{
	return low + random_u64() % (high - low + 1);
}

/* Below 2^@bits. Each length is as likely, and edge cases are common. */
static inline pcm_u128 random_bits(unsigned int bits)
{
	pcm_u128 ones = ~(pcm_u128)0 >> (128 - random_between(1, bits));
	pcm_u128 high = random_u64();

	switch (random_between(0, 7)) {
	case 0:
		return ones;
	case 1:
		return ones ^ ones >> 1;
	default:
		return (high << 64 | random_u64()) & ones;
	}
}

#endif /* RANDOM_H */
