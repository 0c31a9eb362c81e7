// SPDX-License-Identifier: GPL-2.0
/* Prints the name of each metric, and of each running total. */
#include <stdio.h>

#include "module/metrics/metrics.h"

int main(void)
{
	const struct pcm_metric *metric;

	pcm_for_each_metric(metric) {
		puts(metric->name);
		if (pcm_metric_is_count(metric))
			printf("%s_total\n", metric->name);
	}
	return 0;
}
