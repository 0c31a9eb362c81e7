/* SPDX-License-Identifier: GPL-2.0 */
/* 128-bit integers, for the module and the tools alike. */
#ifndef PCM_COMPAT_INT128_H
#define PCM_COMPAT_INT128_H

#include <linux/types.h>

#define pcm_u128	unsigned __int128
#define pcm_s128	__int128

/* The kernel has no 128-bit division of its own. */
static inline pcm_u128 pcm_divide(pcm_u128 dividend, __u64 divisor)
{
#ifdef __x86_64__
	__u64 high = dividend >> 64, low = dividend, upper = 0;

	if (high >= divisor) {
		upper = high / divisor;
		high %= divisor;
	}
	__asm__ __volatile__("divq %2" : "+a" (low), "+d" (high)
			     : "rm" (divisor) : "cc");
	return (pcm_u128)upper << 64 | low;
#else
	return dividend / divisor;
#endif
}

#endif /* PCM_COMPAT_INT128_H */
