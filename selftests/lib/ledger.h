/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Adds a stream's records up, in whatever order they come: the deltas of each
 * counter must lead from its opening total to its closing one. It needs no C
 * library, so that the 32-bit reader can use it.
 */
#ifndef LIB_LEDGER_H
#define LIB_LEDGER_H

#include <stdbool.h>
#include "uapi/pcm.h"

#define LEDGER_INSTANCES	128
#define LEDGER_COUNTERS		32

struct ledger {
	unsigned int headers, samples, openings, closings, faults;
	__u64 balance[LEDGER_INSTANCES][LEDGER_COUNTERS];
	bool gauge[LEDGER_INSTANCES][LEDGER_COUNTERS];
};

static inline void ledger_add_values(struct ledger *ledger,
				     const struct pcm_sample_record *sample)
{
	bool totals = sample->head.type == PCM_RECORD_TOTALS;
	bool closing = totals && sample->flags & PCM_SAMPLE_LAST;

	ledger->samples += !totals;
	ledger->openings += totals && !closing;
	ledger->closings += closing;
	if (sample->nr_values > LEDGER_COUNTERS ||
	    sample->head.size < PCM_SAMPLE_SIZE(sample->nr_values)) {
		ledger->faults++;
		return;
	}
	for (unsigned int i = 0; i < sample->nr_values; i++)
		ledger->balance[sample->head.instance][i] +=
			closing ? -sample->values[i] : sample->values[i];
}

/* Takes what one read() returned, which must be whole records. */
static inline void ledger_add(struct ledger *ledger, const void *data, long size)
{
	while (size > 0) {
		const struct pcm_counter_record *counter = data;
		const struct pcm_record *record = data;

		if (!record->size || record->size > size ||
		    record->instance >= LEDGER_INSTANCES) {
			ledger->faults++;
			return;
		}
		ledger->headers += record->type == PCM_RECORD_HEADER;
		if (record->type == PCM_RECORD_COUNTER &&
		    counter->index < LEDGER_COUNTERS)
			ledger->gauge[record->instance][counter->index] =
				counter->flags & PCM_COUNTER_GAUGE;
		if (record->type == PCM_RECORD_SAMPLE ||
		    record->type == PCM_RECORD_TOTALS)
			ledger_add_values(ledger, data);
		data += record->size;
		size -= record->size;
	}
}

/* Whether a stream that has ended lost no record, and gave none twice */
static inline bool ledger_balances(const struct ledger *ledger)
{
	for (unsigned int i = 0; i < LEDGER_INSTANCES; i++)
		for (unsigned int j = 0; j < LEDGER_COUNTERS; j++)
			if (ledger->balance[i][j] && !ledger->gauge[i][j])
				return false;
	return ledger->headers == 1 && ledger->openings == ledger->closings &&
	       !ledger->faults;
}

#endif
