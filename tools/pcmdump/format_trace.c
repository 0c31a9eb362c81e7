// SPDX-License-Identifier: GPL-2.0
/*
 * The Trace Event format, which Perfetto opens: a process for each instance,
 * with a counter track for each metric. Times are CLOCK_MONOTONIC.
 */
#include "jsonout.h"
#include "print.h"
#include "stacks.h"

/* Above every real process, so that traces can be merged */
#define FIRST_PID	(1U << 23)

struct trace {
	bool named[PCM_MAX_INSTANCES];
	bool started;
};

static struct json_object *new_event(const struct pcm_row *row,
				     const char *phase, const char *name, u64 ns)
{
	u32 pid = FIRST_PID + row->instance->about.head.instance;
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

static void write_counters(struct printer *printer, const struct pcm_row *row,
			   u64 ns)
{
	char text[PCM_NUMBER_MAX];
	struct json_object *event;
	unsigned int i;

	for (i = 0; i < printer->rows.nr_metrics; i++) {
		if (!row->values[i].known)
			continue;
		event = new_event(row, "C", printer->metrics[i]->name, ns);
		put_value(text, &printer->rows, row, i);
		add_decimal(add_args(event), "value", text);
		write_event(printer, event);
	}
}

/* A counter track cannot have a hole, so a slice beside it marks the window. */
static void write_status(struct printer *printer, const struct pcm_row *row)
{
	char text[PCM_NUMBER_MAX];
	struct json_object *event;

	if (row->ok)
		return;
	event = new_event(row, "X", status_text(&printer->rows, row),
			  row->end_ns - row->window_ns);
	/* Rounding must not make two slices overlap. */
	put_decimal(text, row->window_ns - !!row->window_ns, 3);
	add_decimal(event, "dur", text);
	write_event(printer, event);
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
	struct json_object *event;
	struct pcm_row *row;

	pcm_for_each_row(row, &printer->rows) {
		const struct pcm_instance_record *about = &row->instance->about;

		if (!row->taken)
			continue;
		if (!trace->named[about->head.instance]) {
			trace->named[about->head.instance] = true;
			event = new_event(row, "M", "process_name", 0);
			add_string(add_args(event), "name", about->name);
			write_event(printer, event);
		}
		/* A viewer holds a value from its time until the next. */
		write_counters(printer, row, row->end_ns - row->window_ns);
		write_status(printer, row);
	}
}

/* The last values are repeated, to give their window its length. */
static void trace_end(struct printer *printer)
{
	struct pcm_row *row;

	pcm_for_each_row(row, &printer->rows)
		write_counters(printer, row, row->end_ns);
	fputs("\n],\"metadata\":{\"clock-domain\":\"LINUX_CLOCK_MONOTONIC\"}}\n",
	      printer->file);
}

const struct format format_trace = {
	.name = "trace",
	.terse = true,
	.begin = trace_begin,
	.print = trace_print,
	.end = trace_end,
};
