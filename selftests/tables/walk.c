// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "walk.h"

#define LAST_FAMILY	0x1f

unsigned int nr_complaints;

void remark(const char *format, ...)
{
	static GHashTable *said;
	va_list args;
	char *text;

	if (!said)
		said = g_hash_table_new(g_str_hash, g_str_equal);
	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	if (g_hash_table_add(said, text))
		fprintf(stderr, "# %s\n", text);
}

struct selection select_terms(const struct pcm_term *const *lists, u64 groups,
			      unsigned long machine)
{
	bool needed[PCM_NR_QUANTITIES] = {};
	struct selection selection = {};
	const struct pcm_metric *metric;
	const struct pcm_term *term;

	pcm_for_each_metric(metric)
		if (groups & BIT_ULL(metric->group))
			pcm_metric_quantities(metric, needed);

	for (int i = 0; i < PCM_MAX_LISTS && lists[i]; i++) {
		for (term = lists[i]; term->quantity; term++) {
			g_assert(selection.count < PCM_MAX_COUNTERS);
			if (needed[term->quantity] &&
			    machine & BIT(term->condition))
				selection.terms[selection.count++] = term;
		}
	}
	return selection;
}

bool same_counter(const struct pcm_term *a, const struct pcm_term *b)
{
	return a->source == b->source && a->kind == b->kind &&
	       a->config == b->config && a->config1 == b->config1;
}

bool next_cpu(struct cpu *cpu)
{
	do {
		cpu->stepping = (cpu->stepping + 1) % 16;
		if (!cpu->stepping)
			cpu->model = (cpu->model + 1) % 256;
		if (!cpu->stepping && !cpu->model &&
		    ++cpu->family > LAST_FAMILY) {
			cpu->family = 0;
			if (cpu->vendor++ == PCM_VENDOR_AMD)
				return false;
		}
		cpu->row = pcm_find_model(cpu->vendor, cpu->family, cpu->model,
					  cpu->stepping);
	} while (!cpu->row->name);
	return true;
}

const struct pcm_model *const *all_rows(void)
{
	static const struct pcm_model *rows[256];
	const struct pcm_model **end = rows;
	const struct pcm_row *row;

	for (row = pcm_intel_rows; row->family; row++)
		*end++ = &row->model;
	for (row = pcm_amd_rows; row->family; row++)
		*end++ = &row->model;
	for (int vendor = 0; vendor <= PCM_VENDOR_AMD; vendor++)
		*end++ = pcm_find_model(vendor, 0xff, 0, 0);
	return rows;
}
