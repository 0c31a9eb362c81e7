/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Rows for the phases that a command has marked: the total's counts over all the
 * time for which a name was open. &struct pcm_rows feeds them, and takes them last.
 */
#ifndef PCM_PHASES_H
#define PCM_PHASES_H

#include "rows.h"

#define PCM_MAX_PHASES		256	/* names */
#define PCM_MAX_SPANS		65536	/* of all names, that samples have yet to reach */

/*
 * A window at an edge is divided by time, which misplaces up to a quarter of what
 * the rates on its two sides differ by. Over so many intervals, that is about 1 %.
 */
#define PCM_EXACT_PHASE_INTERVALS	50

/**
 * struct pcm_phases - starts as zeros
 * @rows: in the order in which the names came; made by the last take
 * @nr_rows: entries in @rows
 * @nr_lost: marks beyond the limits
 * @nr_unmatched: ends that had no beginning
 * @list: private from here on
 * @count: entries in @list
 * @nr_spans: of them all
 */
struct pcm_phases {
	struct pcm_row *rows[PCM_MAX_PHASES];
	unsigned int nr_rows;
	u64 nr_lost;
	u64 nr_unmatched;
	struct pcm_phase *list[PCM_MAX_PHASES];
	unsigned int count;
	size_t nr_spans;
};

/* These return -1 if out of memory. */
int pcm_phases_mark(struct pcm_phases *phases, const struct pcm_mark_record *mark);
int pcm_phases_step(struct pcm_phases *phases, const struct pcm_stream *stream,
		    enum pcm_step step);
int pcm_phases_take(struct pcm_phases *phases, const struct pcm_rows *rows);

void pcm_phases_free(struct pcm_phases *phases);

#endif /* PCM_PHASES_H */
