// SPDX-License-Identifier: GPL-2.0
#include <langinfo.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "number.h"
#include "paint.h"

#define NO_COLOUR	(-1)
#define TEXT_MAX	1024

static const wchar_t block_bars[NR_LEVELS] = {
	0x2581, 0x2582, 0x2583, 0x2584, 0x2585, 0x2586, 0x2587, 0x2588,
};

static const wchar_t ascii_bars[NR_LEVELS] = { '_', '.', ':', '=', '+', 'x', '#', '@' };

/* Nothing is told by colour alone. */
static const struct {
	attr_t attributes;
	short colour;
} styles[] = {
	[STYLE_PLAIN]	= { A_NORMAL, NO_COLOUR },
	[STYLE_FAINT]	= { A_DIM, NO_COLOUR },
	[STYLE_TITLE]	= { A_BOLD, NO_COLOUR },
	[STYLE_BAR]	= { A_REVERSE, NO_COLOUR },
	[STYLE_HEADING]	= { A_BOLD, COLOR_CYAN },
	[STYLE_CHOSEN]	= { A_BOLD | A_REVERSE, COLOR_CYAN },
	[STYLE_GOOD]	= { A_NORMAL, COLOR_GREEN },
	[STYLE_ALERT]	= { A_BOLD, COLOR_RED },
	[STYLE_TREND]	= { A_NORMAL, COLOR_CYAN },
	[STYLE_HEAT]	= { A_NORMAL, COLOR_BLUE }, { A_NORMAL, COLOR_CYAN },
			  { A_NORMAL, COLOR_CYAN }, { A_NORMAL, COLOR_GREEN },
			  { A_NORMAL, COLOR_GREEN }, { A_NORMAL, COLOR_YELLOW },
			  { A_NORMAL, COLOR_YELLOW }, { A_NORMAL, COLOR_RED },
};

static_assert(ARRAY_SIZE(styles) == STYLE_HEAT + NR_LEVELS, "each level has a style");

enum mark { MARK_ESTIMATED, MARK_PARTIAL, MARK_IDLE, MARK_UNKNOWN };

static const struct {
	const char *sign;
	const char *meaning;
} marks[] = {
	[MARK_ESTIMATED]	= { "~", "estimated" },
	[MARK_PARTIAL]		= { "*", "partial" },
	[MARK_IDLE]		= { "z", "idle" },
	[MARK_UNKNOWN]		= { "?", "unknown" },
};

static bool coloured, has_blocks;
static unsigned int marks_used;

void paint_init(void)
{
	const char *no_color = getenv("NO_COLOR");

	/* The fonts of Linux's console have few of the blocks. */
	has_blocks = !strcmp(nl_langinfo(CODESET), "UTF-8") && strcmp(termname(), "linux") != 0;
	coloured = !(no_color && *no_color) && has_colors() && start_color() == OK;
	if (!coloured)
		return;
	use_default_colors();
	for (short i = 0; i < (short)ARRAY_SIZE(styles); i++)
		if (styles[i].colour != NO_COLOUR &&
		    init_pair(i, styles[i].colour, NO_COLOUR) == ERR)
			init_pair(i, styles[i].colour, COLOR_BLACK);
}

static attr_t attributes_of(enum style style)
{
	bool has_pair = coloured && styles[style].colour != NO_COLOUR;

	return styles[style].attributes | (has_pair ? COLOR_PAIR(style) : 0);
}

static void put(int y, int x, enum style style, const char *text)
{
	attrset(attributes_of(style));
	if (x < COLS)
		mvaddnstr(y, x, text, COLS - x);
}

/* The text must be printable ASCII, as all that comes from a stream is. */
int paint(int y, int x, enum style style, const char *format, ...)
{
	char text[TEXT_MAX];
	va_list args;
	int length;

	va_start(args, format);
	length = vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	put(y, x, style, text);
	return x + length;
}

void paint_fill(int y, enum style style)
{
	attrset(A_NORMAL);
	mvhline(y, 0, ' ' | attributes_of(style), COLS);
}

/* On a rule across the screen */
int paint_title(int y, const char *title)
{
	attrset(attributes_of(STYLE_FAINT));
	mvhline(y, 0, has_blocks ? ACS_HLINE : '-', COLS);
	return paint(y, 0, STYLE_TITLE, "%s ", title);
}

/* At the right end of a title's rule */
void paint_note(int y, const char *text)
{
	if (*text)
		paint(y, MAX(COLS - (int)strlen(text) - 1, 0), STYLE_PLAIN, " %s", text);
}

static const char *use_mark(enum mark mark)
{
	marks_used |= BIT(mark);
	return marks[mark].sign;
}

/* Explains the marks that were put since it was last called. */
void paint_legend(int y)
{
	char text[TEXT_MAX] = "", *end = text;

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		if (marks_used & BIT(i))
			end += sprintf(end, "%s%s %s", *text ? "  " : "",
				       marks[i].sign, marks[i].meaning);
	marks_used = 0;
	paint_note(y, text);
}

static const char *mark_of(struct value value)
{
	if (!value.known && !value.status)
		return "-";
	if (!value.known)
		return use_mark(value.status == BIT(PCM_STATUS_IDLE) ? MARK_IDLE : MARK_UNKNOWN);
	if (value.status & BIT(PCM_STATUS_PARTIAL))
		return use_mark(MARK_PARTIAL);
	return value.status ? use_mark(MARK_ESTIMATED) : "";
}

/* In at most five characters */
void format_number(char text[VALUE_MAX], const struct pcm_metric *metric, double number)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E", "Z", "Y" };
	int decimals = strcmp(metric->unit, "percent") ? metric->decimals : 1;
	char digits[PCM_NUMBER_MAX];
	size_t prefix = 0;

	if (number >= 9999.5) {
		for (; number >= 999.5 && prefix + 1 < ARRAY_SIZE(prefixes); prefix++)
			number /= 1000;
		decimals = 2;
	}
	if (!strcmp(metric->unit, "celsius"))
		decimals = 0;
	decimals = MIN(decimals, number < 9.995 ? 2 : number < 99.95);
	pcm_format(digits, (pcm_u128)ldexp(fmin(number, 1e6), PCM_FRACTION_BITS), decimals);
	stpcpy(stpcpy(text, digits), prefixes[prefix]);
}

/* Aligned to the right. Where there is room, an unknown value gives its reason. */
int paint_value(int y, int x, int width, enum style style,
		const struct pcm_metric *metric, struct value value)
{
	char text[1 + VALUE_MAX];

	if (value.known)
		format_number(stpcpy(text, mark_of(value)), metric, value.number);
	else if (value.status && width > VALUE_WIDTH)
		stpcpy(text, pcm_status_names[__builtin_ctz(value.status)]);
	else
		stpcpy(text, mark_of(value));
	put(y, x + MAX(width - (int)strlen(text), 0), value.known ? style : STYLE_FAINT, text);
	return x + width;
}

/* One character, which is as high as it can be at @full */
int paint_bar(int y, int x, struct value value, double full, bool as_heat)
{
	const wchar_t *bars = has_blocks ? block_bars : ascii_bars;
	wchar_t letters[2] = {};
	cchar_t bar;
	int level;

	if (!value.known)
		return paint(y, x, STYLE_FAINT, "%s", mark_of(value));
	level = full > 0 ? (int)fmin(value.number / full * NR_LEVELS, NR_LEVELS - 1) : 0;
	letters[0] = bars[level];
	setcchar(&bar, letters, A_NORMAL, 0, NULL);
	attrset(attributes_of(as_heat ? STYLE_HEAT + level : STYLE_TREND));
	mvadd_wch(y, x, &bar);
	return x + 1;
}

/* A bar for each value, against @limit; or if that is 0, against the highest */
int paint_trend(int y, int x, const struct value *values, int count, double limit,
		bool as_heat)
{
	double full = limit;

	for (int i = 0; !limit && i < count; i++)
		if (values[i].known)
			full = fmax(full, values[i].number);
	for (int i = 0; i < count; i++)
		if (values[i].known || values[i].status)
			paint_bar(y, x + i, values[i], full, as_heat);
	return x + count;
}

/* Returns 0 for a metric that has none. */
double natural_limit(const struct pcm_metric *metric)
{
	bool is_share = metric->flags & PCM_METRIC_CAPPED || metric->denominator[1];

	return is_share && !strcmp(metric->unit, "percent") ? 100 : 0;
}

void format_heading(char text[HEADING_MAX], const struct pcm_metric *metric)
{
	static const char *const shorter[][2] = {
		{ "thermal_headroom_celsius", "headroom_C" }, { "temperature_celsius", "temp_C" },
		{ "_bytes_per_sec", "_B/s" }, { "_per_sec", "/s" },
		{ "_percent", "%" }, { "_watts", "_W" },
	};
	const char *ending = "";
	size_t length = strlen(metric->name);

	for (size_t i = 0; !*ending && i < ARRAY_SIZE(shorter); i++) {
		size_t cut = strlen(shorter[i][0]);

		if (length >= cut && !strcmp(metric->name + length - cut, shorter[i][0])) {
			length -= cut;
			ending = shorter[i][1];
		}
	}
	snprintf(text, HEADING_MAX, "%.*s%s", (int)length, metric->name, ending);
}
