/* SPDX-License-Identifier: GPL-2.0 */
/* Metrics that say something new only of merged windows, which sysfs lacks. */
#ifndef PCM_SUMMARY_H
#define PCM_SUMMARY_H

#include "metrics.h"

/* The last row has no name. */
extern const struct pcm_metric pcm_summary_metrics[];

const struct pcm_metric *pcm_next_metric(const struct pcm_metric *metric);

#define pcm_for_each_summary_metric(m) \
	for ((m) = pcm_summary_metrics; (m)->name; (m)++)

/* The module's, and then those */
#define pcm_for_each_tool_metric(m) \
	for ((m) = pcm_metrics; (m)->name; (m) = pcm_next_metric(m))

#endif /* PCM_SUMMARY_H */
