// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "owners.h"
#include "phases.h"

#define STILL_OPEN	(~0ULL)

struct span {
	u64 start_ns;
	u64 end_ns;
};

/* What one instance has counted within a phase */
struct portion {
	u64 window_ns;
	u8 *status;
	pcm_u128 counts[];	/* with PCM_FRACTION_BITS */
};

/**
 * struct pcm_phase - one name
 * @name: as in its marks
 * @depth: beginnings that have not ended; several threads may be in it
 * @nr_entries: how often it has been opened
 * @end_ns: the latest time that a sample has reached within it
 * @spans: in order, from the first that some instance has yet to pass
 * @nr_spans: entries in @spans
 * @portions: by the number of the instance
 * @nr_portions: entries in @portions
 */
struct pcm_phase {
	char name[PCM_MAX_MARK_NAME + 1];
	u64 depth;
	u64 nr_entries;
	u64 end_ns;
	struct span *spans;
	size_t nr_spans;
	struct portion **portions;
	unsigned int nr_portions;
};

static int begin(struct pcm_phases *phases, struct pcm_phase *phase, u64 ns)
{
	struct span *grown;

	if (phase->depth) {
		phase->depth++;
		return 0;
	}
	if (phases->nr_spans == PCM_MAX_SPANS) {
		phases->nr_lost++;
		return 0;
	}
	grown = reallocarray(phase->spans, phase->nr_spans + 1, sizeof(*grown));
	if (!grown)
		return -1;
	if (phase->nr_spans)
		ns = MAX(ns, grown[phase->nr_spans - 1].end_ns);
	grown[phase->nr_spans++] = (struct span){ ns, STILL_OPEN };
	phase->spans = grown;
	phase->depth = 1;
	phase->nr_entries++;
	phases->nr_spans++;
	return 0;
}

int pcm_phases_mark(struct pcm_phases *phases, const struct pcm_mark_record *mark)
{
	struct pcm_phase *phase;
	unsigned int i = 0;

	while (i < phases->count && strcmp(phases->list[i]->name, mark->name) != 0)
		i++;
	phase = i < phases->count ? phases->list[i] : NULL;
	if (mark->kind == PCM_MARK_END) {
		if (!phase || !phase->depth)
			phases->nr_unmatched++;
		else if (!--phase->depth)
			phase->spans[phase->nr_spans - 1].end_ns = MIN(mark->ns, STILL_OPEN - 1);
	}
	if (mark->kind != PCM_MARK_BEGIN)
		return 0;
	if (i == PCM_MAX_PHASES) {
		phases->nr_lost++;
		return 0;
	}
	if (!phase) {
		phase = calloc(1, sizeof(*phase));
		if (!phase)
			return -1;
		memcpy(phase->name, mark->name, PCM_MAX_MARK_NAME);
		phases->list[phases->count++] = phase;
	}
	return begin(phases, phase, mark->ns);
}

static struct portion *portion_of(struct pcm_phase *phase, const struct pcm_stream *stream)
{
	unsigned int id = stream->sample->head.instance, count = stream->sample->nr_values;
	struct portion *portion, **grown;

	if (id >= phase->nr_portions) {
		grown = reallocarray(phase->portions, stream->nr_instances, sizeof(void *));
		if (!grown)
			return NULL;
		phase->portions = grown;
		while (phase->nr_portions < stream->nr_instances)
			grown[phase->nr_portions++] = NULL;
	}
	if (phase->portions[id])
		return phase->portions[id];
	portion = calloc(1, sizeof(*portion) + count * (sizeof(pcm_u128) + sizeof(u8)));
	if (portion)
		portion->status = (u8 *)&portion->counts[count];
	phase->portions[id] = portion;
	return portion;
}

static int add_sample(struct pcm_phase *phase, const struct pcm_stream *stream)
{
	const struct pcm_sample_record *sample = stream->sample;
	struct portion *portion;
	u64 within_ns = 0;

	for (size_t i = 0; i < phase->nr_spans && phase->spans[i].start_ns < sample->end_ns; i++) {
		u64 start_ns = MAX(phase->spans[i].start_ns, sample->start_ns);
		u64 end_ns = MIN(phase->spans[i].end_ns, sample->end_ns);

		if (end_ns <= start_ns)
			continue;
		within_ns += end_ns - start_ns;
		phase->end_ns = MAX(phase->end_ns, end_ns);
	}
	if (!within_ns)
		return 0;
	portion = portion_of(phase, stream);
	if (!portion)
		return -1;
	portion->window_ns += within_ns;
	for (unsigned int i = 0; i < sample->nr_values; i++) {
		pcm_u128 whole = (pcm_u128)sample->values[i] << PCM_FRACTION_BITS;
		u8 status = MIN(pcm_sample_status(sample)[i], PCM_STATUS_FAULTY);

		if (stream->instance->gauge[i]) {
			portion->counts[i] = whole;
			portion->status[i] = status;
			continue;
		}
		portion->counts[i] += whole / (sample->end_ns - sample->start_ns) * within_ns;
		portion->status[i] = MAX(portion->status[i], status);
	}
	return 0;
}

static void drop_passed_spans(struct pcm_phases *phases, const struct pcm_stream *stream)
{
	u64 passed_ns = STILL_OPEN - 1;

	for (unsigned int i = 0; i < stream->nr_instances; i++)
		if (stream->instances[i]->node.nr_columns)
			passed_ns = MIN(passed_ns, stream->instances[i]->end_ns);
	for (unsigned int i = 0; i < phases->count; i++) {
		struct pcm_phase *phase = phases->list[i];
		size_t count = 0;

		while (count < phase->nr_spans && phase->spans[count].end_ns <= passed_ns)
			count++;
		phase->nr_spans -= count;
		phases->nr_spans -= count;
		if (count)
			memmove(phase->spans, phase->spans + count,
				phase->nr_spans * sizeof(*phase->spans));
	}
}

/* For each SAMPLE and TICK */
int pcm_phases_step(struct pcm_phases *phases, const struct pcm_stream *stream,
		    enum pcm_step step)
{
	if (step == PCM_STEP_TICK && phases->nr_spans)
		drop_passed_spans(phases, stream);
	for (unsigned int i = 0; step == PCM_STEP_SAMPLE && i < phases->count; i++)
		if (add_sample(phases->list[i], stream))
			return -1;
	return 0;
}

/* Puts the phase's counts into the stream's tree. Returns its length. */
static u64 load(const struct pcm_phase *phase, const struct pcm_stream *stream)
{
	u64 longest_ns = 0;

	for (unsigned int id = 0; id < stream->nr_instances; id++) {
		const struct portion *portion = id < phase->nr_portions ? phase->portions[id] :
									  NULL;
		struct pcm_instance *instance = stream->instances[id];

		for (unsigned int i = 0; i < instance->node.nr_columns; i++) {
			pcm_u128 count = portion ? portion->counts[i] : 0;

			instance->columns[i].delta = (count + BIT(PCM_FRACTION_BITS - 1)) >>
						     PCM_FRACTION_BITS;
			instance->columns[i].status = portion ? portion->status[i] : PCM_STATUS_GAP;
		}
		pcm_node_set_window(&instance->node, portion ? portion->window_ns : 0);
		instance->loaded = 0;
		longest_ns = MAX(longest_ns, instance->node.window_ns);
	}
	return longest_ns;
}

static void evaluate(const struct pcm_phase *phase, const struct pcm_rows *rows,
		     struct pcm_row *row)
{
	bool is_short;

	row->window_ns = load(phase, rows->stream);
	row->end_ns = phase->end_ns;
	is_short = row->window_ns / phase->nr_entries / PCM_EXACT_PHASE_INTERVALS <
		   rows->stream->header.interval_ns;
	for (unsigned int i = 0; i < pcm_nr_values(rows); i++) {
		if (!(rows->metrics[i]->flags & PCM_METRIC_LOWEST))
			pcm_metric_eval(rows->metrics[i], &rows->stream->instances[0]->node,
					&row->values[i]);
		if (is_short && row->values[i].known)
			row->values[i].status |= BIT(PCM_STATUS_ESTIMATED);
	}
	pcm_row_finish(rows, row);
}

/* Once, after all other rows, whose nodes it uses. Returns the number of new rows. */
int pcm_phases_take(struct pcm_phases *phases, const struct pcm_rows *rows)
{
	for (unsigned int i = 0; i < phases->nr_rows; i++)
		phases->rows[i]->taken = false;
	if (phases->nr_rows)
		return 0;
	for (unsigned int i = 0; i < phases->count; i++) {
		struct pcm_row *row;

		if (!phases->list[i]->nr_portions)
			continue;
		row = pcm_row_new(rows, pcm_escape("phase:", phases->list[i]->name, ""));
		if (!row)
			return -1;
		evaluate(phases->list[i], rows, row);
		phases->rows[phases->nr_rows++] = row;
	}
	return (int)phases->nr_rows;
}

/* Leaves it as zeros. */
void pcm_phases_free(struct pcm_phases *phases)
{
	while (phases->nr_rows)
		pcm_row_free(phases->rows[--phases->nr_rows]);
	while (phases->count) {
		struct pcm_phase *phase = phases->list[--phases->count];

		while (phase->nr_portions)
			free(phase->portions[--phase->nr_portions]);
		free(phase->portions);
		free(phase->spans);
		free(phase);
	}
	*phases = (struct pcm_phases){};
}
