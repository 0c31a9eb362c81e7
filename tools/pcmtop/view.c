// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <curses.h>
#include <stdio.h>
#include <sys/param.h>

#include "view.h"

#define KEY_ESCAPE	0x1b
#define KEY_CTRL_L	0x0c

#define US		1000ULL
#define MS		(1000 * US)
#define SECOND		(1000 * MS)

/* The index of the frame to show, or -1 */
int view_frame(const struct view *view)
{
	return history_find_frame(&view->feed->history, view->feed->wanted);
}

static bool has_columns(const struct view *view, unsigned int kind)
{
	return view->feed->history.kinds[kind].nr_columns;
}

static u8 order_of(unsigned int kind)
{
	return kind < PCM_NR_KINDS ? pcm_kinds[kind].order : kind;
}

/* In pcmdump's order, and round. Returns @kind itself if no other has values. */
static unsigned int next_kind(const struct view *view, unsigned int kind)
{
	unsigned int best = kind;
	u8 least = UINT8_MAX;

	for (unsigned int other = 0; other < NR_ROW_KINDS; other++) {
		u8 distance = order_of(other) - order_of(kind) - 1;

		if (distance < least && has_columns(view, other)) {
			least = distance;
			best = other;
		}
	}
	return best;
}

unsigned int view_kind(const struct view *view)
{
	return has_columns(view, view->kind) ? view->kind : next_kind(view, view->kind);
}

/* Returns -1 if rows of @kind have none. */
int view_metric(const struct view *view, unsigned int kind)
{
	static const char *const defaults[] = {
		"cpu_percent", "c0_percent", "mem_busy_percent", "mem_bytes_per_sec",
		"link_busy_percent", "io_write_bytes_per_sec", "package_watts",
	};
	const struct history *history = &view->feed->history;
	int metric = history_find_column(history, kind, view->metrics[kind]);

	for (size_t i = 0; metric < 0 && i < ARRAY_SIZE(defaults); i++)
		metric = history_find_column(history, kind, defaults[i]);
	return metric < 0 && has_columns(view, kind) ? history->kinds[kind].columns[0] : metric;
}

static void show_page(struct view *view, enum page page)
{
	view->page = view->page == page ? PAGE_OVERVIEW : page;
	view->scroll = 0;
}

/* A key for the table brings it up, if it is not on the screen. */
static void reveal_table(struct view *view)
{
	if (view->page == PAGE_OVERVIEW ? !view->page_lines : view->page != PAGE_TABLE)
		show_page(view, PAGE_TABLE);
}

static void leave_text_page(struct view *view)
{
	if (view->page == PAGE_FINDINGS || view->page == PAGE_HELP)
		show_page(view, PAGE_OVERVIEW);
}

static void change_metric(struct view *view, int direction)
{
	const struct history *history = &view->feed->history;
	unsigned int kind = view_kind(view), count = history->kinds[kind].nr_columns;
	const u16 *columns = history->kinds[kind].columns;
	int metric = view_metric(view, kind);

	leave_text_page(view);
	for (unsigned int i = 0; i < count; i++)
		if (columns[i] == metric)
			snprintf(view->metrics[kind], sizeof(view->metrics[kind]), "%s",
				 history->metrics[columns[(i + count + direction) % count]]->name);
}

static void change_kind(struct view *view, int direction)
{
	leave_text_page(view);
	view->kind = next_kind(view, view_kind(view));
	view->scroll = 0;
}

const char *view_why_no_owners(const struct view *view)
{
	const struct feed *feed = view->feed;

	if (!feed->is_live)
		return "The recording lacks them; make one with 'pcmdump record --per process'.";
	if (feed->sampling.restricted)
		return "Cgroups and processes need CAP_PERFMON; run as root.";
	return "They cannot be had; 'pcmdump --per cgroup' or '--per process' says why.";
}

/* Processes cost more at each switch, so they are sampled only while they are shown. */
static void change_owners(struct view *view, int direction)
{
	struct feed *feed = view->feed;
	unsigned int kind = view_kind(view);
	bool processes;

	if (kind == KIND_PROCESS)
		kind = PCM_KIND_CPU;
	else
		kind = kind != KIND_CGROUP && has_columns(view, KIND_CGROUP) ? KIND_CGROUP :
									       KIND_PROCESS;
	processes = kind == KIND_PROCESS || feed->selection.nr_pids;
	if (feed->is_live && !feed->sampling.restricted && feed->sampling.processes != processes) {
		feed->sampling.processes = processes;
		feed_resample(feed);
		view->paused = false;
	}
	if (!has_columns(view, kind) && kind == KIND_PROCESS) {
		if (view->kind != KIND_CGROUP)
			view->notice = view_why_no_owners(view);
		kind = PCM_KIND_CPU;
	}
	leave_text_page(view);
	view->kind = kind;
	view->scroll = 0;
}

static void change_order(struct view *view, int direction)
{
	reveal_table(view);
	view->order = (view->order + 1) % NR_ORDERS;
	view->scroll = 0;
}

/* Drawing keeps it within bounds. */
static void scroll_line(struct view *view, int direction)
{
	if (view->page == PAGE_OVERVIEW && !view->page_lines)
		reveal_table(view);
	else
		view->scroll = MAX(view->scroll + direction, 0);
}

static void scroll_page(struct view *view, int direction)
{
	scroll_line(view, direction * view->page_lines);
}

/* The next of the usual intervals that @feed can give, or 0 */
static u64 next_interval(const struct feed *feed, int direction)
{
	static const u64 usual[] = {
		100 * US, 200 * US, 500 * US, MS, 2 * MS, 5 * MS, 10 * MS, 20 * MS, 50 * MS,
		100 * MS, 200 * MS, 500 * MS, SECOND, 2 * SECOND, 5 * SECOND, 10 * SECOND,
		30 * SECOND, 60 * SECOND, 300 * SECOND, 900 * SECOND, 3600 * SECOND,
	};

	for (size_t i = 0; i < ARRAY_SIZE(usual); i++) {
		u64 ns = usual[direction > 0 ? i : ARRAY_SIZE(usual) - 1 - i];

		ns = feed_nearest_interval(feed, ns);
		if (direction > 0 ? ns > feed->interval_ns : ns < feed->interval_ns)
			return ns;
	}
	return 0;
}

static void change_interval(struct view *view, int direction)
{
	struct feed *feed = view->feed;
	u64 interval_ns = next_interval(feed, direction);

	if (!feed->is_live && !feed->can_rewind) {
		view->notice = "A pipe cannot be read again; choose the interval with -i.";
	} else if (!interval_ns) {
		view->notice = direction > 0 ? "This is the longest interval." :
					       "This is the shortest interval that can be had.";
	} else {
		feed_set_interval(feed, interval_ns);
		view->paused &= !feed->is_live;
	}
}

static void toggle_all(struct view *view, int direction)
{
	struct feed *feed = view->feed;

	if (!feed->is_live) {
		view->notice = "A recording has only the groups that were recorded.";
	} else if (feed->sampling.restricted) {
		view->notice = "A restricted reader has only what the module's settings collect.";
	} else {
		feed->sampling.all = !feed->sampling.all;
		feed_resample(feed);
		view->paused = false;
	}
}

/* The frame on the screen, or NULL while a file is on its way to the wanted one */
static const struct frame *settled_frame(const struct view *view)
{
	const struct feed *feed = view->feed;
	int index = view_frame(view);

	return index < 0 || (feed->can_rewind && feed_is_hungry(feed)) ? NULL :
	       feed->history.frames[index];
}

static void step(struct view *view, int direction)
{
	const struct frame *frame = settled_frame(view);
	struct feed *feed = view->feed;

	view->paused = true;
	if (!frame && feed->wanted != NEWEST_FRAME)
		feed_seek(feed, MAX(feed->wanted + direction, 1));
	else if (frame && direction > 0)
		feed_seek(feed, frame->number + 1);
	else if (frame)
		feed_seek(feed, frame->previous ?: frame->number);
}

static void jump(struct view *view, int direction)
{
	view->paused = direction < 0 || (view->feed->can_rewind && view->paused);
	feed_seek(view->feed, direction > 0 ? NEWEST_FRAME : 1);
}

static void toggle_pause(struct view *view, int direction)
{
	struct feed *feed = view->feed;
	int index = view_frame(view);

	view->paused = !view->paused;
	if (view->paused)
		feed_seek(feed, index < 0 ? feed->number + 1 : feed->history.frames[index]->number);
	else if (feed->is_live)
		feed_seek(feed, NEWEST_FRAME);
}

/* Moves a recording on by one window. */
void view_play(struct view *view)
{
	const struct frame *frame = settled_frame(view);

	if (frame && view->feed->wanted != NEWEST_FRAME)
		feed_seek(view->feed, frame->number + 1);
}

static void toggle_table(struct view *view, int direction)
{
	show_page(view, PAGE_TABLE);
}

static void toggle_findings(struct view *view, int direction)
{
	show_page(view, PAGE_FINDINGS);
}

static void toggle_help(struct view *view, int direction)
{
	show_page(view, PAGE_HELP);
}

static void go_back(struct view *view, int direction)
{
	show_page(view, PAGE_OVERVIEW);
}

static void repaint(struct view *view, int direction)
{
	clearok(curscr, true);
}

static void quit(struct view *view, int direction)
{
	view->done = true;
}

const struct binding bindings[] = {
	{ "m > <", "next or previous metric, for the table and the heat map",
	  change_metric, { 'm', '>' }, { '<' } },
	{ "r", "kind of row: CPUs, cores, channels, stacks, sockets...", change_kind, { 'r' } },
	{ "w", "who: cgroups, then processes, then CPUs again", change_owners, { 'w' } },
	{ "o", "order: highest first, lowest first, by name", change_order, { 'o' } },
	{ "+ -", "longer or shorter interval", change_interval, { '+', '=' }, { '-' } },
	{ "a", "sample all groups, by turns; or stop that", toggle_all, { 'a' } },
	{ "Space p", "pause, or go on", toggle_pause, { ' ', 'p' } },
	{ "Left Right", "step by one window", step, { KEY_RIGHT, '.' }, { KEY_LEFT, ',' } },
	{ "Home End", "first or latest window", jump, { KEY_END, ']' }, { KEY_HOME, '[' } },
	{ "Up Down", "scroll by a line", scroll_line, { KEY_DOWN }, { KEY_UP } },
	{ "PgUp PgDn", "scroll by a page", scroll_page, { KEY_NPAGE }, { KEY_PPAGE } },
	{ "t", "the table alone", toggle_table, { 't' } },
	{ "f", "all findings, what to try, and what is not measured", toggle_findings, { 'f' } },
	{ "h ?", "this page", toggle_help, { 'h', '?', KEY_F(1) } },
	{ "Esc", "back to the overview", go_back, { KEY_ESCAPE } },
	{ "Ctrl-L", "draw the screen again", repaint, { KEY_CTRL_L } },
	{ "q", "quit", quit, { 'q' } },
	{}
};

void view_press(struct view *view, int key)
{
	if (key <= 0 || key == KEY_RESIZE)
		return;
	if (isascii(key))
		key = tolower(key);
	view->notice = NULL;
	for (const struct binding *binding = bindings; binding->label; binding++) {
		for (size_t i = 0; i < ARRAY_SIZE(binding->forward); i++) {
			if (key == binding->forward[i] || key == binding->back[i]) {
				binding->press(view, key == binding->back[i] ? -1 : 1);
				return;
			}
		}
	}
	view->notice = "That key does nothing; h lists those that do.";
}
