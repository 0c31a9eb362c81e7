// SPDX-License-Identifier: GPL-2.0
/*
 * JSON: one object a line, with the keys of the CSV. Building objects would cost ten
 * times the rest, so json-c gets only the texts that can need escaping. The names of
 * instances, metrics and statuses cannot.
 */
#include "clock.h"
#include "jsonout.h"
#include "print.h"
#include "scope.h"

static bool is_the_commands(const struct printer *printer, const struct pcm_row *row)
{
	return printer->options->selection.descendants && !row->instance &&
	       !matches("@(idle|other|phase:*)", row->name);
}

static void write_member(FILE *file, const char *key, const char *text)
{
	fprintf(file, ",\"%s\":", key);
	write_string(text, file);
}

static void write_run(const struct printer *printer, const struct pcm_row *row)
{
	char *scope = scope_name(printer->rows.stream);
	char text[PCM_NUMBER_MAX];

	put_seconds(text, row->window_ns);
	fprintf(printer->file, ",\"elapsed_s\":%s,\"exit_status\":%d", text, printer->exit_status);
	write_member(printer->file, "scope", is_the_commands(printer, row) ? "command" : scope);
	free(scope);
}

/* Both are null where the devices are unknown. */
static void write_devices(FILE *file, const struct pcm_devices_record *devices)
{
	write_member(file, "bus", devices ? devices->bus : NULL);
	write_member(file, "devices", devices ? devices->devices : NULL);
}

static char *put_metrics(char *text, const struct pcm_rows *rows, const struct pcm_row *row)
{
	for (unsigned int i = 0; i < rows->nr_metrics; i++) {
		text = stpcpy(stpcpy(stpcpy(text, ",\""), rows->metrics[i]->name), "\":");
		text = row->values[i].known ? put_value(text, rows, row, i) : stpcpy(text, "null");
	}
	return text;
}

static void write_values(struct printer *printer, const struct pcm_row *row)
{
	char *line = printer->state;
	char *text = put_number(stpcpy(line, ",\"window_ns\":"), row->window_ns);

	text = put_status(stpcpy(text, ",\"status\":\""), &printer->rows, row);
	text = put_metrics(stpcpy(text, "\""), &printer->rows, row);
	if (printer->options->timestamps) {
		text = put_number(stpcpy(text, ",\"monotonic_ns\":"), row->end_ns);
		text = put_number(stpcpy(text, ",\"realtime_ns\":"),
				  row->end_ns + realtime_offset(printer));
	}
	fwrite_unlocked(line, 1, text - line, printer->file);
}

static void print_row(struct printer *printer, const struct pcm_row *row, const char *time)
{
	char text[PCM_NUMBER_MAX + sizeof(row->instance->about.name) + 32];
	char *end = stpcpy(stpcpy(stpcpy(text, "{\"time_s\":"), time), ",\"instance\":");
	FILE *file = printer->file;

	if (row->instance)
		end = stpcpy(stpcpy(stpcpy(end, "\""), row->name), "\"");
	fwrite_unlocked(text, 1, end - text, file);
	if (!row->instance)
		write_string(row->name, file);
	write_values(printer, row);
	if (printer->options->command)
		write_run(printer, row);
	if (printer->hybrid)
		write_member(file, "core_type", pcm_core_type(row->instance));
	if (row->instance && row->instance->node.kind == PCM_KIND_STACK)
		write_devices(file, pcm_stream_devices(printer->rows.stream, row->instance));
	fputs_unlocked("}\n", file);
}

static void json_begin(struct printer *printer)
{
	printer->state = must(calloc(printer->rows.nr_metrics + 4,
				     COLUMN_STATUS_MAX + METRIC_NAME_MAX + PCM_NUMBER_MAX + 8));
}

static void json_print(struct printer *printer)
{
	char time[PCM_NUMBER_MAX];
	struct pcm_row *row;

	put_seconds(time, pcm_stream_elapsed_ns(printer->rows.stream));
	pcm_for_each_listed(row, &printer->rows)
		if (row->taken)
			print_row(printer, row, time);
}

const struct format format_json = {
	.name = "json",
	.begin = json_begin,
	.print = json_print,
};
