/* SPDX-License-Identifier: GPL-2.0 */
/* Makes the hardware misbehave, and mends it. */
#ifndef LIB_FAULT_H
#define LIB_FAULT_H

#include "../rig/faults.h"
#include "rig.h"

/* The uncore's PCI functions on snb-ep, for the model and for the kernel */
#define UNCORE_PCI(socket, device, function) \
	((0x3f + 0x20 * (socket)) << 20 | (device) << 15 | (function) << 12)
#define PCI_DEVICES "/sys/bus/pci/devices"

/* An MSR as the instance's CPUs see it, or a range of PCI addresses */
void fault_msr(const char *instance, enum rig_fault kind, uint32_t address,
	       uint64_t value);
void fault_pci(enum rig_fault kind, uint32_t first, uint32_t size);
/* Stops that CPU for a time, interrupts and all, and leaves the caller there. */
void fault_stall(unsigned int cpu, int64_t ns);
/* How many accesses have been changed since the faults were last cleared */
uint64_t fault_hits(void);
void fault_clear(void);

/* No faults, seeded rates and no pcm, whatever an earlier test left behind */
void machine_mend(void);

#endif
