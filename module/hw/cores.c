// SPDX-License-Identifier: GPL-2.0
/* Asks perf which core PMU serves a CPU, and whether that PMU really counts. */
#include <linux/delay.h>

#include "hw/cores.h"
#include "hw/machine.h"

/* Reading an event retires far more than this on its CPU. */
#define LEAST_INSTRUCTIONS	4

/* Sets the type and the PMU of an online CPU, if the kernel has a PMU for it. */
int pcm_identify_core(struct pcm_instance *cpu)
{
	unsigned int i;

	for (i = 0; i < PCM_MAX_CORE_TYPES && !cpu->core_type; i++) {
		const struct pcm_core_type *type = pcm_model->cores[i];
		int ret = 0;

		if (!type || !pcm_pmu_find(type->pmu))
			continue;
		/* Each PMU of a hybrid part refuses the other types of core. */
		if (pcm_pmu_traits(type->pmu) & PCM_PMU_HYBRID)
			ret = pcm_pmu_event_cpu(type->pmu, &pcm_instructions_spec,
						cpu->index);
		if (ret == -ENOENT)
			continue;
		if (ret < 0)
			return ret;
		strscpy(cpu->pmu, type->pmu, sizeof(cpu->pmu));
		cpu->core_type = type;
	}
	return 0;
}

/* Some hypervisors offer counters that never move, and firmware can freeze them. */
bool pcm_core_pmu_is_stuck(struct pcm_instance *cpu)
{
	struct perf_event *event;
	u64 first, enabled, running;
	unsigned int i;

	if (cpu->seen_to_count)
		return false;
	event = pcm_pmu_open(cpu->pmu, &pcm_instructions_spec, cpu->index, NULL);
	if (IS_ERR(event))
		return false;
	/*
	 * Perf presets a counter to a negative value, so one that always reads 0
	 * seems to move at the first read. Only later reads tell.
	 */
	first = perf_event_read_value(event, &enabled, &running);
	for (i = 0; i < 2 && !cpu->seen_to_count; i++) {
		if (i)
			usleep_range(100, 200);
		cpu->seen_to_count = perf_event_read_value(event, &enabled, &running) -
				     first >= LEAST_INSTRUCTIONS;
	}
	perf_event_release_kernel(event);
	return !cpu->seen_to_count;
}
