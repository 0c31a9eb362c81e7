/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A machine: the tables that say how one part shows the workload. Each file
 * in machines/ defines one. Every array ends with an entry of zeroes.
 */
#ifndef RIG_MACHINE_H
#define RIG_MACHINE_H

#include "hypercall.h"

#define BIT(n)		(1ULL << (n))
#define MAX_TERMS	4
#define MAX_BOXES	16
#define MAX_FIXED	7

struct series;

/* A node of the machine's tree: total, socket, die, and what a die holds. */
struct unit {
	enum rig_scope scope;
	int socket;
	int index;		/* in its socket; a CPU's APIC id */
	unsigned int nth;	/* among those of its scope on its die */
	unsigned int node;	/* its die's number: socket * dies + die */
	unsigned int cpu;	/* QEMU's number for a CPU */
	struct unit *parent;
	int64_t *steps;
	struct series *series[RIG_QUANTITIES];
};

/*
 * A count is a sum of terms. A quantity of a wider scope than the register's
 * comes from the unit above it, one of a narrower scope from all those below,
 * or with .only = N + 1, from the Nth on the die. With EVENLY, the die's sum is
 * split among the register's like; with ELSEWHERE, that of the other dies is.
 */
#define EVENLY		(~0U)
#define ELSEWHERE	(~1U)

struct term {
	enum rig_quantity quantity;
	double scale;
	unsigned int only;
};

enum space {
	SPACE_MSR,		/* for the CPUs in the unit, or else its die */
	SPACE_PCI,		/* on the die's own bus */
	SPACE_PCI_ROOT,		/* on bus 0, over whatever QEMU has there */
	SPACE_MMIO,		/* plus node * mmio_stride */
};

#define PCI_AT(device, function) ((device) << 15 | (function) << 12)
/* Add it for a bus that lies so far below the die's own. */
#define BUSES_BELOW(count)	(-((uint64_t)(count) << 20))

enum register_kind {
	REG_CONSTANT = 1,	/* a write to an MSR faults */
	REG_STORAGE,
	REG_COUNTER,		/* free-running, starts near its wrap */
	REG_THERMAL,		/* valid bit and headroom, as in 0x19c */
	REG_TSC,
	REG_TEMPERATURE_TARGET,	/* only its TCC offset can be written */
	REG_COMPUTED,		/* value_at() gives it */
};

struct register_spec {
	enum register_kind kind;
	enum rig_scope scope;
	uint64_t address;
	struct term terms[MAX_TERMS];
	unsigned int width;	/* of a counter, in bits */
	unsigned int step_ns;	/* a counter moves only this often */
	enum space space;
	unsigned int size;	/* bytes in PCI and MMIO; 4 unless given */
	uint64_t value;
	uint64_t (*value_for)(const struct unit *unit);	/* further bits */
	uint64_t (*value_at)(const struct unit *unit, int64_t time);
	bool (*present)(const struct unit *unit);
};

struct event {
	uint64_t config;
	struct term terms[MAX_TERMS];
	unsigned int counters;	/* those that can count it; 0 for all */
	uint64_t filter_mask, filter;
	uint64_t counter0;	/* only while counter 0 has this config */
};

/* Counters that are programmed: a core's PMU, or an uncore box. */
struct box_spec {
	enum rig_scope scope;
	enum space space;
	bool (*present)(const struct unit *unit);

	/* The nth unit's box is at bases[nth], or else at nth * stride. */
	uint64_t bases[MAX_BOXES];
	uint64_t stride;

	/* The addresses below are relative to the box; 0 if there is none. */
	unsigned int counters, width;
	uint64_t control, control_stride, control_alias;
	uint64_t counter, counter_stride, counter_alias;
	unsigned int control_size;	/* as register_spec's size */
	uint64_t select_mask;		/* the bits that choose the event */
	uint64_t enable_bit;		/* bit 22 unless given */
	uint64_t clear_bit;		/* zeroes the counter when written */
	uint64_t filters[2];		/* the second is bits 63:32 */
	const struct event *events;
	enum rig_quantity clock;	/* for events that are not listed */

	/* Intel's freeze and reset register, which may be at offset 0. */
	bool has_box_control;
	uint64_t box_control, freeze_bits, reset_controls, reset_counters;

	/* An uncore box's counter of its clock. */
	uint64_t clock_control, clock_counter;
	bool half_clock;		/* it counts every other one */

	/* A core's PMU has user, kernel and interrupt bits, and RDPMC. */
	bool core;
	bool intel;			/* AnyThread, 32-bit writes, LVT mask */
	unsigned int rdpmc;		/* uncore: first RDPMC index, or 0 */
	uint64_t global_control, global_status, global_clear;
	struct term fixed[MAX_FIXED];	/* Intel's; there may be holes */
	bool version6;			/* also has its MSRs from 0x1900 on */
};

struct pci_function {
	uint64_t address;	/* PCI_AT() */
	uint16_t device_id;
	uint16_t vendor_id;	/* Intel unless given */
	enum space space;	/* SPACE_PCI unless given */
	bool express;		/* or the kernel knows of only 256 bytes */
	uint32_t class;		/* a system peripheral unless given; a bridge has the next bus */
	bool (*present)(const struct unit *die);
};

enum { EAX, EBX, ECX, EDX };

struct cpuid_patch {
	uint32_t leaf;
	unsigned int reg;
	uint32_t set, clear;
	uint32_t subleaf;	/* 0: all; else the subleaf plus 1 */
	bool (*present)(const struct unit *cpu);
};

struct range {
	uint64_t first, last;
};

struct machine {
	/* Defaults for the runner: QEMU's -cpu and -smp, and the kernel's. */
	const char *cpu, *smp, *cmdline;
	unsigned int mhz;
	/* With that -smp, a word for each NUMA node: its CPUs, for -numa cpu. */
	const char *nodes;

	/* For each die. Unless given, there is a slice for each core id. */
	unsigned int channels, links, slices, stacks;
	double link_bytes_per_clock;	/* at the peak; QPI's unless given */
	unsigned int cores_per_slice;	/* AMD: cores belong to a slice */

	/* How wide "-o tcc_offset=N" may be; 0 if the part has no such offset. */
	unsigned int tcc_offset_bits;

	const struct cpuid_patch *cpuid;
	const struct register_spec *registers;
	const struct box_spec *const *boxes;
	const struct pci_function *pci;
	const struct range *mmio;
	uint64_t mmio_stride;

	/* Multiplies a unit's rate, and the rates that are based on it. */
	double (*rate_factor)(const struct unit *unit, enum rig_quantity id);
	/* A quantity that stays at its upper bound. */
	enum rig_quantity constant;

	/* For what no table can say. See model/model.h. */
	void (*setup)(void);
};

extern const struct machine machine;

#endif
