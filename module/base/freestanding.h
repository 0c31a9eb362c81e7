/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that the metric code and the CPU tables may assume. They are compiled
 * into the tools and the host tests as well as the module.
 */
#ifndef PCM_FREESTANDING_H
#define PCM_FREESTANDING_H

#include <linux/types.h>

#ifdef __KERNEL__
#include <linux/bits.h>
#include <linux/build_bug.h>
#include <linux/kernel.h>
#include <linux/string.h>
#else
#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s16 s16;
typedef __s32 s32;
typedef __s64 s64;

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#endif
#define noinline		__attribute_noinline__
#define BIT(nr)			(1UL << (nr))
#define BIT_ULL(nr)		(1ULL << (nr))
#endif

#include "../../uapi/pcm.h"

#endif /* PCM_FREESTANDING_H */
