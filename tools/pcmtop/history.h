/* SPDX-License-Identifier: GPL-2.0 */
/* The latest windows of a stream, as frames that hold every value of every row. */
#ifndef PCMTOP_HISTORY_H
#define PCMTOP_HISTORY_H

#include "findings.h"

#define MAX_FRAMES	128
#define MAX_METRICS	(PCM_MAX_METRICS + PCM_MAX_EVENTS)
#define RATE_NAME_MAX	64
#define NO_SLOT		0xffff

/* Kinds of row beyond those of instances. Each frame has its own such rows. */
enum { KIND_CGROUP = PCM_NR_KINDS, KIND_PROCESS, NR_ROW_KINDS };
#define NR_OWNER_KINDS	(NR_ROW_KINDS - KIND_CGROUP)

/* As &struct pcm_result, in a quarter of the room. All zero if the row lacks it. */
struct value {
	float number;
	u16 status;
	bool known;
};

/**
 * struct row - something that has values
 * @name: printable
 * @instance: what it stands for; NULL for a cgroup or a process
 * @kind: of row
 * @first: the place of its values in a frame
 */
struct row {
	const char *name;
	const struct pcm_instance *instance;
	unsigned int kind;
	size_t first;
};

/**
 * struct row_kind - the rows of one kind
 * @rows: in the order of their names; none for owners
 * @nr_rows: entries in @rows
 * @nr_slots: how many values each has
 * @slots: for each metric, its place among those; or NO_SLOT
 * @columns: the metrics that some of the rows have
 * @nr_columns: entries in @columns
 */
struct row_kind {
	struct row *rows;
	unsigned int nr_rows;
	unsigned int nr_slots;
	u16 slots[MAX_METRICS];
	u16 columns[MAX_METRICS];
	unsigned int nr_columns;
};

/**
 * struct owner_rows - the cgroups or the processes that ran in one window
 * @rows: in the order of their names, which they own
 * @nr_rows: entries in @rows
 * @values: those of each row
 * @bytes: that all this takes
 */
struct owner_rows {
	struct row *rows;
	unsigned int nr_rows;
	struct value *values;
	size_t bytes;
};

/**
 * struct frame - one window
 * @number: how many intervals the stream had run for at its end
 * @previous: that of the window before it, or 0
 * @end_ns: on the stream's clock
 * @window_ns: its length
 * @findings: a copy, without the instances
 * @owners: by their kind, from KIND_CGROUP on
 * @nr_values: entries in @values; rows that came later have none
 * @values: those of each row in turn
 */
struct frame {
	u64 number;
	u64 previous;
	u64 end_ns;
	u64 window_ns;
	struct pcm_findings findings;
	struct owner_rows owners[NR_OWNER_KINDS];
	size_t nr_values;
	struct value values[];
};

/* Stands in for a count, since windows differ in length */
struct rate {
	struct pcm_metric metric;
	char name[RATE_NAME_MAX];
};

/**
 * struct history - what there is to show
 * @metrics: elsewhere, a metric is an index into this
 * @nr_metrics: entries in @metrics; the rest is room for those of the findings
 * @rates: for some of @metrics
 * @kinds: by &enum pcm_kind, and then the owners
 * @nr_seen: instances of the stream that have been looked at
 * @nr_values: in a new frame
 * @frames: the oldest first
 * @nr_frames: entries in @frames
 */
struct history {
	const struct pcm_metric *metrics[MAX_METRICS + PCM_FINDINGS_METRICS];
	unsigned int nr_metrics;
	struct rate rates[MAX_METRICS];
	struct row_kind kinds[NR_ROW_KINDS];
	unsigned int nr_seen;
	size_t nr_values;
	struct frame *frames[MAX_FRAMES];
	unsigned int nr_frames;
};

void history_begin(struct history *history, const struct pcm_stream *stream);
void history_add_owners(struct history *history, unsigned int kind, struct pcm_owners *owners,
			const struct pcm_stream *stream);
void history_drop_frames(struct history *history);
void history_end(struct history *history);

struct frame *frame_new(struct history *history, const struct pcm_stream *stream);
bool frame_fill(struct frame *frame, const struct history *history);
bool frame_fill_owners(struct frame *frame, const struct history *history, unsigned int kind,
		       const struct pcm_owners *owners);
void frame_set_findings(struct frame *frame, const struct pcm_findings *findings);
void frame_free(struct frame *frame);
void history_add(struct history *history, struct frame *frame, u64 spared);

int history_find_frame(const struct history *history, u64 number);
const struct row *history_rows(const struct history *history, int frame, unsigned int kind,
			       int *count);
int history_find_column(const struct history *history, unsigned int kind, const char *name);
struct value history_value(const struct history *history, int frame,
			   const struct row *row, int metric);

#endif /* PCMTOP_HISTORY_H */
