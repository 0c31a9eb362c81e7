// SPDX-License-Identifier: GPL-2.0
/* Prints what the manual must explain: each metric's unit, and each status. */
#include <stdio.h>

#include "summary.h"

int main(void)
{
	const struct pcm_metric *metric;

	pcm_for_each_tool_metric(metric)
		printf("%s %s\n", metric->name, metric->unit);
	for (int status = 0; status < PCM_NR_STATUSES; status++)
		printf("%s\n", pcm_status_names[status]);
	return 0;
}
