// SPDX-License-Identifier: GPL-2.0
#include "summary.h"

#define OF_OWNERS(_name, _unit, _help, quantity)				\
	.name = (_name), .unit = (_unit), .help = _help " of a cgroup or process", \
	.group = PCM_GROUP_CORE, .kinds = BIT(PCM_KIND_SOCKET), .numerator = { quantity }

const struct pcm_metric pcm_summary_metrics[] = {
	{ .name = "least_headroom_celsius", .unit = "celsius",
	  .help = "Lowest thermal headroom in a merged window or a command's run",
	  .group = PCM_GROUP_CORE,
	  .kinds = BIT(PCM_KIND_CPU) | BIT(PCM_KIND_CORE) | BIT(PCM_KIND_DIE) |
		   BIT(PCM_KIND_SOCKET) | BIT(PCM_KIND_TOTAL),
	  .formula = PCM_MINIMUM, .factor = 1, .flags = PCM_METRIC_LOWEST,
	  .numerator = { PCM_Q_THERMAL_HEADROOM } },
	{ OF_OWNERS("cpu_percent", "percent", "Use of CPUs, 100 for each,", PCM_Q_RUN_TIME),
	  .formula = PCM_RATE, .factor = 100, .decimals = 3 },
	{ OF_OWNERS("cpu_seconds", "seconds", "CPU time", PCM_Q_RUN_TIME),
	  .formula = PCM_SUM, .factor = 1, .decimals = 6, .flags = PCM_METRIC_HAS_RATE },
	{ OF_OWNERS("switches", "switches", "Context switches", PCM_Q_SWITCHES),
	  .formula = PCM_SUM, .factor = 1 },
	{}
};

const struct pcm_metric *pcm_next_metric(const struct pcm_metric *metric)
{
	return ++metric == pcm_metrics + pcm_nr_metrics ? pcm_summary_metrics : metric;
}
