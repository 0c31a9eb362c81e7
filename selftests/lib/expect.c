// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include "expect.h"

#define MAX_SOCKETS	8
#define MAX_PARTS	128

#define KIND(scope)	(1U << RIG_##scope)
#define SUMS		(KIND(SOCKET) | KIND(TOTAL))
#define CPUS		(KIND(CPU) | KIND(CORE) | SUMS)
#define CHANNELS	(KIND(CHANNEL) | SUMS)
#define LINKS		(KIND(LINK) | SUMS)
#define SLICES		(KIND(SLICE) | SUMS)
#define STACKS		(KIND(STACK) | SUMS)

#define BYTES(group, kinds, a, b)					\
	{ group, kinds, CELL_COUNT, { a "_bytes", b "_bytes" } },	\
	{ group, kinds, 0, { a "_bytes_per_sec", b "_bytes_per_sec" } }
#define RING(name, a, b) \
	"l3_" name "_ring_" a "_percent", "l3_" name "_ring_" b "_percent"
#define QUEUE(name)							\
	"l3_" name "_latency_ns", "l3_" name "_latency_clocks",		\
	"l3_" name "_depth", "l3_" name "_busy_percent",		\
	"l3_" name "_inserts_per_sec"

static const struct family {
	const char *group;
	unsigned int kinds, flags;
	const char *metrics[10];
} families[] = {
	{ "core", CPUS, CELL_COUNT,
	  { "cycles", "instructions", "l2_misses", "l3_misses", "smi" } },
	{ "core", CPUS, 0,
	  { "ipc", "freq_percent", "freq_mhz", "c0_percent", "c1_percent",
	    "c3_percent", "c6_percent", "c7_percent",
	    "thermal_headroom_celsius" } },
	{ "socket", CHANNELS, CELL_COUNT,
	  { "mem_read_bytes", "mem_write_bytes", "mem_bytes" } },
	{ "socket", CHANNELS, 0,
	  { "mem_read_bytes_per_sec", "mem_write_bytes_per_sec",
	    "mem_bytes_per_sec" } },
	{ "socket", SUMS, CELL_COUNT | CELL_COARSE,
	  { "package_joules", "dram_joules", "core_joules" } },
	{ "socket", SUMS, CELL_COARSE,
	  { "package_watts", "dram_watts", "core_watts" } },
	{ "socket", SUMS, 0,
	  { "pkg_c0_percent", "pkg_c2_percent", "pkg_c3_percent",
	    "pkg_c6_percent", "pkg_c7_percent", "pkg_c8_percent",
	    "pkg_c9_percent", "pkg_c10_percent" } },
	{ "link", LINKS, CELL_COUNT, { "link_in_bytes", "link_out_bytes" } },
	{ "link", LINKS, 0,
	  { "link_in_bytes_per_sec", "link_out_bytes_per_sec" } },
	{ "cache", CPUS, 0,
	  { "l2_hit_percent", "l3_hit_percent", "l2_mpki", "l3_mpki" } },
	{ "topdown", CPUS, 0,
	  { "retiring_percent", "bad_speculation_percent",
	    "frontend_bound_percent", "backend_bound_percent" } },
	{ "l3:hits", SLICES, CELL_ESTIMATED, { "l3_hits_bytes_per_sec" } },
	{ "l3:hits", SLICES, 0,
	  { "l3_lookup_hit_percent", "l3_data_ring_bytes_per_sec",
	    RING("data", "up", "down") } },
	{ "l3:misses", SLICES, CELL_ESTIMATED, { "l3_misses_bytes_per_sec" } },
	{ "l3:misses", SLICES, 0,
	  { "l3_address_ring_per_sec", RING("address", "up", "down") } },
	{ "l3:writebacks", SLICES, 0,
	  { "l3_writeback_bytes_per_sec", "l3_invalidate_ring_per_sec",
	    RING("invalidate", "odd", "even") } },
	{ "l3:bounces", SLICES, 0,
	  { "l3_bounces_per_sec", "l3_ack_ring_per_sec",
	    RING("ack", "up", "down") } },
	{ "l3:ingress", SLICES, 0, { QUEUE("ingress") } },
	{ "l3:read-latency", SLICES, 0, { QUEUE("read") } },
	{ "l3:miss-latency", SLICES, 0, { QUEUE("miss") } },
	{ "l3:requests", SLICES, 0, { QUEUE("request") } },
	{ "power", KIND(CORE) | SUMS, 0, { "temperature_celsius" } },
	{ "power", SUMS, 0,
	  { "power_limit_watts", "power_limit_short_watts", "limit_thermal_percent",
	    "limit_power_percent", "limit_current_percent", "limit_prochot_percent",
	    "uncore_freq_mhz" } },
	{ "power", SUMS, CELL_COUNT | CELL_COARSE, { "platform_joules", "graphics_joules" } },
	{ "power", SUMS, CELL_COARSE,
	  { "platform_watts", "graphics_watts", "throttled_percent",
	    "dram_throttled_percent" } },
	{ "memory", CHANNELS, 0,
	  { "mem_busy_percent", "mem_read_latency_ns", "mem_page_hit_percent",
	    "mem_page_conflict_percent" } },
	BYTES("memory", SUMS, "hbm_read", "hbm_write"),
	BYTES("memory", SUMS, "cxl_read", "cxl_write"),
	BYTES("numa", SUMS, "mem_local", "mem_remote"),
	{ "numa", SUMS, 0, { "mem_remote_percent" } },
	{ "link-use", LINKS, 0, { "link_busy_percent", "link_l0p_percent", "link_l1_percent" } },
	BYTES("io", STACKS, "io_read", "io_write"),
	BYTES("io", STACKS, "mmio_read", "mmio_write"),
	{ "ddio", SUMS, 0, { "ddio_read_hit_percent", "ddio_write_hit_percent" } },
	{ "branch", CPUS, 0, { "branch_miss_percent", "branch_mpki" } },
	{ "tlb", CPUS, 0, { "dtlb_mpki", "itlb_mpki" } },
	{ "flops", CPUS, CELL_COUNT, { "flops" } },
	{ "flops", CPUS, 0, { "flops_per_sec" } },
	{}
};

static const struct part {
	const char *name;
	enum rig_quantity quantity;
} parts[] = {
	{ "die", RIG_PKG_JOULES },
	{ "core", RIG_CORE_C6 },
	{ "channel", RIG_READ_BYTES },
	{ "link", RIG_LINK_IN_BYTES },
	{ "slice", RIG_SLICE_CLOCKS },
	{ "stack", RIG_IO_READ_BYTES },
	{}
};

static bool listed(const char *list, const char *word)
{
	size_t length = strlen(word);

	for (const char *at = list; (at = strstr(at, word)); at++)
		if ((at == list || at[-1] == ',') &&
		    (!at[length] || at[length] == ','))
			return true;
	return false;
}

/* Cells of the other kinds are there too, for expect_flag() to turn on. */
static void add_instance(struct expectation *all, const char *groups,
			 const char *name)
{
	unsigned int kind = 1U << rig_unit(name).scope;
	const char *instance = NULL;

	for (const struct family *each = families; each->group; each++) {
		unsigned int flags = each->flags;

		if (!listed(groups, each->group))
			continue;
		if (each->kinds & kind)
			flags |= CELL_EXPECTED;
		for (const char *const *metric = each->metrics; *metric;
		     metric++) {
			instance = instance ?: strdup(name);
			all->cells = reallocarray(all->cells, all->nr_cells + 1,
						  sizeof(*all->cells));
			if (!all->cells || !instance)
				err(1, "cells");
			all->cells[all->nr_cells++] =
				(struct cell){ instance, *metric, flags, 1 };
		}
	}
}

static void add_socket(struct expectation *all, const char *groups, int id)
{
	char name[64];

	snprintf(name, sizeof(name), "socket%d", id);
	if (!rig_units(name, RIG_TSC))
		return;
	add_instance(all, groups, name);
	rig_set_rate(name, RIG_SMIS, 3e5 + 1e5 * id);

	for (const struct part *part = parts; part->name; part++) {
		for (int index = 0; index < MAX_PARTS; index++) {
			snprintf(name, sizeof(name), "socket%d_%s%d", id,
				 part->name, index);
			if (rig_units(name, part->quantity))
				add_instance(all, groups, name);
		}
	}
}

struct expectation *expect_groups(const char *groups)
{
	struct expectation *all = calloc(1, sizeof(*all));
	long nr_cpus = sysconf(_SC_NPROCESSORS_CONF);
	char name[64];

	if (!all)
		err(1, "cells");
	for (int cpu = 0; cpu < nr_cpus; cpu++) {
		snprintf(name, sizeof(name),
			 "/sys/devices/system/cpu/cpu%d/topology", cpu);
		if (access(name, F_OK))
			continue;
		snprintf(name, sizeof(name), "cpu%d", cpu);
		add_instance(all, groups, name);
	}
	for (int id = 0; id < MAX_SOCKETS; id++)
		add_socket(all, groups, id);
	add_instance(all, groups, "total");
	if (!all->nr_cells)
		errx(1, "'%s' names no group", groups);
	return all;
}

static void change(struct expectation *all, const char *patterns,
		   unsigned int set, unsigned int clear, double percent)
{
	char *copy = strdup(patterns), *rest = copy, *pattern, name[128];

	while ((pattern = strsep(&rest, ","))) {
		bool whole = strchr(pattern, '/'), found = false;

		for (unsigned int i = 0; i < all->nr_cells; i++) {
			struct cell *cell = &all->cells[i];

			if (whole)
				stpcpy(stpcpy(stpcpy(name, cell->instance), "/"),
				       cell->metric);
			if (fnmatch(pattern, whole ? name : cell->metric, 0))
				continue;
			cell->flags = (cell->flags | set) & ~clear;
			cell->percent = percent ?: cell->percent;
			found = true;
		}
		if (!found)
			errx(1, "'%s' matches no metric", pattern);
	}
	free(copy);
}

void expect_flag(struct expectation *all, const char *patterns,
		 enum cell_flag flag, bool on)
{
	change(all, patterns, on ? flag : 0, on ? 0 : flag, 0);
}

void expect_within(struct expectation *all, const char *patterns,
		   double percent)
{
	change(all, patterns, 0, 0, percent);
}

bool expect_option(struct expectation *all, int option, const char *argument)
{
	double percent;
	char *rest;

	switch (option) {
	case 'x':
	case 'a':
		expect_flag(all, argument, CELL_EXPECTED, option == 'a');
		break;
	case 'e':
	case 'E':
		expect_flag(all, argument, CELL_ESTIMATED, option == 'e');
		break;
	case 'p':
		expect_flag(all, argument, CELL_PARTIAL, true);
		break;
	case 's':
		expect_flag(all, argument, CELL_COARSE, true);
		break;
	case 'u':
		expect_flag(all, argument, CELL_UNJUDGED, true);
		break;
	case 't':
		percent = strtod(argument, &rest);
		expect_within(all, rest + (*rest == ':'), percent);
		break;
	default:
		return false;
	}
	return true;
}

/* With no metric, the instance's first cell. */
struct cell *expect_find(struct expectation *all, const char *instance,
			 const char *metric)
{
	const char *other = NULL;

	for_each_cell(cell, all) {
		if (cell->instance == other)
			continue;
		if (strcmp(cell->instance, instance) != 0)
			other = cell->instance;
		else if (!metric || !strcmp(cell->metric, metric))
			return cell;
	}
	return NULL;
}
