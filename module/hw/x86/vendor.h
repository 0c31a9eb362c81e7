/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_HW_X86_VENDOR_H
#define PCM_HW_X86_VENDOR_H

#include "hw/x86/cpus/tables.h"

extern enum pcm_vendor pcm_vendor;
/* Core counters run only while their bit in IA32_PERF_GLOBAL_CTRL is set. */
extern bool pcm_has_global_control;

#endif /* PCM_HW_X86_VENDOR_H */
