// SPDX-License-Identifier: GPL-2.0
/* Withdraws the values of a CPU whose PMU is not counting. */
#include "engine/vitals.h"

static bool counted_throughout(const struct pcm_snapshot *last,
			       const struct pcm_snapshot *snapshot, unsigned int i)
{
	return pcm_window_status(&last->readings[i], &snapshot->readings[i]) ==
	       PCM_STATUS_OK;
}

void pcm_vitals_fail(const struct pcm_subscription *sub,
		     const struct pcm_snapshot *last, struct pcm_snapshot *snapshot)
{
	unsigned int i, instructions = sub->instructions - 1;

	if (!sub->ring.head || !counted_throughout(last, snapshot, instructions) ||
	    !counted_throughout(last, snapshot, sub->cycles - 1))
		return;
	for (i = 0; i < sub->nr_counters; i++)
		if (pcm_counter_is_event(sub->counters[i]) &&
		    pcm_status_has_value(snapshot->readings[i].status))
			snapshot->readings[i].status = PCM_STATUS_FAULTY;
	if (last->readings[instructions].status != PCM_STATUS_FAULTY)
		pcm_counter_complain(sub->counters[instructions],
				     PCM_COMPLAINT_FROZEN);
}
