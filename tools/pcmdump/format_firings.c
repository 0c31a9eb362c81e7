// SPDX-License-Identifier: GPL-2.0
/* report --trigger: a line for each time that a rule would have fired. */
#include "sheet.h"
#include "triggers.h"

struct firings {
	struct sheet sheet;
	u64 count;
	u64 last_ns;
};

static void firings_begin(struct printer *printer)
{
	struct firings *firings = must(calloc(1, sizeof(*firings)));

	firings->sheet = (struct sheet){
		{ "time_s", "instance", "metric", "value", "rule" },
		printer->file, printer->options->sheet_format
	};
	/* A table would be held in memory until the end. */
	if (firings->sheet.format != &format_table)
		sheet_begin(&firings->sheet);
	printer->state = firings;
}

static void print_firing(const struct pcm_firing *firing, void *data)
{
	struct printer *printer = data;
	const struct pcm_rows *rows = &printer->rows;
	struct firings *firings = printer->state;
	u64 ns = pcm_stream_elapsed_ns(rows->stream);
	char text[FIRING_MAX], time[PCM_NUMBER_MAX];

	if (firings->count && ns - firings->last_ns < printer->options->holdoff_ns)
		return;
	firings->count++;
	firings->last_ns = ns;
	put_seconds(time, ns);
	if (firings->sheet.format == &format_table) {
		describe_firing(text, rows, firing);
		fprintf(printer->file, "at %s s, %s\n", time, text);
		return;
	}
	sheet_number(&firings->sheet, strtod(time, NULL));
	sheet_text(&firings->sheet, firing->row->name);
	sheet_text(&firings->sheet, rows->metrics[firing->trigger->column]->name);
	sheet_number(&firings->sheet, pcm_value_of(rows, firing->row, firing->trigger->column));
	sheet_text(&firings->sheet, firing->trigger->text);
}

static void firings_print(struct printer *printer)
{
	/* As in the flight recorder, the window that the stop cuts short does not count. */
	if (!printer->rows.stream->closing)
		test_triggers(printer, print_firing, printer);
}

static void firings_end(struct printer *printer)
{
	const struct firings *firings = printer->state;

	if (!firings->count)
		warnx("no rule fired");
}

const struct format format_firings = {
	.name = "firings",
	.begin = firings_begin,
	.print = firings_print,
	.end = firings_end,
};
