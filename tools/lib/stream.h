/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The stream reader: checks each record and builds the tree of instances.
 * It trusts nothing, and what it hands on is safe to use and to print.
 */
#ifndef PCM_STREAM_H
#define PCM_STREAM_H

#include "source.h"

#define PCM_MAX_DEPTH		8	/* of the tree */
#define PCM_MAX_MISSING		1024	/* records */
#define PCM_MAX_STACKS		256	/* with a DEVICES record */
#define PCM_KIND_UNKNOWN	(PCM_MAX_KINDS - 1)

/**
 * struct pcm_instance - an instance of the stream
 * @node: for evaluating metrics; rows.c gives it a window
 * @about: as introduced; the names hold only letters, digits and "_.-"
 * @parent: NULL for the total
 * @end_ns: of its latest SAMPLE or TOTALS record
 * @skipped: ticks that it has skipped so far
 * @serial: that of the tick of its latest sample
 * @depth: 0 for the total
 * @gauge: whether each counter is one
 * @split: whether each has a value in USAGE records
 * @nr_split: how many do
 * @row: for rows.c: its own row, if it has one
 * @shares: for rows.c: its parts in rows
 * @loaded: for rows.c: how many of its latest samples @node holds
 * @columns: those of @node
 */
struct pcm_instance {
	struct pcm_node node;
	struct pcm_instance_record about;
	struct pcm_instance *parent;
	u64 end_ns;
	u64 skipped;
	u64 serial;
	unsigned int depth;
	bool gauge[PCM_MAX_COUNTERS];
	bool split[PCM_MAX_COUNTERS];
	u8 nr_split;
	struct pcm_row *row;
	struct pcm_share *shares;
	u64 loaded;
	struct pcm_column columns[];
};

/* What pcm_stream_next() has come to */
enum pcm_step {
	PCM_STEP_NONE,
	PCM_STEP_ERROR,		/* see @error; the stream is over */
	PCM_STEP_END,
	PCM_STEP_DRAINED,	/* the next call reads, and may block */
	PCM_STEP_HEADER,	/* all of it, with the first instances */
	PCM_STEP_TOTALS,	/* see @instance and @sample */
	PCM_STEP_SAMPLE,	/* likewise */
	PCM_STEP_USAGE,		/* see @usage; it is a part of the latest sample */
	PCM_STEP_TICK,
};

/**
 * struct pcm_stream - all that is known so far
 * @header: the first record
 * @instances: in the stream's order, so parents come first
 * @nr_instances: entries in @instances
 * @missing: the MISSING records
 * @nr_missing: entries in @missing
 * @events: the metrics of the raw events; unused entries have no name
 * @event_names: those names
 * @labels: of some of those events; their texts are printable
 * @nr_labels: entries in @labels
 * @devices: of some of the stacks; their texts are printable
 * @nr_devices: entries in @devices
 * @cgroups: by their slots; the paths end with a NUL, but are not printable
 * @instance: the subject of the latest record
 * @sample: the latest SAMPLE or TOTALS record, until the stream is drained
 * @usage: likewise, the latest USAGE record; its name is not printable
 * @tick: the latest tick
 * @first_tick: that of the first sample
 * @serial: 1 + the TICK records so far
 * @nr_ticks: ticks that had samples
 * @sampled_serial: the serial of the latest of those
 * @end_ns: the latest time that any sample has reached
 * @cost_ns: from the latest TICK record
 * @closing: the latest sample was cut off by PCM_IOC_STOP
 * @in_body: the header is over
 * @drained: PCM_STEP_DRAINED has been reported
 * @skimmed: samples have been passed over, so windows no longer join up
 * @counters_due: COUNTER records that @instance still needs
 * @after_header: if not NULL, is called just before PCM_STEP_HEADER
 * @after_read: likewise, whenever the source has been read
 * @on_mark: likewise, for each mark; its name ends with a NUL, but is not printable
 * @mark_data: for @on_mark
 * @error: after PCM_STEP_ERROR
 * @source: the bytes
 */
struct pcm_stream {
	struct pcm_header_record header;
	struct pcm_instance *instances[PCM_MAX_INSTANCES];
	unsigned int nr_instances;
	struct pcm_missing_record missing[PCM_MAX_MISSING];
	unsigned int nr_missing;
	struct pcm_metric events[PCM_MAX_EVENTS];
	char event_names[PCM_MAX_EVENTS][PCM_EVENT_METRIC_NAME];
	struct pcm_label_record labels[PCM_MAX_EVENTS];
	unsigned int nr_labels;
	struct pcm_devices_record devices[PCM_MAX_STACKS];
	unsigned int nr_devices;
	struct pcm_cgroup_record *cgroups[PCM_CGROUP_SLOTS];
	struct pcm_instance *instance;
	const struct pcm_sample_record *sample;
	const struct pcm_usage_record *usage;
	u64 tick;
	u64 first_tick;
	u64 serial;
	u64 nr_ticks;
	u64 sampled_serial;
	u64 end_ns;
	u64 cost_ns;
	bool closing;
	bool in_body;
	bool drained;
	bool skimmed;
	unsigned int counters_due;
	void (*after_header)(struct pcm_stream *stream);
	void (*after_read)(struct pcm_stream *stream);
	void (*on_mark)(const struct pcm_mark_record *mark, void *data);
	void *mark_data;
	struct pcm_error error;
	struct pcm_source source;
};

/* Whether the hardware is simply not there, so that nothing is amiss */
static inline bool pcm_absence_is_normal(const struct pcm_missing_record *missing)
{
	return missing->reason == PCM_REASON_NOT_ON_MODEL ||
	       missing->reason == PCM_REASON_NOT_FITTED;
}

struct pcm_stream *pcm_stream_new(int fd);
void pcm_stream_free(struct pcm_stream *stream);
enum pcm_step pcm_stream_next(struct pcm_stream *stream);
void pcm_stream_skim(struct pcm_stream *stream, u64 most);
int pcm_stream_read_header(struct pcm_stream *stream);
enum pcm_step pcm_stream_pass(struct pcm_stream *stream, u64 elapsed_ns);
void pcm_stream_add_mark(struct pcm_stream *stream, const void *record);
unsigned int pcm_stream_count(const struct pcm_stream *stream, unsigned int kind);
u64 pcm_stream_skipped(const struct pcm_stream *stream);
u64 pcm_stream_elapsed_ns(const struct pcm_stream *stream);
bool pcm_event_name_valid(const char *name);
const char *pcm_stream_add_label(struct pcm_stream *stream, const void *record);
const struct pcm_label_record *pcm_stream_label(const struct pcm_stream *stream,
						const struct pcm_metric *event);
const char *pcm_stream_add_devices(struct pcm_stream *stream, const void *record);
const struct pcm_devices_record *pcm_stream_devices(const struct pcm_stream *stream,
						    const struct pcm_instance *stack);
const char *pcm_core_type(const struct pcm_instance *instance);

/* Between stream.c, describe.c and usage.c */
enum pcm_step pcm_stream_corrupt(struct pcm_stream *stream,
				 const struct pcm_record *record,
				 const char *what);
enum pcm_step pcm_stream_describe(struct pcm_stream *stream,
				  const struct pcm_record *record);
enum pcm_step pcm_stream_split(struct pcm_stream *stream, const struct pcm_record *record);

#endif /* PCM_STREAM_H */
