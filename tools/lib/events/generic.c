// SPDX-License-Identifier: GPL-2.0
/* The names that perf knows without any list or file. */
#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "events/parser.h"

/* The name of the PMU's events file */
const char *generic_alias(const char *name)
{
	static const char *const aliases[][2] = {
		{ "cycles", "cpu-cycles" },
		{ "branches", "branch-instructions" },
		{ "idle-cycles-frontend", "stalled-cycles-frontend" },
		{ "idle-cycles-backend", "stalled-cycles-backend" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(aliases); i++)
		if (!strcmp(name, aliases[i][0]))
			return aliases[i][1];
	return name;
}

/* Each row has the spellings of one number; the first is the usual one. */
struct spellings {
	const char *words[6];
};

static const struct spellings caches[] = {
	{ { "L1-dcache", "l1-d", "l1d", "l1-data" } },
	{ { "L1-icache", "l1-i", "l1i", "l1-instruction" } },
	{ { "LLC", "l2" } },
	{ { "dTLB", "d-tlb", "data-tlb" } },
	{ { "iTLB", "i-tlb", "instruction-tlb" } },
	{ { "branch", "branches", "bpu", "btb", "bpc" } },
	{ { "node" } },
	{}
}, operations[] = {
	{ { "loads", "load", "read" } },
	{ { "stores", "store", "write" } },
	{ { "prefetches", "prefetch", "speculative-read", "speculative-load" } },
	{}
}, results[] = {
	{ { "refs", "reference", "ops", "access" } },
	{ { "misses", "miss" } },
	{}
};

/* Takes a word and its hyphen off the front of @text, if it is one of @rows. */
static bool take_word(const char **text, const struct spellings *rows, u64 *number)
{
	for (const struct spellings *row = rows; *row->words; row++) {
		for (const char *const *word = row->words; *word; word++) {
			size_t length = strlen(*word);

			if (strncasecmp(*text, *word, length) != 0 ||
			    !strchr("-", (*text)[length]))
				continue;
			*text += length + !!(*text)[length];
			*number = row - rows;
			return true;
		}
	}
	return false;
}

/* CACHE[-OPERATION][-RESULT], the last two in either order */
bool generic_cache_config(const char *name, u64 *config)
{
	u64 cache, operation = 0, result = 0;
	bool has_operation;

	/* These two are hardware events, whether the PMU has them or not. */
	if (matches("@(branches|branch-misses|*-)", name) ||
	    !take_word(&name, caches, &cache))
		return false;
	has_operation = take_word(&name, operations, &operation);
	take_word(&name, results, &result);
	if (!has_operation)
		take_word(&name, operations, &operation);
	*config = cache | operation << 8 | result << 16;
	return !*name;
}

/* Only the driver knows, so a user who may not open an event is offered none. */
static bool driver_has(const struct pmu *pmu, u64 config)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr), .type = PERF_TYPE_HW_CACHE, .config = config,
		.disabled = 1, .exclude_kernel = 1,
	};
	long fd;

	if (pmu->type != PERF_TYPE_RAW)
		attr.config |= (u64)pmu->type << 32;
	fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	return fd >= 0 && !close((int)fd);
}

static void list_cache(const struct pmu *pmu, const char *name,
		       event_visitor *visit, void *data)
{
	char text[2 * PMU_TEXT_MAX];
	u64 config;

	if (!generic_cache_config(name, &config) || !driver_has(pmu, config))
		return;
	snprintf(text, sizeof(text), "%s/%s/", pmu->name, name);
	visit(strcmp(pmu->name, "cpu") ? text : name, "Generic cache event", data);
}

void generic_list_caches(const struct pmu *pmu, event_visitor *visit, void *data)
{
	const struct spellings *cache, *operation;
	char name[PMU_TEXT_MAX];

	for (cache = caches; *cache->words; cache++) {
		for (operation = operations; *operation->words; operation++) {
			snprintf(name, sizeof(name), "%s-%s", *cache->words,
				 operation->words[0]);
			list_cache(pmu, name, visit, data);
			snprintf(name, sizeof(name), "%s-%s-misses", *cache->words,
				 operation->words[1]);
			list_cache(pmu, name, visit, data);
		}
	}
}

#define SOFTWARE_EVENTS							\
	"@(?(page-|minor-|major-|alignment-|emulation-)faults|cs|dummy|"	\
	"@(context|cgroup)-switches|?(cpu-)migrations|bpf-output|@(user|system)_time)"

/* Events of other PMUs than the core's and the uncore's. The first match holds. */
static const struct foreign_event {
	const char *pmu;
	const char *name;
	const char *option;	/* that gives the same quantity, if any does */
} foreign_events[] = {
	{ "power",	 "energy-pkg",		"--show package_joules" },
	{ "power",	 "energy-ram",		"--show dram_joules" },
	{ "power?(_core)", "energy-core?(s)",	"--show core_joules" },
	{ "power",	 "energy-*" },
	{ "msr",	 "aperf",		"--show cycles" },
	{ "msr",	 "mperf",		"--show c0_percent" },
	{ "msr",	 "tsc",			"--show freq_percent,c0_percent" },
	{ "msr",	 "irperf",		"--show instructions" },
	{ "msr",	 "smi",			"--show smi" },
	{ "msr",	 "cpu_thermal_margin",	"--show thermal_headroom_celsius" },
	{ "cstate_core", "c1-residency",	"--show c1_percent" },
	{ "cstate_core", "c3-residency",	"--show c3_percent" },
	{ "cstate_core", "c6-residency",	"--show c6_percent" },
	{ "cstate_core", "c7-residency",	"--show c7_percent" },
	{ "cstate_pkg",	 "c2-residency",	"--show pkg_c2_percent" },
	{ "cstate_pkg",	 "c3-residency",	"--show pkg_c3_percent" },
	{ "cstate_pkg",	 "c6-residency",	"--show pkg_c6_percent" },
	{ "cstate_pkg",	 "c7-residency",	"--show pkg_c7_percent" },
	{ "cstate_pkg",	 "c8-residency",	"--show pkg_c8_percent" },
	{ "cstate_pkg",	 "c9-residency",	"--show pkg_c9_percent" },
	{ "cstate_pkg",	 "c10-residency",	"--show pkg_c10_percent" },
	{ "software",	 "@(task-clock|cpu-clock|duration_time)",
	  "-m 'seconds=window_s' --show c0_percent" },
	{ "software",	 SOFTWARE_EVENTS },
};

/* Returns -1 and says what to type instead, or 0 if it is none. @pmu may be NULL. */
int refuse_foreign_event(const char *pmu, const char *name, struct pcm_error *error)
{
	const struct foreign_event *event = foreign_events;

	for (; event < foreign_events + ARRAY_SIZE(foreign_events); event++) {
		if ((pmu && !matches(event->pmu, pmu)) || !matches(event->name, name))
			continue;
		if (event->option)
			return pcm_fail(error, "pcm has this as a metric; type %s",
					event->option);
		return pcm_fail(error,
				"pcm does not count this; beside it, type perf stat -a -e %s",
				name);
	}
	if (pmu && matches("@(power?(_core)|msr|cstate_*|software)", pmu))
		return pcm_fail(error,
				"pcm has what it reads of %s as metrics; type pcmdump list metrics",
				pmu);
	return 0;
}
