/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_HW_X86_VENDOR_H
#define PCM_HW_X86_VENDOR_H

#include "hw/x86/cpus/tables.h"

/* Fixed and free-running uncore counters of Intel have no event to select. */
#define INTEL_UNCORE_NO_SELECT	0xff

extern enum pcm_vendor pcm_vendor;
/* Core counters run only while their bit in IA32_PERF_GLOBAL_CTRL is set. */
extern bool pcm_has_global_control;
/* The temperature from which Intel's sensors count down; 0 if it is unknown */
extern unsigned int pcm_tj_max;

#endif /* PCM_HW_X86_VENDOR_H */
