// SPDX-License-Identifier: GPL-2.0
/*
 * Rows whose members do not all cover the same ticks.
 *
 * While one box has no sample, the sums that it is part of are pending. The
 * other boxes in those sums must then keep their counts for a later row too. So
 * quantities that meet in a metric or in a box form a family, which is held back
 * as a whole.
 */
#include "share.h"

static void join(struct pcm_rows *rows, unsigned int one, unsigned int other)
{
	u16 from = rows->family[one], to = rows->family[other];

	for (unsigned int i = 0; from != to && i < PCM_NR_QUANTITIES; i++)
		if (rows->family[i] == from)
			rows->family[i] = to;
}

/* Call it before the first box. A quantity that no metric draws on has family 0. */
void pcm_late_note_metrics(struct pcm_rows *rows)
{
	memset(rows->family, 0, sizeof(rows->family));
	for (unsigned int i = 0; i < pcm_nr_values(rows); i++) {
		bool used[PCM_NR_QUANTITIES] = {};
		unsigned int first = 0;

		pcm_metric_quantities(rows->metrics[i], used);
		for (unsigned int each = 1; each < PCM_NR_QUANTITIES; each++) {
			if (!used[each])
				continue;
			first = first ?: each;
			rows->family[each] = rows->family[each] ?: each;
			join(rows, each, first);
		}
	}
}

/* Return: a quantity that stands for the family of @box, or 0 if it has none. */
unsigned int pcm_late_note_box(struct pcm_rows *rows, const struct pcm_instance *box)
{
	unsigned int first = 0;

	for (unsigned int each = 1; each < PCM_NR_QUANTITIES; each++) {
		if (!box->node.first[each] || !rows->family[each])
			continue;
		first = first ?: each;
		join(rows, each, first);
	}
	return first;
}

/* Whether the members that the row's latest tick lacks are all boxes */
bool pcm_late_only_boxes(const struct pcm_row *row)
{
	const struct pcm_share *share;

	pcm_for_each_share(share, row)
		if (!pcm_share_has_arrived(share) && !pcm_is_box(share->member))
			return false;
	return true;
}

static void load_without_values(struct pcm_instance *member, u8 status)
{
	for (unsigned int i = 0; i < member->node.nr_columns; i++)
		member->columns[i].status = status;
	pcm_node_set_window(&member->node, 0);
	member->loaded = 0;
}

static void load_as_estimate(const struct pcm_share *share)
{
	struct pcm_instance *member = share->member;

	pcm_share_load(share);
	for (unsigned int i = 0; i < member->node.nr_columns; i++)
		if (member->columns[i].status == PCM_STATUS_OK)
			member->columns[i].status = PCM_STATUS_ESTIMATED;
	pcm_node_set_window(&member->node, share->window_ns);
	member->loaded = 0;
}

/* With no member to go by, the row covers the stream since it was last taken. */
static void set_window(const struct pcm_stream *stream, struct pcm_row *row)
{
	u64 start_ns = row->end_ns ?: stream->header.monotonic_ns;

	if (pcm_row_set_mean_window(row))
		return;
	row->end_ns = stream->end_ns > start_ns ? stream->end_ns : start_ns;
	row->window_ns = row->end_ns - start_ns;
}

/* Gives the row its window and the members their values, and uses those up. */
void pcm_late_load(const struct pcm_rows *rows, struct pcm_row *row, bool last)
{
	bool held[PCM_NR_QUANTITIES] = {};
	struct pcm_share *share;

	set_window(rows->stream, row);
	pcm_for_each_share(share, row)
		if (!last && share->quantity && !share->nr_samples)
			held[rows->family[share->quantity]] = true;

	row->behind = false;
	pcm_for_each_share(share, row) {
		bool holds = held[rows->family[share->quantity]];
		bool arrived = pcm_share_has_arrived(share);

		if (holds)
			load_without_values(share->member, PCM_STATUS_PENDING);
		else if (!share->nr_samples)
			load_without_values(share->member, PCM_STATUS_GAP);
		else if (share->behind || (!arrived && !last))
			load_as_estimate(share);
		else
			pcm_share_load(share);
		if (!holds)
			share->nr_samples = 0;
		share->behind = holds || !arrived;
		row->behind |= share->behind;
	}
}

static bool draws_on_a_member_behind(const struct pcm_row *row,
				     const struct pcm_metric *metric)
{
	bool used[PCM_NR_QUANTITIES] = {};
	const struct pcm_share *share;

	pcm_metric_quantities(metric, used);
	pcm_for_each_share(share, row)
		for (unsigned int i = 0; share->behind && i < PCM_NR_QUANTITIES; i++)
			if (used[i] && share->member->node.first[i])
				return true;
	return false;
}

/*
 * After pcm_late_load() at the end of the stream: amends the value of @metric if
 * some of its members stop short of the others. Rates and ratios allow for that.
 */
void pcm_late_mark_last(const struct pcm_row *row, const struct pcm_metric *metric,
			struct pcm_result *value)
{
	if (!draws_on_a_member_behind(row, metric))
		return;
	if (value->status == BIT(PCM_STATUS_GAP))
		value->status = BIT(PCM_STATUS_PENDING);
	else if (value->known && pcm_metric_is_count(metric) &&
		 !pcm_node_has_own_window(&row->instance->node))
		value->status |= BIT(PCM_STATUS_PARTIAL);
}
