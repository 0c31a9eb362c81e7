// SPDX-License-Identifier: GPL-2.0
/*
 * The Trace Event format, which Perfetto opens: a process for each instance,
 * with a counter track for each metric. Times are CLOCK_MONOTONIC.
 */
#include <sys/param.h>

#include "jsonout.h"
#include "print.h"
#include "stacks.h"
#include "tracks.h"

/* Above every real process, so that traces can be merged */
#define FIRST_PID	(1U << 23)
#define MARKS_PID	(FIRST_PID - 1)
#define FIRST_TRACK_PID	(FIRST_PID + PCM_MAX_INSTANCES)
#define FIELDS_MAX	(3 * PCM_NUMBER_MAX + 64)

struct trace {
	bool named[PCM_MAX_INSTANCES];
	bool started;
	bool has_marks;
	struct tracks tracks;
};

static struct json_object *new_event(u32 pid, const char *phase, const char *name, u64 ns)
{
	struct json_object *event = must(json_object_new_object());
	char text[PCM_NUMBER_MAX];

	add_string(event, "name", name);
	add_string(event, "ph", phase);
	add_integer(event, "pid", pid);
	add_integer(event, "tid", pid);
	put_decimal(text, ns, 3);
	add_decimal(event, "ts", text);
	return event;
}

static struct json_object *add_args(struct json_object *event)
{
	struct json_object *args = must(json_object_new_object());

	add_member(event, "args", args);
	return args;
}

static void write_event(struct printer *printer, struct json_object *event)
{
	struct trace *trace = printer->state;

	fputs(trace->started ? ",\n" : "\n", printer->file);
	trace->started = true;
	write_object(event, printer->file);
}

/*
 * Counters are nearly all of a trace, and nothing in them can need escaping, so they are
 * put together by hand. This is the part between the name and the value.
 */
static void put_counter_fields(char text[FIELDS_MAX], u32 pid, u64 ns)
{
	text = put_number(stpcpy(text, "\",\"ph\":\"C\",\"pid\":"), pid);
	text = put_number(stpcpy(text, ",\"tid\":"), pid);
	text = put_decimal(stpcpy(text, ",\"ts\":"), ns, 3);
	stpcpy(text, ",\"args\":{\"value\":");
}

/* With no @row, the value is 0. */
static void write_counter(struct printer *printer, const char *fields, const struct pcm_row *row,
			  unsigned int column)
{
	char line[METRIC_NAME_MAX + FIELDS_MAX + PCM_NUMBER_MAX + 32], *text = line;
	struct trace *trace = printer->state;

	if (trace->started)
		*text++ = ',';
	trace->started = true;
	text = stpcpy(stpcpy(text, "\n{\"name\":\""), printer->metrics[column]->name);
	text = stpcpy(text, fields);
	text = row ? put_value(text, &printer->rows, row, column) : stpcpy(text, "0");
	text = stpcpy(text, "}}");
	fwrite_unlocked(line, 1, text - line, printer->file);
}

static void write_counters(struct printer *printer, const struct pcm_row *row, u32 pid, u64 ns)
{
	char fields[FIELDS_MAX];

	put_counter_fields(fields, pid, ns);
	for (unsigned int i = 0; i < printer->rows.nr_metrics; i++)
		if (row->values[i].known)
			write_counter(printer, fields, row, i);
}

/* A counter track cannot have a hole, so a slice beside it marks the window. */
static void write_status(struct printer *printer, const struct pcm_row *row, u32 pid, u64 start_ns)
{
	u64 length_ns = row->end_ns - start_ns;
	char text[PCM_NUMBER_MAX];
	struct json_object *event;

	if (row->ok)
		return;
	event = new_event(pid, "X", status_text(&printer->rows, row), start_ns);
	/* Rounding must not make two slices overlap. */
	put_decimal(text, length_ns - !!length_ns, 3);
	add_decimal(event, "dur", text);
	write_event(printer, event);
}

static void write_row(struct printer *printer, const struct pcm_row *row, u32 pid, bool *named,
		      u64 start_ns)
{
	struct json_object *event;

	if (!*named) {
		*named = true;
		event = new_event(pid, "M", "process_name", 0);
		add_string(add_args(event), "name", row->name);
		write_event(printer, event);
	}
	/* A viewer holds a value from its time until the next. */
	write_counters(printer, row, pid, start_ns);
	write_status(printer, row, pid, start_ns);
}

/* Owners do, and the instances among which --top chooses. */
static bool comes_and_goes(const struct pcm_rows *rows, const struct pcm_row *row)
{
	const struct pcm_row *first = pcm_row_at(rows, 0);

	return !row->instance ||
	       (rows->top && first && first->instance &&
		row->instance->node.kind == first->instance->node.kind);
}

static void write_on_track(struct printer *printer, const struct pcm_row *row)
{
	struct trace *trace = printer->state;
	struct track *track = tracks_open(&trace->tracks, row->name, printer->rows.nr_metrics);

	write_row(printer, row, FIRST_TRACK_PID + track->number, &track->is_named,
		  MIN(MAX(row->end_ns - row->window_ns, track->end_ns), row->end_ns));
	track->serial = printer->nr_printed;
	track->end_ns = row->end_ns;
	for (unsigned int i = 0; i < printer->rows.nr_metrics; i++)
		track->has_value[i] |= row->values[i].known;
}

/* While it has no row, its last values must not seem to go on. */
static void end_track(const struct track *track, void *data)
{
	struct printer *printer = data;
	char fields[FIELDS_MAX];

	put_counter_fields(fields, FIRST_TRACK_PID + track->number, track->end_ns);
	for (unsigned int i = 0; i < printer->rows.nr_metrics; i++)
		if (track->has_value[i])
			write_counter(printer, fields, NULL, i);
}

/* Phases of different names may overlap, which only asynchronous slices can. */
static void write_marks(struct printer *printer)
{
	static const char *const kinds[] = {
		[PCM_MARK_BEGIN] = "b", [PCM_MARK_END] = "e", [PCM_MARK_TRIGGER] = "i",
	};
	u64 start_ns = printer->rows.stream->header.monotonic_ns + printer->options->from_ns;
	struct trace *trace = printer->state;
	struct json_object *event;

	if (printer->nr_marks && !trace->has_marks) {
		trace->has_marks = true;
		event = new_event(MARKS_PID, "M", "process_name", 0);
		add_string(add_args(event), "name", "phases");
		write_event(printer, event);
	}
	for (size_t i = 0; i < printer->nr_marks; i++) {
		const struct pcm_mark_record *mark = &printer->marks[i];
		char *name = must(pcm_escape("", mark->name, ""));

		event = new_event(MARKS_PID, kinds[mark->kind], name, MAX(mark->ns, start_ns));
		add_string(event, "cat", "phase");
		add_string(event, "id", name);
		write_event(printer, event);
		free(name);
	}
	printer->nr_marks = 0;
}

static void trace_begin(struct printer *printer)
{
	printer->state = must(calloc(1, sizeof(struct trace)));
	stacks_print(stderr, &printer->rows);
	fputs("{\"traceEvents\":[", printer->file);
}

static void trace_print(struct printer *printer)
{
	struct trace *trace = printer->state;
	bool has_tracks = false;
	struct pcm_row *row;

	write_marks(printer);
	pcm_for_each_listed(row, &printer->rows) {
		u32 id = row->instance ? row->instance->about.head.instance : 0;

		if (!row->taken)
			continue;
		if (comes_and_goes(&printer->rows, row)) {
			write_on_track(printer, row);
			has_tracks = true;
		} else {
			write_row(printer, row, FIRST_PID + id, &trace->named[id],
				  row->end_ns - row->window_ns);
		}
	}
	if (has_tracks)
		tracks_close(&trace->tracks, printer->nr_printed, end_track, printer);
}

/* The last values are repeated, to give their window its length. */
static void trace_end(struct printer *printer)
{
	struct trace *trace = printer->state;
	struct pcm_row *row;

	write_marks(printer);
	pcm_for_each_row(row, &printer->rows)
		if (!comes_and_goes(&printer->rows, row))
			write_counters(printer, row, FIRST_PID + row->instance->about.head.instance,
				       row->end_ns);
	tracks_close(&trace->tracks, printer->nr_printed, end_track, printer);
	tracks_free(&trace->tracks);
	fputs("\n],\"metadata\":{\"clock-domain\":\"LINUX_CLOCK_MONOTONIC\"}}\n",
	      printer->file);
}

const struct format format_trace = {
	.name = "trace",
	.terse = true,
	.shows_marks = true,
	.begin = trace_begin,
	.print = trace_print,
	.end = trace_end,
};
