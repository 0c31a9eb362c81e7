/* SPDX-License-Identifier: GPL-2.0 */
/* What the user has chosen to see, and the keys that change it. */
#ifndef PCMTOP_VIEW_H
#define PCMTOP_VIEW_H

#include "feed.h"

enum page { PAGE_OVERVIEW, PAGE_TABLE, PAGE_FINDINGS, PAGE_HELP };
enum order { ORDER_HIGHEST, ORDER_LOWEST, ORDER_NAME, NR_ORDERS };

/**
 * struct view - the state of the screen
 * @feed: what it shows
 * @page: which page
 * @kind: of the table's rows
 * @metrics: for each kind, the name of the chosen one; empty for the default
 * @order: of the table's rows
 * @scroll: the rows, or the page's lines, that are above the screen
 * @page_lines: how many of them it showed when it was last drawn
 * @paused: it stays at its window
 * @done: the user has quit
 * @notice: why the last key did nothing, or NULL
 */
struct view {
	struct feed *feed;
	enum page page;
	unsigned int kind;
	char metrics[NR_ROW_KINDS][RATE_NAME_MAX];
	enum order order;
	int scroll;
	int page_lines;
	bool paused;
	bool done;
	const char *notice;
};

/**
 * struct binding - one row of the table of keys, which ends with an empty one
 * @label: the keys, for people
 * @help: what they do
 * @press: does it; @direction is -1 for one of @back, and else 1
 * @forward: keys
 * @back: keys that do the opposite
 */
struct binding {
	const char *label;
	const char *help;
	void (*press)(struct view *view, int direction);
	int forward[3];
	int back[3];
};

extern const struct binding bindings[];

void view_press(struct view *view, int key);
const char *view_why_no_owners(const struct view *view);
void view_play(struct view *view);
int view_frame(const struct view *view);
unsigned int view_kind(const struct view *view);
int view_metric(const struct view *view, unsigned int kind);

#endif /* PCMTOP_VIEW_H */
