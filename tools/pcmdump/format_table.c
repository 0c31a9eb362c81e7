// SPDX-License-Identifier: GPL-2.0
/*
 * Tables for people. The metrics are cut into blocks that fit 80 columns. If
 * one block holds them all, it simply grows downwards, with the time beside it.
 *
 * Windows differ in length, so outside a summary a count is shown per second.
 * Bytes and joules that were asked for in place of their rates stay amounts, and
 * have their window beside them.
 */
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "print.h"
#include "scope.h"
#include "stacks.h"

#define LINE_WIDTH	80
#define VALUE_WIDTH	7
#define TIME_WIDTH	10
#define RATE_DECIMALS	3
#define HEADING_EVERY	24	/* lines */
#define HEADING_MAX	(sizeof(struct pcm_label_record) + sizeof(" (/s)"))
#define TYPE_WIDTH	9
#define LONG_NAME_WIDTH	160
#define OWNER_WIDTH	20	/* that is left for such a name */
#define MAX_SCALE	1e100

struct column {
	char heading[HEADING_MAX];
	unsigned int width;
	double scale;		/* of a raw event that has one, else 0 */
	struct pcm_metric rate;	/* that stands in for a count */
};

/* Even if each cell of a block is as long as any can be, and the name is all escapes */
#define LINE_MAX_BYTES	((size_t)LINE_WIDTH / VALUE_WIDTH * PCM_NUMBER_MAX + HEADING_MAX + 1024)

/* The cells so far take @length bytes, and their columns reach to @edge. */
struct line {
	char text[LINE_MAX_BYTES];
	size_t length;
	size_t edge;
};

struct table {
	bool shows_window;
	bool shows_type;
	bool names_last;	/* since those of owners have any length */
	unsigned int name_width;
	unsigned int nr_lines;	/* since the last heading */
	u32 marks;		/* statuses marked since the last legend */
	u32 explained;
	struct line line;
	struct column columns[];
};

static void put_label(char *text, const struct pcm_label_record *label, bool per_second)
{
	text = stpcpy(text, label->label);
	if (*label->unit || (per_second && strchr(label->label, '/')))
		sprintf(text, " (%s%s)", label->unit, per_second ? "/s" : "");
	else if (per_second)
		stpcpy(text, "/s");
}

static void put_heading(char *text, const struct pcm_metric *metric)
{
	static const char *const shorter[][2] = {
		{ "thermal_headroom_celsius", "headroom_C" },
		{ "least_headroom_celsius", "least_headroom_C" },
		{ "_celsius", "_C" },
		{ "_bytes_per_sec", "_B/s" },
		{ "_per_sec", "/s" },
		{ "_percent", "%" },
		{ "_watts", "_W" },
		{ "_joules", "_J" },
		{ "_seconds", "_s" },
		{ "_bytes", "_B" },
	};
	size_t i;

	for (i = 0; metric->group < PCM_NR_GROUPS && i < ARRAY_SIZE(shorter); i++)
		if (put_renamed(text, metric->name, shorter[i][0], shorter[i][1]))
			return;
	put_renamed(text, metric->name, "", "");
}

/* Up to four digits, with an SI prefix if there would be more */
static char *put_scaled(char *text, const struct pcm_metric *metric,
			pcm_u128 value)
{
	const pcm_u128 one = BIT_ULL(PCM_FRACTION_BITS);
	unsigned int decimals = metric->decimals;
	const char *prefix = " kMGTPEZY";

	if (value >= 10000 * one - one / 2) {
		for (; value >= 1000 * one - one / 2 && prefix[1]; prefix++)
			value = pcm_divide(value, 1000);
		decimals = 2;
	}
	decimals = MIN(decimals, value < 10 * one ? 3 : value < 1000 * one);
	if (!strcmp(metric->unit, "percent"))
		decimals = MIN(decimals, 1);
	text += pcm_format(text, value, decimals);
	return *prefix == ' ' ? text : stpncpy(text, prefix, 1);
}

/* As put_scaled(), for a number that may be negative, tiny or huge */
char *put_real(char *text, double number)
{
	static const struct pcm_metric plain = { .unit = "", .decimals = RATE_DECIMALS };
	double size = fabs(number);

	if (size && !(size >= 0.01 && size < 1e24))
		return text + sprintf(text, "%.1e", number);
	if (number < 0)
		*text++ = '-';
	return put_scaled(text, &plain, (pcm_u128)ldexp(size, PCM_FRACTION_BITS));
}

static void put_cell(char *text, struct table *table, const struct pcm_rows *rows,
		     const struct pcm_row *row, unsigned int column)
{
	const struct pcm_metric *metric = rows->metrics[column];
	const struct pcm_result *result = &row->values[column];
	pcm_u128 value = result->value;

	if (!result->known) {
		stpcpy(text, result->status ?
		       pcm_status_names[__builtin_ctz(result->status)] : "-");
		return;
	}
	if (result->status & BIT(PCM_STATUS_PARTIAL))
		*text++ = '*';
	else if (result->status & BIT(PCM_STATUS_ESTIMATED))
		*text++ = '~';
	table->marks |= result->status;
	/* The evaluator has a formula for the rate of a sum, but not of this. */
	if (metric == &table->columns[column].rate && metric->formula == PCM_MAXIMUM)
		value = pcm_per_second(value, row->window_ns);
	if (pcm_is_formula(rows, column))
		text = put_real(text, *pcm_formula_result(rows, row, column));
	else if (table->columns[column].scale)
		text = put_real(text, pcm_to_double(value) * table->columns[column].scale);
	else
		text = put_scaled(text, metric, value);
	*text = '\0';
}

/* Returns the first metric that is beyond the block that starts with @first. */
static unsigned int block_end(const struct printer *printer, unsigned int first,
			      unsigned int margin)
{
	const struct table *table = printer->state;
	unsigned int width = margin + table->name_width, group = first, i;

	if (table->shows_window)
		width += 1 + TIME_WIDTH;
	if (table->shows_type)
		width += 1 + TYPE_WIDTH;
	for (i = first; i < printer->rows.nr_metrics; i++) {
		if (i > first &&
		    printer->metrics[i]->group != printer->metrics[i - 1]->group)
			group = i;
		width += 1 + table->columns[i].width;
		/* A group that does not fit starts a block of its own. */
		if (width > LINE_WIDTH && i > first)
			return group > first ? group : i;
	}
	return i;
}

static bool row_in_block(const struct pcm_row *row, unsigned int first,
			 unsigned int end)
{
	for (; row->taken && first < end; first++)
		if (pcm_result_exists(&row->values[first]))
			return true;
	return false;
}

/* Adds a cell after a space. One that is too wide borrows from the padding of the next. */
static void add_cell(struct line *line, const char *text, unsigned int width, bool to_right)
{
	size_t length = strlen(text), start = line->edge + !!line->edge, least;

	least = line->length + !!line->length;
	line->edge = start + width;
	if (to_right)
		start = line->edge - MIN(length, line->edge);
	start = MAX(start, least);
	memset(line->text + line->length, ' ', start - line->length);
	memcpy(line->text + start, text, length);
	line->length = start + length;
}

static void write_line(struct line *line, FILE *file)
{
	line->text[line->length++] = '\n';
	fwrite_unlocked(line->text, 1, line->length, file);
	line->length = 0;
	line->edge = 0;
}

static void add_long_name(struct line *line, const char *name)
{
	char text[LONG_NAME_WIDTH + 1];

	if (snprintf(text, sizeof(text), "%s", name) > LONG_NAME_WIDTH)
		stpcpy(text + LONG_NAME_WIDTH - strlen("..."), "...");
	add_cell(line, text, 0, false);
}

/* With no @row, it is the heading. */
static void print_line(struct printer *printer, const struct pcm_row *row, unsigned int first,
		       unsigned int end, const char *time)
{
	const char *name = row ? row->name : "instance";
	struct table *table = printer->state;
	struct line *line = &table->line;
	char text[PCM_NUMBER_MAX + 2];

	if (time)
		add_cell(line, row ? time : "time_s", TIME_WIDTH, true);
	if (!table->names_last)
		add_cell(line, name, table->name_width, false);
	if (table->shows_type)
		add_cell(line, row ? pcm_core_type(row->instance) ?: "-" : "core_type", TYPE_WIDTH,
			 false);
	if (table->shows_window && row)
		put_seconds(text, row->window_ns);
	if (table->shows_window)
		add_cell(line, row ? text : "window_s", TIME_WIDTH, true);
	for (unsigned int i = first; i < end; i++) {
		const struct column *column = &table->columns[i];

		if (row)
			put_cell(text, table, &printer->rows, row, i);
		add_cell(line, row ? text : column->heading, column->width, true);
	}
	if (table->names_last)
		add_long_name(line, name);
	write_line(line, printer->file);
}

static void print_block(struct printer *printer, unsigned int first,
			unsigned int end, const char *time)
{
	struct table *table = printer->state;
	bool needs_heading = !time || !table->nr_lines || table->nr_lines >= HEADING_EVERY;
	struct pcm_row *row;

	pcm_for_each_listed(row, &printer->rows) {
		if (!row_in_block(row, first, end))
			continue;
		if (needs_heading) {
			if (!time || table->nr_lines)
				fputc('\n', printer->file);
			print_line(printer, NULL, first, end, time);
			table->nr_lines = 0;
			needs_heading = false;
		}
		print_line(printer, row, first, end, time);
		table->nr_lines++;
	}
}

static void print_legend(struct printer *printer)
{
	struct table *table = printer->state;
	u32 new = table->marks & ~table->explained;

	if (new & BIT(PCM_STATUS_ESTIMATED))
		fputs("~ estimated\n", printer->file);
	if (new & BIT(PCM_STATUS_PARTIAL))
		fprintf(printer->file, "* partial: some CPUs or boxes are left out%s\n",
			table->names_last ? ", or some counts went to other" : "");
	table->explained |= new;
}

static void print_title(struct printer *printer, const char *time,
			u64 window_ns)
{
	char window[PCM_NUMBER_MAX];

	put_seconds(window, window_ns);
	if (printer->options->command) {
		fprintf(printer->file, "%s s elapsed; ", window);
		scope_print(printer->file, printer->rows.stream,
			    printer->options->selection.descendants);
	} else if (printer->options->phases && !printer->rows.kinds) {
		fputs("-- the whole machine, in each phase --\n", printer->file);
	} else {
		fprintf(printer->file, "%s-- at %s s, over %s s --\n",
			printer->nr_printed ? "\n" : "", time, window);
	}
}

/* The rows evaluate the rate, since each member has a window of its own. */
static void show_per_second(struct printer *printer, struct table *table,
			    unsigned int column)
{
	struct pcm_metric *rate = &table->columns[column].rate;

	*rate = *printer->metrics[column];
	if (rate->formula == PCM_SUM)
		rate->formula = PCM_RATE;
	rate->decimals = RATE_DECIMALS;
	printer->metrics[column] = rate;
	stpcpy(strchr(table->columns[column].heading, '\0'), "/s");
}

/* A recording may hold any text as a scale. */
static void use_label(struct table *table, unsigned int column,
		      const struct pcm_label_record *label, bool per_second)
{
	double scale = strtod(label->scale, NULL);

	put_label(table->columns[column].heading, label, per_second);
	if (scale > 1 / MAX_SCALE && scale < MAX_SCALE)
		table->columns[column].scale = scale;
}

static void table_begin(struct printer *printer)
{
	struct table *table = must(calloc(1, sizeof(*table) + printer->rows.nr_metrics *
					  sizeof(*table->columns)));
	unsigned int i;

	for (i = 0; i < printer->rows.nr_metrics; i++) {
		const struct pcm_metric *metric = printer->metrics[i];
		const struct pcm_label_record *label;
		bool varies = !is_summary(printer->options) && pcm_metric_is_count(metric);

		put_heading(table->columns[i].heading, metric);
		if (varies && metric->flags & PCM_METRIC_HAS_RATE)
			table->shows_window = true;
		else if (varies)
			show_per_second(printer, table, i);
		label = pcm_stream_label(printer->rows.stream, metric);
		if (label)
			use_label(table, i, label, varies);
		table->columns[i].width = MAX(strlen(table->columns[i].heading), VALUE_WIDTH);
	}
	table->shows_window |= printer->options->phases || printer->phases.count;
	table->shows_type = printer->hybrid &&
			    printer->rows.kinds & (BIT(PCM_KIND_CPU) | BIT(PCM_KIND_CORE));
	table->names_last = printer->owners.by && printer->owners.by != PCM_BY_COMMAND;
	table->name_width = table->names_last ? OWNER_WIDTH : strlen("instance");
	printer->state = table;
	stacks_print(printer->file, &printer->rows);
}

static void table_print(struct printer *printer)
{
	unsigned int nr_metrics = printer->rows.nr_metrics, first, end;
	struct table *table = printer->state;
	char time[PCM_NUMBER_MAX];
	struct pcm_row *row;
	u64 window_ns = 0;

	pcm_for_each_listed(row, &printer->rows) {
		if (!row->taken)
			continue;
		if (!table->names_last)
			table->name_width = MAX(table->name_width, strlen(row->name));
		window_ns = window_ns && matches("phase:*", row->name) ? window_ns : row->window_ns;
	}
	put_decimal(time, pcm_stream_elapsed_ns(printer->rows.stream) / 100000, 4);

	if (!is_summary(printer->options) &&
	    block_end(printer, 0, TIME_WIDTH + 1) == nr_metrics) {
		print_block(printer, 0, nr_metrics, time);
	} else {
		print_title(printer, time, window_ns);
		for (first = 0; first < nr_metrics; first = end) {
			end = block_end(printer, first, 0);
			print_block(printer, first, end, NULL);
		}
	}
	print_legend(printer);
}

const struct format format_table = {
	.name = "table",
	.terse = true,
	.begin = table_begin,
	.print = table_print,
};
