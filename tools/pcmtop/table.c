// SPDX-License-Identifier: GPL-2.0
/* The rows of one kind: the chosen metric with its trend, and then the next metrics. */
#include <string.h>

#include "must.h"
#include "screen.h"

#define NAME_MAX_WIDTH	24
#define OWNER_MAX_WIDTH	(COLS * 2 / 5)
#define NOTE_MAX_WIDTH	16
#define HEAD_LINES	2

struct entry {
	const struct row *row;
	struct value value;
};

/**
 * struct table - what all of its lines have in common
 * @view: with the frame
 * @kind: of the rows
 * @chosen: the place of the chosen metric among the kind's columns
 * @name_width: of the longest name
 * @note_width: of the longest note, with the space before it; or 0
 * @shown: the rows on the screen
 * @nr_shown: entries in @shown
 * @top: the line of the first
 */
struct table {
	const struct view *view;
	const struct row_kind *kind;
	unsigned int chosen;
	int name_width;
	int note_width;
	const struct entry *shown;
	int nr_shown;
	int top;
};

static bool is_idle_or_other(const struct row *row)
{
	return !row->instance && !strchr(row->name, ':');
}

/* Unknown values come last in either order, and ties stay in the order of names. */
static int compare_entries(const void *left, const void *right, void *context)
{
	const struct entry *a = left, *b = right;
	const struct view *view = context;

	if (is_idle_or_other(a->row) != is_idle_or_other(b->row))
		return is_idle_or_other(a->row) - is_idle_or_other(b->row);
	if (view->order != ORDER_NAME && a->value.known != b->value.known)
		return b->value.known - a->value.known;
	if (view->order != ORDER_NAME && a->value.number != b->value.number)
		return (a->value.number > b->value.number) == (view->order == ORDER_HIGHEST) ?
		       -1 : 1;
	return (a->row > b->row) - (a->row < b->row);
}

/* What a row is: the devices of a stack, or the type of a hybrid's core */
static const char *note_of(const struct view *view, const struct row *row)
{
	const struct pcm_devices_record *devices;

	if (row->kind != PCM_KIND_STACK)
		return pcm_core_type(row->instance) ?: "";
	devices = pcm_stream_devices(view->feed->stream, row->instance);
	if (!devices)
		return "unknown devices";
	return *devices->classes ? devices->classes : "no device";
}

static void measure(struct table *table, int metric)
{
	const struct row_kind *kind = table->kind;

	while (kind->columns[table->chosen] != metric)
		table->chosen++;
	if (!kind->nr_rows)
		table->name_width = OWNER_MAX_WIDTH;
	for (unsigned int i = 0; i < kind->nr_rows; i++) {
		int name = (int)strnlen(kind->rows[i].name, NAME_MAX_WIDTH);
		int note = (int)strnlen(note_of(table->view, &kind->rows[i]), NOTE_MAX_WIDTH);

		table->name_width = MAX(table->name_width, name);
		table->note_width = MAX(table->note_width, note + !!note);
	}
}

static int draw_trends(const struct table *table, int x, int metric)
{
	const struct history *history = &table->view->feed->history;
	int width = MIN(COLS / 10, TREND_MAX), oldest = view_frame(table->view) - width + 1;
	double limit = natural_limit(history->metrics[metric]);
	struct value values[TREND_MAX];

	for (int i = 0; i < table->nr_shown; i++) {
		for (int j = 0; j < width; j++)
			values[j] = history_value(history, oldest + j, table->shown[i].row, metric);
		paint_trend(table->top + i, x, values, width, limit, false);
	}
	return x + width;
}

static void draw_column(const struct table *table, int x, int width, int metric)
{
	const struct history *history = &table->view->feed->history;
	int frame = view_frame(table->view);

	for (int i = 0; i < table->nr_shown; i++)
		paint_value(table->top + i, x, width, STYLE_PLAIN, history->metrics[metric],
			    history_value(history, frame, table->shown[i].row, metric));
}

static void draw_columns(const struct table *table, int x)
{
	const struct history *history = &table->view->feed->history;
	const struct row_kind *kind = table->kind;

	for (unsigned int i = 0; i < kind->nr_columns; i++) {
		int metric = kind->columns[(table->chosen + i) % kind->nr_columns], width;
		char heading[HEADING_MAX];

		format_heading(heading, history->metrics[metric]);
		width = MAX((int)strlen(heading), VALUE_WIDTH);
		if (i && x + 1 + width > COLS)
			break;
		draw_column(table, x, 1 + width, metric);
		x = paint(table->top - 1, x + 1, i ? STYLE_HEADING : STYLE_CHOSEN, "%*s", width,
			  heading);
		if (!i)
			x = draw_trends(table, x + 1, metric);
	}
}

/* The end of a cgroup's path says the most, and the title has the kind. */
static void draw_owner(int y, const char *name, int width)
{
	int excess;

	name = strchr(name, ':') ? strchr(name, ':') + 1 : name;
	excess = (int)strlen(name) - width;
	if (excess > 0 && *name == '/')
		paint(y, 0, STYLE_PLAIN, "...%s", name + excess + strlen("..."));
	else
		paint(y, 0, STYLE_PLAIN, "%.*s", width, name);
}

static int draw_names(const struct table *table)
{
	for (int i = 0; i < table->nr_shown; i++) {
		const struct row *row = table->shown[i].row;

		if (row->instance)
			paint(table->top + i, 0, STYLE_PLAIN, "%.*s", table->name_width, row->name);
		else
			draw_owner(table->top + i, row->name, table->name_width);
		if (table->note_width)
			paint(table->top + i, table->name_width + 1, STYLE_FAINT, "%.*s",
			      NOTE_MAX_WIDTH, note_of(table->view, row));
	}
	return table->name_width + table->note_width;
}

static const char *kind_name(unsigned int kind)
{
	if (kind < PCM_NR_KINDS)
		return pcm_kinds[kind].name;
	return kind == KIND_CGROUP ? "cgroup" : "process";
}

static void draw_title(const struct view *view, int y, int metric, int shown, int count)
{
	static const char *const orders[] = {
		[ORDER_HIGHEST] = "highest first",
		[ORDER_LOWEST] = "lowest first",
		[ORDER_NAME] = "by name",
	};
	const struct pcm_metric *about = view->feed->history.metrics[metric];
	char title[3 * HEADING_MAX];

	snprintf(title, sizeof(title), "%s %d-%d of %d: %s, %s", kind_name(view_kind(view)),
		 view->scroll + 1, view->scroll + shown, count, about->name, orders[view->order]);
	paint_title(y, title);
}

void draw_table(struct view *view, struct area area)
{
	const struct history *history = &view->feed->history;
	struct table table = { view, &history->kinds[view_kind(view)] };
	int metric = view_metric(view, view_kind(view)), frame = view_frame(view);
	int count;
	const struct row *rows = history_rows(history, frame, view_kind(view), &count);
	int shown = MIN(count, area.height - HEAD_LINES);
	struct entry *entries;

	if (metric < 0) {
		paint_title(area.top, "Nothing is counted; f says why");
		return;
	}
	entries = must(calloc(count + 1, sizeof(*entries)));
	for (int i = 0; i < count; i++) {
		entries[i].row = &rows[i];
		entries[i].value = history_value(history, frame, entries[i].row, metric);
	}
	qsort_r(entries, count, sizeof(*entries), compare_entries, view);
	measure(&table, metric);
	view->scroll = MIN(view->scroll, count - shown);
	view->page_lines = shown;
	table.shown = entries + view->scroll;
	table.nr_shown = shown;
	table.top = area.top + HEAD_LINES;

	draw_title(view, area.top, metric, shown, count);
	draw_columns(&table, draw_names(&table));
	/* Most cells change, and curses sends a line faster than it moves between them. */
	wredrawln(stdscr, table.top, shown);
	free(entries);
}
