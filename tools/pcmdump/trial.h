/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCMDUMP_TRIAL_H
#define PCMDUMP_TRIAL_H

#include "rows.h"

#define for_each_column(column, instance)				\
	for ((column) = (instance)->columns;				\
	     (column) < (instance)->columns + (instance)->node.nr_columns; \
	     (column)++)

struct pcm_stream *trial_start(u64 groups, struct pcm_error *error);
int trial_run(struct pcm_rows *rows, u64 groups, struct pcm_error *error);
void trial_free(struct pcm_rows *rows);

bool trial_has_values(const struct pcm_rows *rows);
bool trial_is_silent(const struct pcm_instance *box);
bool trial_all_silent(const struct pcm_stream *stream, unsigned int kind);

#endif /* PCMDUMP_TRIAL_H */
