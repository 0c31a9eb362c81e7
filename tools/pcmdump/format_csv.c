// SPDX-License-Identifier: GPL-2.0
/* CSV. Names are printable, and only those of owners and phases can need quoting. */
#include <string.h>

#include "clock.h"
#include "print.h"
#include "stacks.h"

static void csv_begin(struct printer *printer)
{
	unsigned int i;

	stacks_print(stderr, &printer->rows);
	fputs("time_s,instance,window_ns,status", printer->file);
	for (i = 0; i < printer->rows.nr_metrics - printer->nr_appended; i++)
		fprintf(printer->file, ",%s", printer->metrics[i]->name);
	if (printer->options->timestamps)
		fputs(",monotonic_ns,realtime_ns", printer->file);
	for (; i < printer->rows.nr_metrics; i++)
		fprintf(printer->file, ",%s", printer->metrics[i]->name);
	fputs(printer->hybrid ? ",core_type\n" : "\n", printer->file);
}

/* A path with every byte escaped, or doubled */
#define NAME_MAX_BYTES	(4 * PCM_MAX_RECORD + 64)

/* Everything after the time */
static char *put_row(char *text, const struct printer *printer,
		     const struct pcm_row *row, u64 to_realtime)
{
	const struct pcm_rows *rows = &printer->rows;
	const struct pcm_metric *const *metric = rows->metrics;
	const struct pcm_result *value = row->values;
	const struct pcm_result *end = value + rows->nr_metrics - printer->nr_appended;

	*text++ = ',';
	text = row->instance ? stpcpy(text, row->name) : put_csv_text(text, row->name);
	*text++ = ',';
	text = put_number(text, row->window_ns);
	*text++ = ',';
	text = row->ok ? stpcpy(text, "ok") : put_status(text, rows, row);
	for (; value < end; value++, metric++) {
		*text++ = ',';
		if (value->known)
			text += pcm_format(text, value->value, (*metric)->decimals);
	}
	if (printer->options->timestamps) {
		*text++ = ',';
		text = put_number(text, row->end_ns);
		*text++ = ',';
		text = put_number(text, row->end_ns + to_realtime);
	}
	for (end += printer->nr_appended; value < end; value++) {
		*text++ = ',';
		text = put_value(text, rows, row, value - row->values);
	}
	if (printer->hybrid) {
		*text++ = ',';
		text = stpcpy(text, pcm_core_type(row->instance) ?: "");
	}
	*text++ = '\n';
	return text;
}

static void csv_print(struct printer *printer)
{
	static char line[NAME_MAX_BYTES + STATUS_MAX + (size_t)(MAX_SHOWN + 8) * PCM_NUMBER_MAX];
	u64 to_realtime = printer->options->timestamps ?
			  realtime_offset(printer) : 0;
	char *after_time, *end;
	struct pcm_row *row;

	after_time = put_seconds(line, pcm_stream_elapsed_ns(printer->rows.stream));
	pcm_for_each_listed(row, &printer->rows) {
		if (!row->taken)
			continue;
		end = put_row(after_time, printer, row, to_realtime);
		fwrite_unlocked(line, 1, end - line, printer->file);
	}
}

const struct format format_csv = {
	.name = "csv",
	.begin = csv_begin,
	.print = csv_print,
};
