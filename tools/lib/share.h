/* SPDX-License-Identifier: GPL-2.0 */
/* What the files that make rows have in common. Only they include this. */
#ifndef PCM_SHARE_H
#define PCM_SHARE_H

#include "rows.h"

/**
 * struct pcm_lowest - the readings of one gauge
 * @reading: the lowest of those that were valid
 * @known: there was a valid one
 * @doubtful: one was not, or was an estimate
 */
struct pcm_lowest {
	u64 reading;
	bool known;
	bool doubtful;
};

/**
 * struct pcm_share - what one member has counted that one row has yet to show
 * @row: that row
 * @member: that member
 * @next_of_row: the row's next share
 * @next_of_member: the member's next share
 * @nr_samples: the member's latest samples that are added up here
 * @window_ns: the time that they cover
 * @quantity: for a box, one of its own that a metric of the row draws on, or 0
 * @behind: it starts before the row's window does
 * @merged: when it was last added to, it had several samples
 * @lowest: if so, for each gauge, what they have read
 * @status: follows @deltas, as in a sample
 * @deltas: one for each counter; for a gauge, the latest reading
 */
struct pcm_share {
	struct pcm_row *row;
	struct pcm_instance *member;
	struct pcm_share *next_of_row;
	struct pcm_share *next_of_member;
	u64 nr_samples;
	u64 window_ns;
	u16 quantity;
	bool behind;
	bool merged;
	struct pcm_lowest *lowest;
	u8 *status;
	u64 deltas[];
};

#define pcm_for_each_share(share, row) \
	for ((share) = (row)->shares; (share); (share) = (share)->next_of_row)

static inline bool pcm_is_box(const struct pcm_instance *instance)
{
	return pcm_kinds[instance->node.kind].flags & PCM_KIND_BOX;
}

/* Whether it reaches to the end of the row's window */
static inline bool pcm_share_has_arrived(const struct pcm_share *share)
{
	return share->nr_samples && share->member->serial == share->row->serial;
}

/* A box that no metric draws on is never worth waiting for. */
static inline bool pcm_share_matters(const struct pcm_share *share)
{
	return share->quantity || !pcm_is_box(share->member);
}

/* share.c */
struct pcm_share *pcm_share_new(struct pcm_row *row, struct pcm_instance *member);
void pcm_share_add(struct pcm_share *share, const struct pcm_sample_record *sample);
void pcm_share_load(const struct pcm_share *share);
void pcm_share_load_lowest(const struct pcm_share *share);
bool pcm_row_set_mean_window(struct pcm_row *row);

/* derive.c */
bool pcm_derive_formulas(const struct pcm_rows *rows, struct pcm_row *row);

/* rank.c */
int pcm_rank_begin(struct pcm_rows *rows);
int pcm_rank_kind(struct pcm_rows *rows, unsigned int first, unsigned int count);

/* late.c */
void pcm_late_note_metrics(struct pcm_rows *rows);
unsigned int pcm_late_note_box(struct pcm_rows *rows, const struct pcm_instance *box);
bool pcm_late_only_boxes(const struct pcm_row *row);
void pcm_late_load(const struct pcm_rows *rows, struct pcm_row *row, bool last);
void pcm_late_mark_last(const struct pcm_row *row, const struct pcm_metric *metric,
			struct pcm_result *value);

#endif /* PCM_SHARE_H */
