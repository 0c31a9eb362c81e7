// SPDX-License-Identifier: GPL-2.0
/* Shares the screen out among the panels, and draws its first and last lines. */
#include <string.h>
#include <time.h>

#include "screen.h"

#define MIN_COLUMNS	60
#define MIN_LINES	16
#define TEXT_MAX	256

/* Lines, with titles and headings */
#define FINDINGS_MIN	4
#define TABLE_MIN	4
#define TABLE_LIKED	6

static void format_time(char *text, size_t size, u64 ns)
{
	if (ns >= PCM_NS_PER_SEC)
		snprintf(text, size, "%.4g s", (double)ns / 1e9);
	else if (ns >= 1000000)
		snprintf(text, size, "%.4g ms", (double)ns / 1e6);
	else
		snprintf(text, size, "%.4g us", (double)ns / 1e3);
}

/* The time of day; or in a recording the time from its start, as exact as the interval */
static void format_position(char *text, size_t size, const struct feed *feed,
			    const struct frame *frame)
{
	const struct pcm_header_record *header = &feed->stream->header;
	u64 elapsed_ns = frame->end_ns - header->monotonic_ns;
	time_t now = (time_t)((header->realtime_ns + elapsed_ns) / PCM_NS_PER_SEC);
	int decimals = 1;
	struct tm local;

	if (feed->is_live && localtime_r(&now, &local)) {
		strftime(text, size, "%T", &local);
		return;
	}
	for (u64 unit_ns = PCM_NS_PER_SEC / 10; unit_ns > frame->window_ns && decimals < 6;
	     unit_ns /= 10)
		decimals++;
	snprintf(text, size, "at %.*f s", decimals, (double)elapsed_ns / 1e9);
}

static const char *state_of(const struct view *view)
{
	const struct feed *feed = view->feed;

	if (feed->is_live)
		return view->paused ? "paused" : "live";
	if (feed_is_hungry(feed))
		return "reading";
	if (feed->ended && view_frame(view) + 1 == feed->history.nr_frames)
		return "end";
	return view->paused ? "paused" : "playing";
}

static void draw_top_line(const struct view *view)
{
	const struct feed *feed = view->feed;
	const struct pcm_header_record *header = &feed->stream->header;
	char position[32] = "", interval[32], right[TEXT_MAX];
	int frame = view_frame(view), x;

	if (frame >= 0)
		format_position(position, sizeof(position), feed, feed->history.frames[frame]);
	format_time(interval, sizeof(interval), feed->interval_ns);
	snprintf(right, sizeof(right), "  %s%s  every %s  %s",
		 feed->sampling.restricted ? "restricted  " : feed->sampling.all ? "all  " : "",
		 position, interval, state_of(view));

	paint_fill(0, STYLE_BAR);
	x = paint(0, 0, STYLE_BAR, "pcmtop  ");
	if (!feed->is_live)
		x = paint(0, x, STYLE_BAR, "%s  ", basename(feed->name));
	paint(0, x, STYLE_BAR, "%s", *header->generation ? header->generation : header->brand);
	paint(0, MAX(COLS - (int)strlen(right), 0), STYLE_BAR, "%s", right);
}

static void draw_bottom_line(const struct view *view)
{
	static const char *const hints[] = {
		"q quit", "h help", "m metric", "r rows", "w who", "o order", "+- interval",
		"Space pause", "f findings", "t table", "Left Right step",
	};
	const struct feed *feed = view->feed;
	int y = LINES - 1, x = 0;

	if (view->notice) {
		paint(y, 0, STYLE_ALERT, "%s", view->notice);
		return;
	}
	if (feed->failed && view_frame(view) + 1 == feed->history.nr_frames) {
		paint(y, 0, STYLE_ALERT, "Nothing more can be read: %s", feed->stream->error.text);
		return;
	}
	paint_fill(y, STYLE_BAR);
	for (size_t i = 0; i < ARRAY_SIZE(hints) && x + (int)strlen(hints[i]) <= COLS; i++)
		x = paint(y, x, STYLE_BAR, "%s  ", hints[i]);
}

/* Cuts a panel off the top of @rest, and then @gap lines. */
static struct area take_lines(struct area *rest, int height, int gap)
{
	struct area taken = { rest->top, height };

	rest->top += height + gap;
	rest->height -= height + gap;
	return taken;
}

/*
 * The layout depends on the machine and never on the values, so nothing jumps.
 * If the heat map and the table do not both fit, the kind of row decides.
 */
static void draw_overview(struct view *view, struct area rest)
{
	int nr_sockets = (int)view->feed->history.kinds[PCM_KIND_SOCKET].nr_rows;
	int room = rest.height - FINDINGS_MIN;
	int sockets = nr_sockets ? MIN(1 + nr_sockets, room / 2) : 0;
	int map = heat_map_height(view, (room - sockets) / 2, room - sockets);
	int spare = room - sockets - map - TABLE_LIKED;
	int more_findings = MIN(MAX(spare, 0), MAX(LINES / 5 + 1 - FINDINGS_MIN, 0));
	int gap = spare - more_findings >= 2;

	draw_findings(view, take_lines(&rest, FINDINGS_MIN + more_findings, 0));
	if (sockets)
		draw_sockets(view, take_lines(&rest, sockets, gap));
	if (map && (view_kind(view) == PCM_KIND_CPU || rest.height - map >= TABLE_MIN))
		draw_heat_map(view, take_lines(&rest, map, gap));
	view->page_lines = 0;
	if (rest.height >= TABLE_MIN)
		draw_table(view, rest);
}

static void draw_page(struct view *view)
{
	struct area body = { 1, LINES - 2 };

	if (view->page == PAGE_HELP)
		draw_help_page(view, body);
	else if (view_frame(view) < 0)
		paint(body.top + 1, 0, STYLE_PLAIN, "Waiting for the first window...");
	else if (view->page == PAGE_FINDINGS)
		draw_findings_page(view, body);
	else if (view->page == PAGE_TABLE)
		draw_table(view, body);
	else
		draw_overview(view, body);
}

void draw_screen(struct view *view)
{
	erase();
	if (COLS < MIN_COLUMNS || LINES < MIN_LINES) {
		attrset(A_NORMAL);
		printw("Too small: pcmtop needs %d by %d, and has %d by %d. q quits.",
		       MIN_COLUMNS, MIN_LINES, COLS, LINES);
	} else {
		draw_top_line(view);
		draw_page(view);
		paint_legend(1);
		draw_bottom_line(view);
	}
	refresh();
}
