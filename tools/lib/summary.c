// SPDX-License-Identifier: GPL-2.0
#include "summary.h"

const struct pcm_metric pcm_summary_metrics[] = {
	{ .name = "least_headroom_celsius", .unit = "celsius",
	  .help = "Lowest thermal headroom in a merged window or a command's run",
	  .group = PCM_GROUP_CORE,
	  .kinds = BIT(PCM_KIND_CPU) | BIT(PCM_KIND_CORE) | BIT(PCM_KIND_DIE) |
		   BIT(PCM_KIND_SOCKET) | BIT(PCM_KIND_TOTAL),
	  .formula = PCM_MINIMUM, .factor = 1, .flags = PCM_METRIC_LOWEST,
	  .numerator = { PCM_Q_THERMAL_HEADROOM } },
	{}
};

const struct pcm_metric *pcm_next_metric(const struct pcm_metric *metric)
{
	return ++metric == pcm_metrics + pcm_nr_metrics ? pcm_summary_metrics : metric;
}
