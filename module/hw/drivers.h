/* SPDX-License-Identifier: GPL-2.0 */
/* What is known about perf's PMU drivers. Each architecture implements it. */
#ifndef PCM_HW_DRIVERS_H
#define PCM_HW_DRIVERS_H

#include <linux/bits.h>
#include <linux/types.h>

struct cpumask;
struct module;
struct pci_dev;
struct pcm_spec;
struct perf_event;

#define PCM_PMU_CORE		BIT(0)
/* Of a processor with several types of core, it serves one. */
#define PCM_PMU_HYBRID		BIT(1)
#define PCM_PMU_UNCORE		BIT(2)
/* Its control registers can be read back, even if the CPU tables lack it. */
#define PCM_PMU_READBACK	BIT(3)
/* Each last-level cache has such a box, not each die. */
#define PCM_PMU_PER_LLC		BIT(4)
/* Its driver does not know this CPU, and can only give the box a number. */
#define PCM_PMU_UNNAMED		BIT(5)
/* Its counters stick when they are full, and not every driver resets them. */
#define PCM_PMU_SATURATES	BIT(6)

/* Counts retired instructions on every core PMU. */
extern const struct pcm_spec pcm_instructions_spec;

/* PCM_PMU_*; 0 for a PMU that pcm must not use */
unsigned int pcm_pmu_traits(const char *name);
u64 pcm_core_config_normalize(u64 config);
bool pcm_event_was_altered(const struct perf_event *event);

/* Some drivers bind a PMU to another box than its name says; under pcm_lock() */
void pcm_pmu_check_binding(const char *name, unsigned int cpu,
			   const struct cpumask *allowed);
bool pcm_pmu_may_be_misbound(const char *name, unsigned int number);

void pcm_request_uncore_driver(void);
bool pcm_module_is_uncore_driver(const struct module *module);
bool pcm_device_may_be_uncore(const struct pci_dev *dev);

static inline bool pcm_pmu_is_core(const char *name)
{
	return pcm_pmu_traits(name) & PCM_PMU_CORE;
}

static inline bool pcm_pmu_is_uncore(const char *name)
{
	return pcm_pmu_traits(name) & PCM_PMU_UNCORE;
}

#endif /* PCM_HW_DRIVERS_H */
