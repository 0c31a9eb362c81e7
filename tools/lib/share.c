// SPDX-License-Identifier: GPL-2.0
/* Adds up a member's samples for one row, and hands them to the formulas. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "share.h"

/* Both @row and @member list it. Free it with free(). */
struct pcm_share *pcm_share_new(struct pcm_row *row, struct pcm_instance *member)
{
	unsigned int nr_counters = member->node.nr_columns;
	struct pcm_share *share;
	size_t size;

	size = sizeof(*share) + roundup(nr_counters * (sizeof(u64) + sizeof(u8)), 8);
	share = calloc(1, size + nr_counters * sizeof(*share->lowest));
	if (!share)
		return NULL;
	share->status = (u8 *)&share->deltas[nr_counters];
	share->lowest = (void *)share + size;
	share->row = row;
	share->member = member;
	share->next_of_row = row->shares;
	share->next_of_member = member->shares;
	row->shares = share;
	member->shares = share;
	row->nr_members++;
	return share;
}

static void note_reading(struct pcm_lowest *lowest, u64 reading, u8 status)
{
	lowest->doubtful |= status != PCM_STATUS_OK;
	if (!pcm_status_has_value(status))
		return;
	lowest->reading = lowest->known ? MIN(lowest->reading, reading) : reading;
	lowest->known = true;
}

static void merge_gauge(struct pcm_share *share, unsigned int i, u64 reading,
			u8 status)
{
	if (!share->merged) {
		share->lowest[i] = (struct pcm_lowest){};
		note_reading(&share->lowest[i], share->deltas[i], share->status[i]);
	}
	note_reading(&share->lowest[i], reading, status);
	share->deltas[i] = reading;
	share->status[i] = status;
}

/* An event that takes turns has no value until its first turn has been measured. */
static bool is_first_estimate(const struct pcm_share *share, unsigned int i, u8 status)
{
	return status == PCM_STATUS_ESTIMATED && share->status[i] == PCM_STATUS_GAP &&
	       !share->deltas[i];
}

static noinline void merge(struct pcm_share *share,
			   const struct pcm_sample_record *sample)
{
	const u8 *status = pcm_sample_status(sample);
	u64 length_ns = sample->end_ns - sample->start_ns;

	share->window_ns += length_ns;
	for (unsigned int i = 0; i < sample->nr_values; i++) {
		if (share->member->gauge[i]) {
			merge_gauge(share, i, sample->values[i], status[i]);
		} else if (is_first_estimate(share, i, status[i]) && length_ns) {
			share->deltas[i] = pcm_divide((pcm_u128)sample->values[i] *
						      share->window_ns, length_ns);
			share->status[i] = PCM_STATUS_ESTIMATED;
		} else {
			share->deltas[i] += sample->values[i];
			share->status[i] = MAX(share->status[i], status[i]);
		}
	}
	share->merged = true;
}

void pcm_share_add(struct pcm_share *share, const struct pcm_sample_record *sample)
{
	if (share->nr_samples++) {
		merge(share, sample);
		return;
	}
	share->merged = false;
	share->window_ns = sample->end_ns - sample->start_ns;
	memcpy(share->deltas, sample->values,
	       sample->nr_values * (sizeof(u64) + sizeof(u8)));
}

/* A later format may give a status the number that "pending" has here. */
static noinline void refuse_unknown_statuses(struct pcm_instance *member)
{
	for (unsigned int i = 0; i < member->node.nr_columns; i++)
		if (member->columns[i].status > PCM_STATUS_FAULTY)
			member->columns[i].status = PCM_STATUS_FAULTY;
}

/* Rows mostly agree on a member's window, and then share the divisions. */
void pcm_share_load(const struct pcm_share *share)
{
	struct pcm_instance *member = share->member;
	size_t nr_columns = member->node.nr_columns, i;
	const u8 *status = share->status;
	u8 any = 0;

	if (member->loaded == share->nr_samples)
		return;
	member->loaded = share->nr_samples;
	for (i = 0; i < nr_columns; i++) {
		any |= status[i];
		member->columns[i].delta = share->deltas[i];
		member->columns[i].status = status[i];
	}
	if (any > PCM_STATUS_FAULTY)
		refuse_unknown_statuses(member);
	pcm_node_set_window(&member->node, share->window_ns);
}

/* Once it is loaded: puts each gauge's lowest reading in place of its latest. */
void pcm_share_load_lowest(const struct pcm_share *share)
{
	struct pcm_instance *member = share->member;

	if (!share->merged || !member->node.window_ns)
		return;
	for (unsigned int i = 0; i < member->node.nr_columns; i++) {
		const struct pcm_lowest *lowest = &share->lowest[i];

		if (!member->gauge[i] || !lowest->known)
			continue;
		member->columns[i].delta = lowest->reading;
		member->columns[i].status = lowest->doubtful ? PCM_STATUS_ESTIMATED :
							       PCM_STATUS_OK;
		member->loaded = 0;
	}
	if (!member->loaded)
		pcm_node_set_window(&member->node, member->node.window_ns);
}

static bool has_values(const struct pcm_share *share)
{
	for (unsigned int i = 0; i < share->member->node.nr_columns; i++)
		if (pcm_status_has_value(share->status[i]))
			return true;
	return false;
}

/* A member that has just appeared has no values, and a shorter window. */
static bool set_mean_window(struct pcm_row *row, bool only_with_values)
{
	pcm_u128 windows = 0, ends = 0;
	const struct pcm_share *share;
	unsigned int count = 0;

	pcm_for_each_share(share, row) {
		if (share->behind || !pcm_share_has_arrived(share) ||
		    (only_with_values && !has_values(share)))
			continue;
		windows += share->window_ns;
		ends += share->member->end_ns;
		count++;
	}
	if (!count)
		return false;
	row->window_ns = pcm_divide(windows, count);
	row->end_ns = pcm_divide(ends, count);
	return true;
}

/* Of the members that cover just the row's ticks. Returns false if none does. */
bool pcm_row_set_mean_window(struct pcm_row *row)
{
	return set_mean_window(row, true) || set_mean_window(row, false);
}
