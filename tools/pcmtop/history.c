// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "history.h"
#include "must.h"
#include "summary.h"

/* A very large machine gets a shorter history. */
#define MAX_BYTES	(16 << 20)
#define MIN_FRAMES	2

static void add_metric(struct history *history, const struct pcm_metric *metric)
{
	struct rate *rate = &history->rates[history->nr_metrics];

	if (metric->formula == PCM_SUM) {
		snprintf(rate->name, sizeof(rate->name), "%s_per_sec", metric->name);
		rate->metric = *metric;
		rate->metric.name = rate->name;
		rate->metric.formula = PCM_RATE;
		metric = &rate->metric;
	}
	for (unsigned int i = 0; i < PCM_NR_KINDS; i++) {
		struct row_kind *kind = &history->kinds[i];

		kind->slots[history->nr_metrics] =
			metric->kinds & BIT(i) ? kind->nr_slots++ : NO_SLOT;
	}
	history->metrics[history->nr_metrics++] = metric;
}

/* Looking for a metric costs as much as evaluating it. Other lacks may end. */
static bool is_never_there(const struct pcm_stream *stream, const struct pcm_metric *metric)
{
	for (unsigned int i = 0; i < stream->nr_missing; i++)
		if (!strcmp(stream->missing[i].metric, metric->name))
			return stream->missing[i].reason == PCM_REASON_NOT_ON_MODEL;
	return false;
}

static void add_row(struct history *history, const struct pcm_instance *instance)
{
	struct row_kind *kind = &history->kinds[instance->node.kind];

	kind->rows = must(reallocarray(kind->rows, kind->nr_rows + 1, sizeof(*kind->rows)));
	kind->rows[kind->nr_rows++] = (struct row){
		.name = instance->about.name,
		.instance = instance,
		.kind = instance->node.kind,
		.first = history->nr_values,
	};
	history->nr_values += kind->nr_slots;
}

static int compare_names(const void *left, const void *right)
{
	return strverscmp(((const struct row *)left)->name, ((const struct row *)right)->name);
}

static bool some_row_has(const struct row_kind *kind, const struct pcm_metric *metric)
{
	for (unsigned int i = 0; i < kind->nr_rows; i++)
		if (pcm_metric_exists(metric, &kind->rows[i].instance->node))
			return true;
	return false;
}

static void add_new_rows(struct history *history, const struct pcm_stream *stream)
{
	for (; history->nr_seen < stream->nr_instances; history->nr_seen++)
		if (stream->instances[history->nr_seen]->node.kind < PCM_NR_KINDS)
			add_row(history, stream->instances[history->nr_seen]);

	for (struct row_kind *kind = history->kinds; kind < history->kinds + PCM_NR_KINDS; kind++) {
		if (kind->nr_rows)
			qsort(kind->rows, kind->nr_rows, sizeof(*kind->rows), compare_names);
		kind->nr_columns = 0;
		for (unsigned int i = 0; i < history->nr_metrics; i++)
			if (kind->slots[i] != NO_SLOT && some_row_has(kind, history->metrics[i]))
				kind->columns[kind->nr_columns++] = i;
	}
}

/* @history must be zeros, and @stream past its header. */
void history_begin(struct history *history, const struct pcm_stream *stream)
{
	const struct pcm_metric *metric;

	pcm_for_each_summary_metric(metric)
		if (pcm_is_owners_metric(metric) && !(metric->flags & PCM_METRIC_HAS_RATE) &&
		    pcm_stream_splits(stream, PCM_CONFIG_CGROUPS))
			add_metric(history, metric);
	pcm_for_each_metric(metric)
		if (!(metric->flags & PCM_METRIC_HAS_RATE) &&
		    stream->header.groups & BIT_ULL(metric->group) &&
		    !is_never_there(stream, metric))
			add_metric(history, metric);
	for (unsigned int i = 0; i < PCM_MAX_EVENTS; i++)
		if (stream->events[i].name)
			add_metric(history, &stream->events[i]);
	add_new_rows(history, stream);
}

/* After history_begin(), for each kind of owner that @stream has */
void history_add_owners(struct history *history, unsigned int kind, struct pcm_owners *owners,
			const struct pcm_stream *stream)
{
	struct row_kind *rows = &history->kinds[kind];

	for (unsigned int i = 0; i < history->nr_metrics; i++) {
		int has = pcm_owners_have(owners, stream, history->metrics[i]);

		if (has < 0)
			must(NULL);
		rows->slots[i] = has ? rows->nr_slots++ : NO_SLOT;
		if (has)
			rows->columns[rows->nr_columns++] = i;
	}
}

void history_drop_frames(struct history *history)
{
	while (history->nr_frames)
		frame_free(history->frames[--history->nr_frames]);
}

/* Leaves @history as zeros. */
void history_end(struct history *history)
{
	history_drop_frames(history);
	for (unsigned int i = 0; i < PCM_NR_KINDS; i++)
		free(history->kinds[i].rows);
	memset(history, 0, sizeof(*history));
}

/* Its values are pending, until frame_fill() has better ones. */
struct frame *frame_new(struct history *history, const struct pcm_stream *stream)
{
	struct frame *frame;

	if (history->nr_seen < stream->nr_instances)
		add_new_rows(history, stream);
	frame = must(calloc(1, sizeof(*frame) + history->nr_values * sizeof(*frame->values)));
	frame->nr_values = history->nr_values;
	for (size_t i = 0; i < frame->nr_values; i++)
		frame->values[i].status = BIT(PCM_STATUS_PENDING);
	return frame;
}

static void fill_row(struct value *values, const struct row_kind *kind,
		     const struct pcm_row *taken)
{
	for (unsigned int i = 0; i < kind->nr_columns; i++) {
		const struct pcm_result *result = &taken->values[kind->columns[i]];

		values[kind->slots[kind->columns[i]]] = (struct value){
			.number = result->known ? (float)pcm_to_double(result->value) : 0,
			.status = result->status,
			.known = result->known,
		};
	}
}

/* Call it after pcm_rows_take(). Returns false if some rows are still to come. */
bool frame_fill(struct frame *frame, const struct history *history)
{
	const struct row_kind *kind;
	bool complete = true;

	for (kind = history->kinds; kind < history->kinds + PCM_NR_KINDS; kind++) {
		for (unsigned int i = 0; i < kind->nr_rows; i++) {
			const struct row *row = &kind->rows[i];
			const struct pcm_row *source = row->instance->row;

			if (!source || !source->nr_members)
				continue;
			if (source->taken)
				fill_row(&frame->values[row->first], kind, source);
			complete &= source->period >= frame->number;
		}
	}
	return complete;
}

/* As frame_fill(). The first rows to come are those of its window. */
bool frame_fill_owners(struct frame *frame, const struct history *history, unsigned int kind,
		       const struct pcm_owners *owners)
{
	struct owner_rows *list = &frame->owners[kind - KIND_CGROUP];
	size_t nr_slots = history->kinds[kind].nr_slots;

	if (list->nr_rows || !nr_slots || !owners->nr_rows || !owners->rows[0]->taken)
		return list->nr_rows || !nr_slots;
	list->nr_rows = owners->nr_rows;
	list->rows = must(calloc(list->nr_rows, sizeof(*list->rows)));
	list->values = must(calloc(list->nr_rows * nr_slots, sizeof(*list->values)));
	for (unsigned int i = 0; i < list->nr_rows; i++) {
		struct row *row = &list->rows[i];

		*row = (struct row){ .kind = kind, .first = i * nr_slots };
		row->name = must(strdup(owners->rows[i]->name));
		fill_row(&list->values[row->first], &history->kinds[kind], owners->rows[i]);
		list->bytes += sizeof(*row) + strlen(row->name) + nr_slots * sizeof(*list->values);
	}
	qsort(list->rows, list->nr_rows, sizeof(*list->rows), compare_names);
	return true;
}

static void *copy_array(const void *array, size_t count, size_t size)
{
	return count ? memcpy(must(calloc(count, size)), array, count * size) : NULL;
}

void frame_set_findings(struct frame *frame, const struct pcm_findings *findings)
{
	frame->findings = (struct pcm_findings){
		.found = copy_array(findings->found, findings->nr_found, sizeof(*findings->found)),
		.nr_found = findings->nr_found,
		.unmeasured = copy_array(findings->unmeasured, findings->nr_unmeasured,
					 sizeof(*findings->unmeasured)),
		.nr_unmeasured = findings->nr_unmeasured,
		.nr_applied = findings->nr_applied,
	};
}

void frame_free(struct frame *frame)
{
	if (!frame)
		return;
	for (int i = 0; i < NR_OWNER_KINDS; i++) {
		struct owner_rows *list = &frame->owners[i];

		while (list->nr_rows)
			free((void *)list->rows[--list->nr_rows].name);
		free(list->rows);
		free(list->values);
	}
	free(frame->findings.found);
	free(frame->findings.unmeasured);
	free(frame);
}

static size_t frame_bytes(const struct frame *frame)
{
	return frame->nr_values * sizeof(*frame->values) +
	       frame->owners[0].bytes + frame->owners[1].bytes +
	       frame->findings.nr_found * sizeof(*frame->findings.found);
}

/* Takes @frame over. The oldest frames make room, but for the one numbered @spared. */
void history_add(struct history *history, struct frame *frame, u64 spared)
{
	unsigned int count = history->nr_frames, kept = 0;
	size_t bytes = 0;

	for (unsigned int i = 0; i < history->nr_frames; i++)
		bytes += frame_bytes(history->frames[i]);
	for (unsigned int i = 0; i < history->nr_frames; i++) {
		bool full = count == MAX_FRAMES || (count >= MIN_FRAMES && bytes >= MAX_BYTES);
		struct frame *old = history->frames[i];

		if (full && old->number != spared) {
			bytes -= frame_bytes(old);
			count--;
			frame_free(old);
		} else {
			history->frames[kept++] = old;
		}
	}
	history->frames[kept] = frame;
	history->nr_frames = kept + 1;
}

/* Returns the index of the first frame from @number on, or else of the newest; or -1. */
int history_find_frame(const struct history *history, u64 number)
{
	int i = 0;

	while (i < (int)history->nr_frames - 1 && history->frames[i]->number < number)
		i++;
	return history->nr_frames ? i : -1;
}

const struct row *history_rows(const struct history *history, int frame, unsigned int kind,
			       int *count)
{
	const struct owner_rows *list;

	if (kind < KIND_CGROUP) {
		*count = (int)history->kinds[kind].nr_rows;
		return history->kinds[kind].rows;
	}
	list = &history->frames[frame]->owners[kind - KIND_CGROUP];
	*count = (int)list->nr_rows;
	return list->rows;
}

/* Returns the metric of that name, if rows of @kind have it; or -1. */
int history_find_column(const struct history *history, unsigned int kind, const char *name)
{
	const struct row_kind *rows = &history->kinds[kind];

	for (unsigned int i = 0; i < rows->nr_columns; i++)
		if (!strcmp(history->metrics[rows->columns[i]]->name, name))
			return rows->columns[i];
	return -1;
}

static struct value owner_value(const struct owner_rows *list, const struct row *row, u16 slot)
{
	row = list->nr_rows ?
	      bsearch(row, list->rows, list->nr_rows, sizeof(*row), compare_names) : NULL;
	return row ? list->values[row->first + slot] : (struct value){};
}

/* A negative @frame or @metric gives an absent value. */
struct value history_value(const struct history *history, int frame,
			   const struct row *row, int metric)
{
	const struct row_kind *kind = &history->kinds[row->kind];

	if (frame >= 0 && metric >= 0 && !row->instance)
		return owner_value(&history->frames[frame]->owners[row->kind - KIND_CGROUP], row,
				   kind->slots[metric]);
	if (frame < 0 || metric < 0 || row->first >= history->frames[frame]->nr_values)
		return (struct value){};
	return history->frames[frame]->values[row->first + kind->slots[metric]];
}
