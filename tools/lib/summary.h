/* SPDX-License-Identifier: GPL-2.0 */
/* Metrics that sysfs lacks: those of merged windows, and of cgroups and processes. */
#ifndef PCM_SUMMARY_H
#define PCM_SUMMARY_H

#include "metrics.h"

/* What an owner has of its own. No stream has these numbers. */
enum {
	PCM_Q_RUN_TIME = PCM_NR_QUANTITIES - 2,		/* seconds */
	PCM_Q_SWITCHES,
};

static inline bool pcm_is_owners_metric(const struct pcm_metric *metric)
{
	return metric->numerator[0] == PCM_Q_RUN_TIME || metric->numerator[0] == PCM_Q_SWITCHES;
}

/* The last row has no name. */
extern const struct pcm_metric pcm_summary_metrics[];

const struct pcm_metric *pcm_next_metric(const struct pcm_metric *metric);

#define pcm_for_each_summary_metric(m) \
	for ((m) = pcm_summary_metrics; (m)->name; (m)++)

/* The module's, and then those */
#define pcm_for_each_tool_metric(m) \
	for ((m) = pcm_metrics; (m)->name; (m) = pcm_next_metric(m))

#endif /* PCM_SUMMARY_H */
