// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdio.h>
#include <string.h>
#include "truth.h"

#define PARTS		8
#define MAX_SOCKETS	8
#define MAX_CORES	32
#define TJ_MAX		100

#define RING(name, a, b, first, second)					\
	{ "l3_" name "_ring_" a "_percent", { first }, RIG_SLICE_CLOCKS, 100 },\
	{ "l3_" name "_ring_" b "_percent", { second }, RIG_SLICE_CLOCKS, 100 }

#define QUEUE(name, queue)						\
	{ "l3_" name "_latency_clocks", { RIG_##queue##_OCCUPANCY },	\
	  RIG_##queue##_INSERTS, 1 },					\
	{ "l3_" name "_depth", { RIG_##queue##_OCCUPANCY },		\
	  RIG_SLICE_CLOCKS, 1 },					\
	{ "l3_" name "_busy_percent", { RIG_##queue##_BUSY },		\
	  RIG_SLICE_CLOCKS, 100 },					\
	{ "l3_" name "_inserts", { RIG_##queue##_INSERTS } }

/* The power controller's clock ticks once a nanosecond. */
#define TIME_SHARE(name, quantity) \
	{ name "_percent", { RIG_##quantity }, RIG_PCU_CLOCKS, 100e9 }

/*
 * A sum of parts, where a negative one is subtracted, times the scale if there
 * is one. With a divisor, it is a ratio of means over units.
 */
static const struct formula {
	const char *metric;
	int parts[PARTS];
	enum rig_quantity divisor;
	double scale;
	enum rig_quantity also_divisor;		/* added to the divisor */
} formulas[] = {
	{ "cycles", { RIG_CYCLES } },
	{ "instructions", { RIG_INSTRUCTIONS } },
	{ "branches", { RIG_BRANCHES } },
	{ "l2_misses", { RIG_L2_MISSES } },
	{ "l3_misses", { RIG_L3_MISSES } },
	{ "ipc", { RIG_INSTRUCTIONS }, RIG_CYCLES, 1 },
	{ "freq_percent", { RIG_CYCLES }, RIG_TSC, 100 },
	{ "c0_percent", { RIG_REF_CYCLES }, RIG_TSC, 100 },
	{ "c1_percent", { RIG_TSC, -RIG_REF_CYCLES, -RIG_CORE_C3, -RIG_CORE_C6,
			  -RIG_CORE_C7 }, RIG_TSC, 100 },
	{ "c3_percent", { RIG_CORE_C3 }, RIG_TSC, 100 },
	{ "c6_percent", { RIG_CORE_C6 }, RIG_TSC, 100 },
	{ "c7_percent", { RIG_CORE_C7 }, RIG_TSC, 100 },

	{ "mem_read_bytes", { RIG_READ_BYTES } },
	{ "mem_write_bytes", { RIG_WRITE_BYTES } },
	{ "mem_bytes", { RIG_READ_BYTES, RIG_WRITE_BYTES } },
	{ "package_joules", { RIG_PKG_JOULES } },
	{ "dram_joules", { RIG_DRAM_JOULES } },
	{ "core_joules", { RIG_CORE_JOULES } },
	{ "pkg_c0_percent", { RIG_TSC, -RIG_PKG_C2, -RIG_PKG_C3, -RIG_PKG_C6,
			      -RIG_PKG_C7, -RIG_PKG_C8, -RIG_PKG_C9,
			      -RIG_PKG_C10 }, RIG_TSC, 100 },
	{ "pkg_c2_percent", { RIG_PKG_C2 }, RIG_TSC, 100 },
	{ "pkg_c3_percent", { RIG_PKG_C3 }, RIG_TSC, 100 },
	{ "pkg_c6_percent", { RIG_PKG_C6 }, RIG_TSC, 100 },
	{ "pkg_c7_percent", { RIG_PKG_C7 }, RIG_TSC, 100 },
	{ "pkg_c8_percent", { RIG_PKG_C8 }, RIG_TSC, 100 },
	{ "pkg_c9_percent", { RIG_PKG_C9 }, RIG_TSC, 100 },
	{ "pkg_c10_percent", { RIG_PKG_C10 }, RIG_TSC, 100 },

	{ "link_in_bytes", { RIG_LINK_IN_BYTES } },
	{ "link_out_bytes", { RIG_LINK_OUT_BYTES } },

	{ "l2_hit_percent", { RIG_L2_HITS }, RIG_L2_HITS, 100, RIG_L2_MISSES },
	{ "l3_hit_percent", { RIG_L2_MISSES, -RIG_L3_MISSES }, RIG_L2_MISSES,
	  100 },
	{ "l2_mpki", { RIG_L2_MISSES }, RIG_INSTRUCTIONS, 1000 },
	{ "l3_mpki", { RIG_L3_MISSES }, RIG_INSTRUCTIONS, 1000 },

	{ "retiring_percent", { RIG_RETIRING }, RIG_SLOTS, 100 },
	{ "bad_speculation_percent", { RIG_BAD_SPECULATION }, RIG_SLOTS, 100 },
	{ "frontend_bound_percent", { RIG_FRONTEND_BOUND }, RIG_SLOTS, 100 },
	{ "backend_bound_percent", { RIG_SLOTS, -RIG_RETIRING,
				     -RIG_BAD_SPECULATION,
				     -RIG_FRONTEND_BOUND }, RIG_SLOTS, 100 },

	{ "l3_hits_bytes", { RIG_SLICE_HITS }, .scale = 64 },
	{ "l3_misses_bytes", { RIG_SLICE_MISSES }, .scale = 64 },
	{ "l3_writeback_bytes", { RIG_SLICE_WRITEBACKS }, .scale = 64 },
	{ "l3_bounces", { RIG_SLICE_BOUNCES } },
	{ "l3_lookup_hit_percent", { RIG_SLICE_HITS }, RIG_SLICE_HITS, 100,
	  RIG_SLICE_MISSES },
	{ "l3_data_ring_bytes", { RIG_DATA_RING_UP, RIG_DATA_RING_DOWN },
	  .scale = 32 },
	{ "l3_address_ring", { RIG_ADDRESS_RING_UP, RIG_ADDRESS_RING_DOWN } },
	{ "l3_ack_ring", { RIG_ACK_RING_UP, RIG_ACK_RING_DOWN } },
	{ "l3_invalidate_ring", { RIG_INVALIDATE_RING_ODD,
				  RIG_INVALIDATE_RING_EVEN } },
	RING("data", "up", "down", RIG_DATA_RING_UP, RIG_DATA_RING_DOWN),
	RING("address", "up", "down", RIG_ADDRESS_RING_UP,
	     RIG_ADDRESS_RING_DOWN),
	RING("ack", "up", "down", RIG_ACK_RING_UP, RIG_ACK_RING_DOWN),
	RING("invalidate", "odd", "even", RIG_INVALIDATE_RING_ODD,
	     RIG_INVALIDATE_RING_EVEN),
	QUEUE("ingress", INGRESS),
	QUEUE("read", READ),
	QUEUE("miss", MISS),
	QUEUE("request", REQUEST),

	{ "platform_joules", { RIG_PLATFORM_JOULES } },
	{ "graphics_joules", { RIG_GRAPHICS_JOULES } },
	TIME_SHARE("throttled", THROTTLED),
	TIME_SHARE("dram_throttled", DRAM_THROTTLED),
	TIME_SHARE("limit_thermal", LIMIT_THERMAL),
	TIME_SHARE("limit_power", LIMIT_POWER),
	TIME_SHARE("limit_current", LIMIT_CURRENT),
	TIME_SHARE("limit_prochot", LIMIT_PROCHOT),

	/* A channel can move 16 bytes in a clock. */
	{ "mem_busy_percent", { RIG_READ_BYTES, RIG_WRITE_BYTES },
	  RIG_CHANNEL_CLOCKS, 100.0 / 16 },
	{ "mem_read_latency_ns", { RIG_READ_WAIT }, RIG_READ_BYTES, 1 },
	{ "mem_page_hit_percent", { RIG_READ_BYTES, RIG_WRITE_BYTES, -RIG_ACTIVATES },
	  RIG_READ_BYTES, 100, RIG_WRITE_BYTES },
	{ "mem_page_conflict_percent", { RIG_CONFLICTS }, RIG_READ_BYTES, 100,
	  RIG_WRITE_BYTES },
	{ "hbm_read_bytes", { RIG_HBM_READ_BYTES } },
	{ "hbm_write_bytes", { RIG_HBM_WRITE_BYTES } },
	{ "cxl_read_bytes", { RIG_CXL_READ_BYTES } },
	{ "cxl_write_bytes", { RIG_CXL_WRITE_BYTES } },

	{ "mem_local_bytes", { RIG_READ_BYTES, RIG_WRITE_BYTES,
			       -RIG_REMOTE_READ_BYTES, -RIG_REMOTE_WRITE_BYTES } },
	{ "mem_remote_bytes", { RIG_REMOTE_READ_BYTES, RIG_REMOTE_WRITE_BYTES } },
	{ "mem_remote_percent", { RIG_REMOTE_READ_BYTES, RIG_REMOTE_WRITE_BYTES },
	  RIG_READ_BYTES, 100, RIG_WRITE_BYTES },

	{ "link_busy_percent", { RIG_LINK_OUT_BYTES, RIG_LINK_OVERHEAD_BYTES },
	  RIG_LINK_PEAK_BYTES, 100 },
	{ "link_l0p_percent", { RIG_LINK_L0P }, RIG_LINK_CLOCKS, 100 },
	{ "link_l1_percent", { RIG_LINK_L1 }, RIG_LINK_CLOCKS, 100 },

	{ "io_read_bytes", { RIG_IO_READ_BYTES } },
	{ "io_write_bytes", { RIG_IO_WRITE_BYTES } },
	{ "mmio_read_bytes", { RIG_MMIO_READ_BYTES } },
	{ "mmio_write_bytes", { RIG_MMIO_WRITE_BYTES } },
	{ "ddio_read_hit_percent", { RIG_IO_READ_BYTES, -RIG_IO_READ_MISSED_BYTES },
	  RIG_IO_READ_BYTES, 100 },
	{ "ddio_write_hit_percent", { RIG_IO_WRITE_BYTES, -RIG_IO_WRITE_MISSED_BYTES },
	  RIG_IO_WRITE_BYTES, 100 },

	{ "branch_miss_percent", { RIG_BRANCH_MISSES }, RIG_BRANCHES, 100 },
	{ "branch_mpki", { RIG_BRANCH_MISSES }, RIG_INSTRUCTIONS, 1000 },
	{ "dtlb_mpki", { RIG_DTLB_WALKS }, RIG_INSTRUCTIONS, 1000 },
	{ "itlb_mpki", { RIG_ITLB_WALKS }, RIG_INSTRUCTIONS, 1000 },
	{ "flops", { RIG_FLOPS } },
	{}
};

struct window {
	const char *instance;
	int64_t start, end;
};

static double sum(const struct window *window, enum rig_quantity quantity)
{
	return rig_count(window->instance, quantity, window->start,
			 window->end);
}

/* Every CPU shows its core's residency, so a core counts once for each. */
static double mean_of_cpus(const struct window *window,
			   enum rig_quantity quantity)
{
	struct rig_unit whole = rig_unit(window->instance);
	struct window core = *window;
	double total = 0;
	char name[32];

	core.instance = name;
	for (int i = 0; i < MAX_SOCKETS * MAX_CORES; i++) {
		int socket = i / MAX_CORES;
		unsigned int cpus;

		if (whole.scope == RIG_SOCKET && whole.socket != socket)
			continue;
		snprintf(name, sizeof(name), "socket%d_core%d", socket,
			 i % MAX_CORES);
		cpus = rig_units(name, RIG_TSC);
		if (cpus)
			total += cpus * sum(&core, quantity);
	}
	return total / rig_units(window->instance, RIG_TSC);
}

static double mean(const struct window *window, enum rig_quantity quantity)
{
	unsigned int units = rig_units(window->instance, quantity);

	/* Only some cores of a hybrid have two threads. */
	if (quantity >= RIG_CORE_C1 && quantity <= RIG_CORE_C7 &&
	    rig_units(window->instance, RIG_TSC) % units)
		return mean_of_cpus(window, quantity);
	return sum(window, quantity) / units;
}

static double evaluate(const struct formula *formula,
		       const struct window *window)
{
	double (*of)(const struct window *window, enum rig_quantity quantity);
	double value = 0, divisor = 0;

	of = formula->divisor ? mean : sum;
	for (int i = 0; i < PARTS && formula->parts[i]; i++) {
		int part = formula->parts[i];

		value += part > 0 ? of(window, part) : -of(window, -part);
	}
	if (formula->scale)
		value *= formula->scale;
	if (!formula->divisor)
		return value;
	if (formula->also_divisor)
		divisor = mean(window, formula->also_divisor);
	return value / (divisor + mean(window, formula->divisor));
}

/* The least or the greatest of a metric over the sockets. */
static double extreme(double (*pick)(double, double), const char *metric,
		      const struct window *window)
{
	double value = NAN;
	char socket[16];

	for (int id = 0; id < MAX_SOCKETS; id++) {
		snprintf(socket, sizeof(socket), "socket%d", id);
		if (rig_units(socket, RIG_TSC))
			value = pick(value, truth(socket, metric, window->start,
						  window->end));
	}
	return value;
}

/*
 * A sensor gives whole degrees below TjMax, but throttling starts earlier by the
 * TCC offset. The model knows only the present offset.
 */
static double sensor_headroom(const char *instance, enum rig_quantity sensor,
			      int64_t time)
{
	struct rig_request offset = {
		.op = RIG_OP_TCC_OFFSET,
		.unit = rig_unit(instance),
	};

	rig_call(&offset);
	return fmax(round(rig_rate(instance, sensor, time)) - offset.value, 0);
}

static double hottest_die(int socket, int64_t time)
{
	double least = NAN;
	char die[32];

	for (int id = 0; ; id++) {
		snprintf(die, sizeof(die), "socket%d_die%d", socket, id);
		if (!rig_units(die, RIG_PKG_HEADROOM))
			return least;
		least = fmin(least, sensor_headroom(die, RIG_PKG_HEADROOM, time));
	}
}

/* As of the window's end */
static double headroom(const struct window *window)
{
	struct rig_unit unit = rig_unit(window->instance);
	bool core = unit.scope == RIG_CPU || unit.scope == RIG_CORE;

	if (unit.scope == RIG_TOTAL)
		return extreme(fmin, "thermal_headroom_celsius", window);
	if (unit.scope == RIG_SOCKET)
		return hottest_die(unit.socket, window->end);
	return sensor_headroom(window->instance,
			       core ? RIG_CORE_HEADROOM : RIG_PKG_HEADROOM,
			       window->end);
}

/* Of the hottest sensor, as of the window's end; AMD's has fractions of a degree. */
static double temperature(const struct window *window)
{
	struct rig_unit unit = rig_unit(window->instance);
	enum rig_quantity sensor = unit.scope == RIG_CORE ? RIG_CORE_HEADROOM : RIG_PKG_HEADROOM;
	double below, hottest = NAN;
	char die[32];

	if (unit.scope == RIG_TOTAL)
		return extreme(fmax, "temperature_celsius", window);
	if (unit.scope != RIG_SOCKET) {
		below = rig_rate(window->instance, sensor, window->end);
		return TJ_MAX - (__builtin_cpu_is("amd") ? below : round(below));
	}
	for (int id = 0; id < rig_units(window->instance, sensor); id++) {
		snprintf(die, sizeof(die), "socket%d_die%d", unit.socket, id);
		hottest = fmax(hottest, temperature(&(struct window){ die, 0, window->end }));
	}
	return hottest;
}

/* A machine whose uncore has no clock of its own runs it at that of the slices. */
static double uncore_clocks(const struct window *window)
{
	double own = mean(window, RIG_UNCORE_CLOCKS);

	return own ? own : mean(window, RIG_SLICE_CLOCKS);
}

static double smis(const struct window *window)
{
	if (rig_unit(window->instance).scope == RIG_TOTAL)
		return extreme(fmax, "smi", window);
	return mean(window, RIG_SMIS);
}

/* If the metric has that suffix, writes its name with another. */
static bool respell(char name[64], const char *metric, const char *suffix,
		    const char *other)
{
	const char *found = strstr(metric, suffix);

	if (!found || strcmp(found, suffix) != 0)
		return false;
	snprintf(name, 64, "%.*s%s", (int)(found - metric), metric, other);
	return true;
}

double truth(const char *instance, const char *metric, int64_t start,
	     int64_t end)
{
	const struct window window = { instance, start, end };
	double seconds = (double)(end - start) / SEC;
	char count[64];

	for (const struct formula *each = formulas; each->metric; each++)
		if (!strcmp(each->metric, metric))
			return evaluate(each, &window);
	if (!strcmp(metric, "freq_mhz"))
		return mean(&window, RIG_TSC) / seconds / 1e6 *
		       sum(&window, RIG_CYCLES) / sum(&window, RIG_REF_CYCLES);
	if (!strcmp(metric, "thermal_headroom_celsius"))
		return headroom(&window);
	if (!strcmp(metric, "temperature_celsius"))
		return temperature(&window);
	if (!strcmp(metric, "power_limit_watts"))
		return rig_rate(instance, RIG_POWER_LIMIT, end);
	if (!strcmp(metric, "power_limit_short_watts"))
		return rig_rate(instance, RIG_POWER_LIMIT_SHORT, end);
	if (!strcmp(metric, "uncore_freq_mhz"))
		return uncore_clocks(&window) / seconds / 1e6;
	if (!strcmp(metric, "smi"))
		return smis(&window);
	if (respell(count, metric, "_latency_ns", "_latency_clocks"))
		return truth(instance, count, start, end) *
		       (double)(end - start) / mean(&window, RIG_SLICE_CLOCKS);
	if (respell(count, metric, "_per_sec", "") ||
	    respell(count, metric, "_watts", "_joules"))
		return truth(instance, count, start, end) / seconds;
	return NAN;
}

bool is_true(const char *instance, const char *metric, double value,
	     int64_t start, int64_t end)
{
	double expected = truth(instance, metric, start, end);

	if (fabs(value - expected) <= fabs(expected) / 100)
		return true;
	printf("# %s/%s is %.6g, but the truth is %.6g\n", instance, metric,
	       value, expected);
	return false;
}
