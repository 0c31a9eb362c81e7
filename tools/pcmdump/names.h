/* SPDX-License-Identifier: GPL-2.0 */
/* What the names in --show and in formulas stand for. */
#ifndef PCMDUMP_NAMES_H
#define PCMDUMP_NAMES_H

#include "pcmdump.h"
#include "stream.h"

const struct pmus *local_pmus(void);
int add_formula(const char *text, struct options *options, struct pcm_error *error);
int find_formula(const struct options *options, const char *name, unsigned int before);

/* Before a live run */
void collect_names(struct options *options);
bool is_named(const struct options *options, const char *name);
bool groups_show(u64 groups, const struct pcm_metric *metric);
u64 needed_groups(const struct options *options);

const struct pcm_metric *find_on_stream(const struct pcm_stream *stream,
					const char *text, bool is_event,
					struct pcm_error *error);
_Noreturn void refuse_operand(const struct formula *formula,
			      const struct operand *operand, const struct pcm_error *error);

#endif /* PCMDUMP_NAMES_H */
