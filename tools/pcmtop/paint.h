/* SPDX-License-Identifier: GPL-2.0 */
/* Puts text, values and bars on the screen. All of it is cut at the right edge. */
#ifndef PCMTOP_PAINT_H
#define PCMTOP_PAINT_H

#include <curses.h>
#include <sys/param.h>

#include "history.h"

#define NR_LEVELS	8	/* of a bar */
#define VALUE_WIDTH	7	/* the longest value, or status word */
#define VALUE_MAX	16	/* bytes */
#define HEADING_MAX	64

enum style {
	STYLE_PLAIN,
	STYLE_FAINT,
	STYLE_TITLE,
	STYLE_BAR,	/* the top and bottom lines */
	STYLE_HEADING,
	STYLE_CHOSEN,
	STYLE_GOOD,
	STYLE_ALERT,
	STYLE_TREND,
	STYLE_HEAT,	/* and one more for each further level */
};

/* The lines of the screen that a panel has */
struct area {
	int top;
	int height;
};

void paint_init(void);

/* These return the column after what they have put. */
pcm_printf(4, 5) int paint(int y, int x, enum style style, const char *format, ...);
int paint_title(int y, const char *title);
int paint_value(int y, int x, int width, enum style style,
		const struct pcm_metric *metric, struct value value);
int paint_bar(int y, int x, struct value value, double full, bool as_heat);
int paint_trend(int y, int x, const struct value *values, int count, double limit,
		bool as_heat);

void paint_fill(int y, enum style style);
void paint_note(int y, const char *text);
void paint_legend(int y);

void format_number(char text[VALUE_MAX], const struct pcm_metric *metric, double number);
void format_heading(char text[HEADING_MAX], const struct pcm_metric *metric);
double natural_limit(const struct pcm_metric *metric);

#endif /* PCMTOP_PAINT_H */
