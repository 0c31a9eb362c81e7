/* SPDX-License-Identifier: GPL-2.0 */
/* What the lines that hooks.patch adds to QEMU may call. */
#ifndef RIG_HOOKS_H
#define RIG_HOOKS_H

#include "rig-plugin.h"

extern struct rig_host rig_host;

static inline void rig_tally(int cpu, enum rig_tally tally)
{
	rig_host.tallies[cpu][tally]++;
}

/* rig-glue.c */
void rig_start(void);
uint64_t rig_tsc(void);
void rig_cpuid(const uint64_t in[4], uint32_t out[4]);
bool rig_cpu_read(enum rig_bus bus, uintptr_t return_address);
bool rig_wrmsr(uint64_t value, uintptr_t return_address);
bool rig_pci(uint32_t address, unsigned int size, bool write, uint32_t *value);

/* rig-sched.c */
void rig_run_cpus(void);
void rig_yield(void);
void rig_stall(int64_t ns);
void rig_spend(int64_t ns);
void rig_skip_time(int64_t ns);

/* hw/intc/apic.c */
void rig_apic_pmi(DeviceState *apic, bool then_mask);

#endif
