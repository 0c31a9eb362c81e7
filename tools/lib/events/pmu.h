/* SPDX-License-Identifier: GPL-2.0 */
/* What the kernel says about its PMUs in sysfs. */
#ifndef PCM_EVENTS_PMU_H
#define PCM_EVENTS_PMU_H

#include "error.h"
#include "events/lists.h"

#define PMU_ROOT	"/sys/bus/event_source/devices"
#define PMU_NAME_MAX	sizeof(((struct pcm_event *)0)->pmu)
#define PMU_TEXT_MAX	256

/**
 * struct pmu - a core or uncore PMU
 * @name: in sysfs
 * @family: @name without its "_N", which stands for every such box
 * @type: its number in struct perf_event_attr
 * @core: it is in the CPUs
 * @first: it is the first of its family
 */
struct pmu {
	char name[PMU_NAME_MAX];
	char family[PMU_NAME_MAX];
	u32 type;
	bool core;
	bool first;
};

/**
 * struct pmus - what a machine can count
 * @root: the directory of its PMUs
 * @list: those
 * @count: entries in @list
 * @lists: the events of its CPU model; the caller opens them after the scan
 */
struct pmus {
	const char *root;
	struct pmu *list;
	unsigned int count;
	struct event_lists lists;
};

static inline const struct pmu *pmu_at(const struct pmus *pmus, unsigned int i)
{
	return i < pmus->count ? &pmus->list[i] : NULL;
}

#define for_each_pmu(pmu, pmus) \
	for (unsigned int _i = 0; ((pmu) = pmu_at(pmus, _i)); _i++)

void pmus_scan(struct pmus *pmus, const char *root);
bool pmu_is_called(const struct pmu *pmu, const char *name);
bool pmu_read(const struct pmus *pmus, const struct pmu *pmu, const char *directory,
	      const char *file, const char *suffix, char text[PMU_TEXT_MAX]);
int pmu_set_field(const char *field, const char *format, u64 value,
		  __u64 config[3], struct pcm_error *error);

#endif /* PCM_EVENTS_PMU_H */
