/* SPDX-License-Identifier: GPL-2.0 */
/* What an architecture supplies inline, because the timer uses it. */
#ifndef PCM_HW_ARCH_H
#define PCM_HW_ARCH_H

#ifdef CONFIG_X86
#include "hw/x86/arch.h"
#else
#error "pcm does not support this architecture"
#endif

#endif /* PCM_HW_ARCH_H */
