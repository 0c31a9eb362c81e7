/* SPDX-License-Identifier: GPL-2.0 */
/* Walks over the CPU tables, for their tests and for the support table. */
#ifndef WALK_H
#define WALK_H

#include <glib.h>

#include "module/hw/x86/cpus/tables.h"
#include "module/metrics/metrics.h"

struct cpu {
	enum pcm_vendor vendor;
	unsigned int family;
	unsigned int model;
	unsigned int stepping;
	const struct pcm_model *row;
};

/* A machine's features, as masks of the conditions that hold on it */
#define BARE_METAL	(BIT(PCM_ALWAYS) | BIT(PCM_IF_APERF) |		\
			 BIT(PCM_IF_CORE_SENSOR) | BIT(PCM_IF_PKG_SENSOR) | \
			 BIT(PCM_IF_CORE_TEMPERATURE) |			\
			 BIT(PCM_IF_PKG_TEMPERATURE) | BIT(PCM_IF_DRAM_RAPL) | \
			 BIT(PCM_IF_BOOT_SOCKET) | BIT(PCM_IF_AMD_RAPL))
#define GUEST		(BIT(PCM_ALWAYS) | BIT(PCM_IF_NO_APERF))
#define WITH_SMT	BIT(PCM_IF_SMT)
#define WITHOUT_SMT	BIT(PCM_IF_NO_SMT)
#define ANY_MACHINE	(~0UL)

/* The groups from here on need not fit on the counters, and may take turns. */
#define FIRST_CAUSE	PCM_GROUP_POWER

/* The terms that a sampler would take from some lists */
struct selection {
	const struct pcm_term *terms[PCM_MAX_COUNTERS];
	unsigned int count;
};

struct selection select_terms(const struct pcm_term *const *lists, u64 groups,
			      unsigned long machine);
bool same_counter(const struct pcm_term *a, const struct pcm_term *b);

/* Steps through every CPU that has a row; start with all zeroes. */
bool next_cpu(struct cpu *cpu);
/* Every row once, then those for unknown models; ends with NULL. */
const struct pcm_model *const *all_rows(void);

#define for_each_cpu(cpu)	for (struct cpu cpu = {}; next_cpu(&(cpu));)
#define for_each_row(row)						\
	for (const struct pcm_model *const *at = all_rows(), *(row);	\
	     ((row) = *at); at++)
#define for_each_core_type(type, row)					\
	for (const struct pcm_core_type *const *at = (row)->cores, *(type); \
	     at < (row)->cores + PCM_MAX_CORE_TYPES && ((type) = *at); at++)
#define for_each_box(box, row) \
	for (const struct pcm_box *(box) = (row)->boxes; (box) && (box)->pmu; (box)++)
#define for_each_term(term, selection)					\
	for (const struct pcm_term *const *at = (selection).terms, *(term); \
	     at < (selection).terms + (selection).count && ((term) = *at); at++)

/* Prints a finding once, however often it is made. A complaint is counted too. */
G_GNUC_PRINTF(1, 2) void remark(const char *format, ...);
#define complain(...)	(remark(__VA_ARGS__), nr_complaints++)
extern unsigned int nr_complaints;

#endif /* WALK_H */
