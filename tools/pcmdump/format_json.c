// SPDX-License-Identifier: GPL-2.0
/* JSON: one object a line, with the keys of the CSV. */
#include "clock.h"
#include "jsonout.h"
#include "print.h"
#include "scope.h"

static bool is_the_commands(const struct printer *printer, const struct pcm_row *row)
{
	return printer->options->selection.descendants && !row->instance &&
	       !matches("@(idle|other|phase:*)", row->name);
}

static void add_run(struct json_object *object, const struct printer *printer,
		    const struct pcm_row *row)
{
	char *scope = scope_name(printer->rows.stream);
	char text[PCM_NUMBER_MAX];

	put_seconds(text, row->window_ns);
	add_decimal(object, "elapsed_s", text);
	add_integer(object, "exit_status", printer->exit_status);
	add_string(object, "scope", is_the_commands(printer, row) ? "command" : scope);
	free(scope);
}

/* Both are null where the devices are unknown. */
static void add_devices(struct json_object *object, const struct pcm_devices_record *devices)
{
	add_string(object, "bus", devices ? devices->bus : NULL);
	add_string(object, "devices", devices ? devices->devices : NULL);
}

static void print_row(struct printer *printer, const struct pcm_row *row)
{
	struct json_object *object = must(json_object_new_object());
	const struct pcm_rows *rows = &printer->rows;
	char text[PCM_NUMBER_MAX];
	unsigned int i;

	put_seconds(text, pcm_stream_elapsed_ns(rows->stream));
	add_decimal(object, "time_s", text);
	add_string(object, "instance", row->name);
	add_integer(object, "window_ns", row->window_ns);
	add_string(object, "status", status_text(rows, row));
	for (i = 0; i < rows->nr_metrics; i++) {
		put_value(text, rows, row, i);
		add_decimal(object, rows->metrics[i]->name, text);
	}
	if (printer->options->timestamps) {
		add_integer(object, "monotonic_ns", row->end_ns);
		add_integer(object, "realtime_ns",
			    row->end_ns + realtime_offset(printer));
	}
	if (printer->options->command)
		add_run(object, printer, row);
	if (printer->hybrid)
		add_string(object, "core_type", pcm_core_type(row->instance));
	if (row->instance && row->instance->node.kind == PCM_KIND_STACK)
		add_devices(object, pcm_stream_devices(rows->stream, row->instance));
	write_object(object, printer->file);
	fputc('\n', printer->file);
}

static void json_print(struct printer *printer)
{
	struct pcm_row *row;

	pcm_for_each_listed(row, &printer->rows)
		if (row->taken)
			print_row(printer, row);
}

const struct format format_json = {
	.name = "json",
	.print = json_print,
};
