/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_PMU_H
#define PCM_PMU_H

#include <linux/kernel.h>
#include <linux/perf_event.h>
#include <linux/string.h>

#include "../../uapi/pcm.h"
#include "hw/drivers.h"

#define PCM_PMU_NAME_SIZE	sizeof_field(struct pcm_event, pmu)

/**
 * struct pcm_pmu - a core or uncore PMU, as it was at the last scan
 * @name: its name on the event_source bus
 * @type: for &perf_event_attr.type
 * @number: the N of a name that ends in "_N", else 0
 */
struct pcm_pmu {
	char name[PCM_PMU_NAME_SIZE];
	u32 type;
	unsigned int number;
};

/**
 * struct pcm_spec - what a counter counts; equal ones are shared
 * @config: of an event; for a register, its address and two zeroes
 * @flags: PCM_EVENT_*
 * @source: &enum pcm_source
 * @rotated: perf may multiplex the event
 */
struct pcm_spec {
	u64 config[3];
	u32 flags;
	u8 source;
	bool rotated;
};

/* In order of their numbers; under pcm_mutex */
extern struct pcm_pmu *pcm_pmus;
extern unsigned int pcm_nr_pmus;

#define pcm_for_each_pmu(pmu) \
	for ((pmu) = pcm_pmus; (pmu) < pcm_pmus + pcm_nr_pmus; (pmu)++)

int pcm_pmu_init(void);
void pcm_pmu_exit(void);
int pcm_pmu_scan(void);

const struct pcm_pmu *pcm_pmu_find(const char *name);

struct perf_event *pcm_pmu_open(const char *name, const struct pcm_spec *spec,
				unsigned int cpu, bool *altered);
int pcm_pmu_event_cpu(const char *name, const struct pcm_spec *spec,
		      unsigned int cpu);

/* Whether @name is @stem, or @stem and "_N" */
static inline bool pcm_pmu_matches(const char *name, const char *stem)
{
	size_t length = str_has_prefix(name, stem);
	unsigned int number;

	return length && (!name[length] ||
			  (name[length] == '_' &&
			   !kstrtouint(name + length + 1, 10, &number)));
}

#endif /* PCM_PMU_H */
