/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_SHORTCUT_H
#define PCM_SHORTCUT_H

#include "metrics.h"

#define PCM_SHORTCUT_OPERANDS	5

/**
 * struct pcm_shortcut - where a node that is its own member keeps the operands
 * @metric: NULL if there is no shortcut
 * @denominator: the one such column, if the formula has it
 * @clock: likewise
 * @numerator: the first is added, and the rest subtracted; ends with NULL
 */
struct pcm_shortcut {
	const struct pcm_metric *metric;
	const struct pcm_column *denominator;
	const struct pcm_column *clock;
	const struct pcm_column *numerator[PCM_SHORTCUT_OPERANDS + 1];
};

void pcm_shortcut_find(struct pcm_shortcut *shortcut,
		       const struct pcm_metric *metric,
		       const struct pcm_node *node);
bool pcm_shortcut_eval(const struct pcm_shortcut *shortcut,
		       struct pcm_result *result);

#endif /* PCM_SHORTCUT_H */
