/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the model know of each other. */
#ifndef RIG_MODEL_H
#define RIG_MODEL_H

#include <glib.h>
#include "machine.h"

#define NSEC_PER_SEC	1000000000LL

/* Holds hours of the fastest count to well below one event. */
#define wide_t long double

/* plugin.c */
extern const struct rig_host *host;

/* The runner's "-o NAME=NUMBER". */
long option(const char *name, long otherwise);

/*
 * A file that adds behaviour, such as faults, defines one of these and names
 * it in EXTENSION(). Each member is optional.
 */
struct extension {
	/* Returns whether it carried the request out. */
	bool (*request)(struct rig_request *request);
	/* Any result but RIG_PASS takes the place of the register's. */
	enum rig_result (*before)(struct rig_access *access);
	/* Sees each access that was not left to QEMU, and may change it. */
	void (*after)(struct rig_access *access, enum rig_result *result);
	void (*cpuid)(const struct unit *cpu, uint32_t leaf, uint32_t subleaf,
		      uint32_t out[4]);
};

void add_extension(const struct extension *extension);

#define EXTENSION(name)						\
	static void __attribute__((constructor)) add_##name(void)	\
	{							\
		add_extension(&(name));				\
	}

/* units.c */
extern struct unit **units[RIG_SCOPES];		/* each ends with NULL */
extern struct unit *cpu_units[RIG_MAX_CPUS];	/* by QEMU's number */

void units_build(void);
struct unit *unit_find(const struct rig_unit *name);
bool unit_holds(const struct unit *outer, const struct unit *inner);

/* workload.c; these return false or NAN if there is no such quantity. */
void workload_build(void);
wide_t workload_count(const struct unit *unit, const struct term *terms,
		      int64_t time);
double workload_rate(const struct unit *unit, enum rig_quantity quantity,
		     int64_t time);
unsigned int workload_units(const struct unit *unit, enum rig_quantity id);
bool workload_set_rate(const struct unit *unit, enum rig_quantity quantity,
		       int64_t time, double rate);
void workload_steady(bool on, int64_t time);

/* bus.c */
struct reg {
	uint64_t (*read)(struct reg *reg);
	bool (*write)(struct reg *reg, uint64_t value);	/* false: fault */
	void *owner;
	unsigned int index;
	unsigned int size;
	uint64_t address;
	bool beyond_core;
};

void bus_build(void);
uint64_t bus_locate(const struct unit *unit, enum space space,
		    uint64_t address);
void bus_map(struct reg reg, const struct unit *unit, enum space space,
	     uint64_t address);
void bus_map_rdpmc(struct reg reg, const struct unit *unit, uint32_t index);
enum rig_result bus_access(struct rig_access *access);
bool bus_is_beyond_core(const struct rig_access *access);

/* registers.c */
void registers_add(const struct register_spec *specs);
void registers_reset(bool power_on);
void registers_wrap_in(int64_t ns);

/* boxes.c */
uint64_t box_base(const struct box_spec *spec, const struct unit *unit);
void boxes_add(const struct box_spec *spec);
void boxes_reset(bool power_on);
void boxes_update(bool all);

/* discovery.c; @function is the PCI_AT() of a PCIe function; @table is in MMIO. */
struct discovered {
	const struct box_spec *box;	/* NULL ends a list */
	unsigned int type;
};

void discovery_add(const struct discovered *list, uint64_t function,
		   uint64_t table);

/* power.c */
uint64_t power_limits(const struct unit *die, int64_t time);
uint64_t limit_reasons(const struct unit *die, int64_t time);

/* smn.c; @root is the PCI_AT() of AMD's root complex. */
void smn_add(uint64_t root);

static inline uint64_t width_mask(unsigned int width)
{
	return ~0ULL >> (64 - width);
}

#endif
