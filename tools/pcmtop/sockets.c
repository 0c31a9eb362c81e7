// SPDX-License-Identifier: GPL-2.0
/* A line for each socket, with trends in whatever room its numbers leave. */
#include "screen.h"

#define NAME_WIDTH	8
#define WIDE_COLUMNS	110

/**
 * struct field - a column; one whose metric no socket has is left out
 * @heading: above it
 * @metric: the name of what it shows
 * @plus: that of one that is added
 * @limit: that of the one that its trend is drawn against
 * @unless: that of one that makes it redundant
 * @full: what its trend is drawn against otherwise; 0 for the highest value
 * @width: with the space before it
 * @trend: 1 if it is the first to get a trend, and so on; 0 if it never does
 * @if_wide: it is only for a wide screen
 */
static const struct field {
	const char *heading;
	const char *metric;
	const char *plus;
	const char *limit;
	const char *unless;
	double full;
	int width;
	int trend;
	bool if_wide;
} fields[] = {
	{ "busy%", "c0_percent", .width = 6, .if_wide = true },
	{ "MHz", "freq_mhz", .width = 6, .trend = 1 },
	{ "temp_C", "temperature_celsius", .full = 100, .width = 7, .trend = 4 },
	{ "headroom_C", "thermal_headroom_celsius", .unless = "temperature_celsius",
	  .width = 11, .trend = 4 },
	{ "watts", "package_watts", .limit = "power_limit_watts", .width = 6, .trend = 2 },
	{ "limit", "power_limit_watts", .width = 6 },
	{ "held%", "throttled_percent", .width = 6, .if_wide = true },
	{ "mem_B/s", "mem_bytes_per_sec", .unless = "mem_busy_percent", .width = 8, .trend = 3 },
	{ "mem_B/s", "mem_bytes_per_sec", .width = 8 },
	{ "peak%", "mem_busy_percent", .full = 100, .width = 6, .trend = 3 },
	{ "remote%", "mem_remote_percent", .full = 100, .width = 8, .trend = 5 },
	{ "io_B/s", "io_read_bytes_per_sec", "io_write_bytes_per_sec", .width = 7, .trend = 6 },
};

/*
 * A field that is shown, with its metrics; -1 stands for none. The trend after it
 * is its own, or that of the column whose limit it is.
 */
struct column {
	const struct field *field;
	int metric;
	int plus;
	int limit;
	int trend_width;
	const struct column *trend_of;
};

struct layout {
	struct column columns[ARRAY_SIZE(fields)];
	int count;
};

static int find(const struct history *history, const char *name)
{
	return name ? history_find_column(history, PCM_KIND_SOCKET, name) : -1;
}

static void share_out_trends(struct layout *layout, int room)
{
	struct column *chosen[ARRAY_SIZE(fields)];
	int count = 0;

	for (int rank = 1; rank <= (int)ARRAY_SIZE(fields); rank++)
		for (int i = 0; i < layout->count; i++)
			if (layout->columns[i].field->trend == rank &&
			    (count + 1) * (1 + TREND_MIN) <= room)
				chosen[count++] = &layout->columns[i];
	for (int i = 0; i < count; i++) {
		struct column *before = chosen[i];

		if (before->limit >= 0 && before + 1 < layout->columns + layout->count)
			before++;
		before->trend_of = chosen[i];
		before->trend_width = MIN(room / count - 1, TREND_MAX);
	}
}

static void lay_out(struct layout *layout, const struct history *history)
{
	int room = COLS - NAME_WIDTH, previous = -1;

	for (const struct field *field = fields; field < fields + ARRAY_SIZE(fields); field++) {
		int metric = find(history, field->metric);

		if (metric < 0 || metric == previous || find(history, field->unless) >= 0 ||
		    (field->if_wide && COLS < WIDE_COLUMNS) || field->width > room)
			continue;
		layout->columns[layout->count++] = (struct column){
			field, metric, find(history, field->plus), find(history, field->limit),
		};
		room -= field->width;
		previous = metric;
	}
	share_out_trends(layout, room);
}

static struct value value_of(const struct history *history, int frame,
			     const struct row *row, const struct column *column)
{
	struct value value = history_value(history, frame, row, column->metric), more;

	if (column->plus < 0)
		return value;
	more = history_value(history, frame, row, column->plus);
	value.number += more.number;
	value.status |= more.status;
	value.known &= more.known;
	return value;
}

static int draw_trend(const struct view *view, int y, int x, const struct row *row,
		      const struct column *column, int width)
{
	const struct history *history = &view->feed->history;
	int frame = view_frame(view);
	struct value limit = history_value(history, frame, row, column->limit);
	double full = limit.known ? limit.number : column->field->full;
	struct value values[TREND_MAX];

	for (int i = 0; i < width; i++)
		values[i] = value_of(history, frame - width + 1 + i, row, column);
	return paint_trend(y, x + 1, values, width, full, full > 0);
}

static void draw_socket(const struct view *view, int y, const struct row *row,
			const struct layout *layout)
{
	const struct history *history = &view->feed->history;
	int x = paint(y, 0, STYLE_PLAIN, "%-*.*s", NAME_WIDTH, NAME_WIDTH, row->name);

	for (int i = 0; i < layout->count; i++) {
		const struct column *column = &layout->columns[i];

		x = paint_value(y, x, column->field->width, STYLE_PLAIN,
				history->metrics[column->metric],
				value_of(history, view_frame(view), row, column));
		if (column->trend_width)
			x = draw_trend(view, y, x, row, column->trend_of, column->trend_width);
	}
}

void draw_sockets(const struct view *view, struct area area)
{
	const struct row_kind *sockets = &view->feed->history.kinds[PCM_KIND_SOCKET];
	int shown = (int)sockets->nr_rows, x;
	struct layout layout = {};

	lay_out(&layout, &view->feed->history);
	paint_title(area.top, "Sockets");
	x = NAME_WIDTH;
	for (int i = 0; i < layout.count; i++) {
		const struct column *column = &layout.columns[i];

		x = paint(area.top, x, STYLE_HEADING, "%*s", column->field->width,
			  column->field->heading);
		if (column->trend_width)
			x = paint(area.top, x, STYLE_PLAIN, " ") + column->trend_width;
	}
	if (shown >= area.height) {
		shown = area.height - 2;
		paint(area.top + 1 + shown, 0, STYLE_FAINT,
		      "and %u more; r brings the table to the sockets", sockets->nr_rows - shown);
	}
	for (int i = 0; i < shown; i++)
		draw_socket(view, area.top + 1 + i, &sockets->rows[i], &layout);
}
