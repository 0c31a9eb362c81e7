/* SPDX-License-Identifier: GPL-2.0 */
/* Looks events up in the kernel's pmu-events lists and in libpfm4. */
#ifndef LISTS_H
#define LISTS_H

#include "walk.h"

struct code {
	u64 config;
	u64 config1;
	unsigned int counters;	/* a mask of those that can count it, or 0 */
};

/* The list that perf takes for @cpu; if it has none, "VENDOR-FAMILY-MODEL". */
const char *list_for(const struct cpu *cpu);

bool find_in_list(const char *list, const char *pmu, const char *name,
		  struct code *code);
bool find_in_libpfm(const char *event, struct code *code);

#endif /* LISTS_H */
