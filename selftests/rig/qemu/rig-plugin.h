/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The interface between QEMU and a machine model, which is a shared object.
 * QEMU holds its big lock around every call, so a model needs no locking.
 * Times are nanoseconds of the virtual clock.
 */
#ifndef RIG_PLUGIN_H
#define RIG_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RIG_MAX_CPUS 256

enum rig_bus {
	RIG_BUS_MSR,
	RIG_BUS_RDPMC,
	RIG_BUS_PCI,		/* bus << 20 | devfn << 12 | offset */
	RIG_BUS_MMIO,
};

enum rig_result {
	RIG_PASS,		/* not the model's: QEMU handles it */
	RIG_DONE,
	RIG_FAULT,		/* #GP, or all ones from PCI and MMIO */
};

enum rig_tally {
	RIG_TALLY_IPIS,		/* received */
	RIG_TALLY_TIMER_IRQS,
	RIG_TALLY_PMIS,
	RIG_TALLY_HALTS,
	RIG_TALLY_EXECUTED,	/* instructions; only under -icount */
	RIG_TALLIES
};

struct rig_access {
	enum rig_bus bus;
	unsigned int cpu;
	unsigned int size;
	bool write;
	uint64_t address;
	uint64_t value;
};

struct rig_cpu {
	bool present;
	unsigned int apic_id, socket, die, core, thread;
};

struct rig_host {
	/* Indexed by the CPU numbers that both sides pass. */
	struct rig_cpu cpus[RIG_MAX_CPUS];
	uint64_t tallies[RIG_MAX_CPUS][RIG_TALLIES];

	int64_t (*now)(void);
	void (*set_timer)(int64_t when);
	void (*raise_pmi)(unsigned int cpu, bool then_mask);
	void (*map_mmio)(uint64_t base, uint64_t size);
	/* These act on the CPU that is calling the model. */
	void (*stall)(int64_t ns);
	void (*spend)(int64_t ns);
	bool (*copy)(uint64_t guest_address, void *data, size_t size,
		     bool to_guest);
};

struct rig_plugin {
	/* Returns the TSC's frequency in kHz. */
	uint32_t (*start)(const struct rig_host *host);
	/* Power-on, and the wake from S3. */
	void (*reset)(void);
	/* Returns how long the machine stays in S3. */
	int64_t (*suspend)(void);
	void (*timer)(void);
	/* in: RAX, RBX, RCX, RDX; out: what QEMU would answer, to change. */
	void (*cpuid)(unsigned int cpu, const uint64_t in[4], uint32_t out[4]);
	enum rig_result (*access)(struct rig_access *access);
};

extern const struct rig_plugin rig_plugin;

#endif
