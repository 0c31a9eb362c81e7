// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdio.h>
#include <string.h>
#include "truth.h"

#define PARTS 5

/*
 * A sum of parts, where a negative one is subtracted. With a divisor, it is a
 * ratio of means over units, times the scale.
 */
static const struct formula {
	const char *metric;
	int parts[PARTS];
	enum rig_quantity divisor;
	double scale;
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
			      -RIG_PKG_C7 }, RIG_TSC, 100 },
	{ "pkg_c2_percent", { RIG_PKG_C2 }, RIG_TSC, 100 },
	{ "pkg_c3_percent", { RIG_PKG_C3 }, RIG_TSC, 100 },
	{ "pkg_c6_percent", { RIG_PKG_C6 }, RIG_TSC, 100 },
	{ "pkg_c7_percent", { RIG_PKG_C7 }, RIG_TSC, 100 },
	{ "pkg_c8_percent", { RIG_PKG_C8 }, RIG_TSC, 100 },
	{ "pkg_c9_percent", { RIG_PKG_C9 }, RIG_TSC, 100 },
	{ "pkg_c10_percent", { RIG_PKG_C10 }, RIG_TSC, 100 },

	{ "link_in_bytes", { RIG_LINK_IN_BYTES } },
	{ "link_out_bytes", { RIG_LINK_OUT_BYTES } },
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

static double mean(const struct window *window, enum rig_quantity quantity)
{
	return sum(window, quantity) / rig_units(window->instance, quantity);
}

static double evaluate(const struct formula *formula,
		       const struct window *window)
{
	double (*of)(const struct window *window, enum rig_quantity quantity);
	double value = 0;

	of = formula->divisor ? mean : sum;
	for (int i = 0; i < PARTS && formula->parts[i]; i++) {
		int part = formula->parts[i];

		value += part > 0 ? of(window, part) : -of(window, -part);
	}
	if (formula->divisor)
		value *= formula->scale / mean(window, formula->divisor);
	return value;
}

/* The least or the greatest of a metric over the sockets. */
static double extreme(double (*pick)(double, double), const char *metric,
		      const struct window *window)
{
	double value = NAN;
	char socket[16];

	for (int id = 0; id < 8; id++) {
		snprintf(socket, sizeof(socket), "socket%d", id);
		if (rig_units(socket, RIG_TSC))
			value = pick(value, truth(socket, metric, window->start,
						  window->end));
	}
	return value;
}

/* The sensors give whole degrees, as of the window's end. */
static double headroom(const struct window *window)
{
	int scope = rig_unit(window->instance).scope;
	bool core = scope == RIG_CPU || scope == RIG_CORE;

	if (scope == RIG_TOTAL)
		return extreme(fmin, "thermal_headroom_celsius", window);
	return round(rig_rate(window->instance,
			      core ? RIG_CORE_HEADROOM : RIG_PKG_HEADROOM,
			      window->end));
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
	if (!strcmp(metric, "smi"))
		return smis(&window);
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
