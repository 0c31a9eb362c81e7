/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Fixed-point arithmetic. Amounts and rates are 128 bits wide, 32 of them
 * after the point: that holds every RAPL unit exactly, and a year of the
 * fastest counter still leaves room to multiply by 10^9.
 */
#ifndef PCM_FIXED_H
#define PCM_FIXED_H

#include "../base/freestanding.h"
#include "../compat/int128.h"

#define PCM_FRACTION_BITS	32
#define PCM_NS_PER_SEC		1000000000ULL

/* The change of a register that wraps; @mask has a one for each of its bits. */
static inline u64 pcm_wrapped_delta(u64 before, u64 after, u64 mask)
{
	return (after - before) & mask;
}

/* What one count is worth, from a counter's mul and div */
static inline s64 pcm_scale(s32 mul, u32 div)
{
	return (s64)mul * (s64)BIT_ULL(PCM_FRACTION_BITS) / (s64)div;
}

static inline pcm_u128 pcm_per_second(pcm_u128 amount, u64 window_ns)
{
	return window_ns ? pcm_divide(amount * PCM_NS_PER_SEC, window_ns) : 0;
}

/*
 * @factor * @numerator / @denominator in fixed point. The operands have the
 * same scale, whichever it is; @denominator is not 0; @factor is below 2^32.
 */
static inline pcm_u128 pcm_ratio(pcm_u128 numerator, pcm_u128 denominator,
				 u64 factor)
{
	u64 high = (numerator | denominator) >> 64;

	if (high) {
		unsigned int shift = 64 - __builtin_clzll(high);

		numerator >>= shift;
		denominator >>= shift;
	}
	return pcm_divide((pcm_u128)(u64)numerator *
			  (u64)(factor << PCM_FRACTION_BITS),
			  (u64)denominator ?: 1);
}

#endif /* PCM_FIXED_H */
