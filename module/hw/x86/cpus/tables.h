/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the files of the CPU tables share among themselves.
 *
 * An event has the name that the kernel's pmu-events lists give it, and a test
 * checks the code against it. "EVENT.A+B" sets the unit masks of both EVENT.A
 * and EVENT.B; ":c1" is a threshold of 1, and ":tid" turns the thread filter on.
 */
#ifndef PCM_TABLES_H
#define PCM_TABLES_H

#include "../../model.h"

/* A term is used only where this holds. */
enum pcm_condition {
	PCM_ALWAYS,
	PCM_IF_APERF,
	PCM_IF_NO_APERF,
	PCM_IF_CORE_SENSOR,
	PCM_IF_PKG_SENSOR,
	PCM_IF_CORE_TEMPERATURE,
	PCM_IF_PKG_TEMPERATURE,
	PCM_IF_DRAM_RAPL,
	PCM_IF_AMD_RAPL,
	PCM_IF_BOOT_SOCKET,
	PCM_IF_SMT,
	PCM_IF_NO_SMT,
};

#define PCM_MSR_MPERF		0xe7
#define PCM_MSR_APERF		0xe8
#define PCM_LINE_BYTES		64

/* These fill a term in; further fields may follow them. */
#define PCM_EVENT_SCALED(_quantity, _mul, _div, _config, _name)		\
	.quantity = PCM_Q_##_quantity, .source = PCM_SOURCE_EVENT,	\
	.mul = (_mul), .div = (_div), .config = (_config), .name = (_name)
#define PCM_EVENT(quantity, mul, config, name)				\
	PCM_EVENT_SCALED(quantity, mul, 1, config, name)
#define PCM_MSR_SCALED(_quantity, _mul, _div, _kind, _source, address)	\
	.quantity = PCM_Q_##_quantity, .source = PCM_SOURCE_##_source,	\
	.mul = (_mul), .div = (_div), .kind = PCM_KIND_##_kind,		\
	.config = (address)
#define PCM_MSR(quantity, kind, source, address)			\
	PCM_MSR_SCALED(quantity, 1, 1, kind, source, address)

/*
 * Terms. One macro may stand for both config and name, and further fields may
 * follow them.
 */
#define __TIMES(mul, quantity, config, name, ...)			\
	{ PCM_EVENT(quantity, mul, config, name), __VA_ARGS__ }
#define TIMES(...)	__TIMES(__VA_ARGS__)
#define PLUS(...)	TIMES(1, __VA_ARGS__)
#define MINUS(...)	TIMES(-1, __VA_ARGS__)
#define LINES(...)	TIMES(PCM_LINE_BYTES, __VA_ARGS__)
#define SPARE(...)	PLUS(__VA_ARGS__, .flags = PCM_TERM_DROPPABLE)
#define CLOCKS(...)	PLUS(__VA_ARGS__, .flags = PCM_TERM_CLOCKS)

/* Every uncore driver has this code for a box's fixed counter of clocks. */
#define FIXED_CLOCK(mul, quantity, name)				\
	TIMES(mul, quantity, 0xff, name, .flags = PCM_TERM_FIXED | PCM_TERM_CLOCKS)

#define APERF_TIMES(mul, quantity, _condition)				\
	{ PCM_MSR_SCALED(quantity, mul, 1, CPU, REG64, PCM_MSR_APERF),	\
	  .condition = (_condition), .flags = PCM_TERM_NONZERO }

/* Hits are the lookups that did not miss. */
#define HIT_RATE(lookups, lookups_name, misses, misses_name)		\
	PLUS(SLICE_LOOKUPS, lookups, lookups_name),			\
	PLUS(SLICE_HITS, lookups, lookups_name),			\
	MINUS(SLICE_HITS, misses, misses_name),				\
	PLUS(SLICE_MISSES, misses, misses_name)

/* Counts that no channel or link reaches in a microsecond: twice its peak */
#define PEAK(gigabytes_per_sec, bytes_per_count) \
	.max_per_us = (2000 * (gigabytes_per_sec) / (bytes_per_count))

/* From @first to @last; @last may be left out if it is the same. */
struct pcm_range {
	u8 first;
	u8 last;
};

/**
 * struct pcm_row - a generation, and the CPUs that belong to it
 * @model: what they have
 * @family: 0 ends a list
 * @models: unused entries are zero
 * @steppings: zero for all of them
 */
struct pcm_row {
	struct pcm_model model;
	u8 family;
	struct pcm_range models[6];
	struct pcm_range steppings;
};

enum pcm_vendor {
	PCM_VENDOR_OTHER,
	PCM_VENDOR_INTEL,
	PCM_VENDOR_AMD,		/* and Hygon, whose registers are the same */
};

/* Never NULL: an unknown model gets the architectural counters. */
const struct pcm_model *pcm_find_model(enum pcm_vendor vendor,
				       unsigned int family, unsigned int model,
				       unsigned int stepping);

bool pcm_row_matches(const struct pcm_row *row, unsigned int family,
		     unsigned int model, unsigned int stepping);

extern const struct pcm_term pcm_architectural_msrs[];
extern const struct pcm_term pcm_thermal_msrs[];

extern const struct pcm_row pcm_intel_rows[];
extern const struct pcm_model pcm_unknown_intel;
extern const struct pcm_row pcm_amd_rows[];
extern const struct pcm_model pcm_unknown_amd;

#endif /* PCM_TABLES_H */
