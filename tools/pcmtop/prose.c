// SPDX-License-Identifier: GPL-2.0
/* The panels of sentences: the findings, in short and in full, and the help. */
#include <string.h>

#include "screen.h"

#define INDENT		2
#define KEYS_WIDTH	12
#define SENTENCE_MAX	1024

/**
 * struct pen - writes lines, of which only some may be on the screen
 * @area: where they show
 * @scroll: how many are above that
 * @nr_lines: written so far
 */
struct pen {
	struct area area;
	int scroll;
	int nr_lines;
};

/* How much of @text goes on a line of @width */
static int line_length(const char *text, int width)
{
	const char *space;

	if ((int)strnlen(text, width + 1) <= width)
		return (int)strlen(text);
	space = memrchr(text, ' ', width + 1);
	return space && space > text ? (int)(space - text) : width;
}

/* Wraps @text at @indent, with @lead before its first line. */
static void write_text(struct pen *pen, enum style style, const char *lead, int indent,
		       const char *text)
{
	do {
		int length = line_length(text, COLS - indent), y = pen->nr_lines++ - pen->scroll;

		if (y >= 0 && y < pen->area.height) {
			paint(pen->area.top + y, 0,
			      style == STYLE_TITLE ? STYLE_ALERT : STYLE_HEADING, "%s", lead);
			paint(pen->area.top + y, indent, style, "%.*s", length, text);
		}
		lead = "";
		text += length + strspn(text + length, " ");
	} while (*text);
}

static struct pen pen_below_title(struct area area, int scroll)
{
	return (struct pen){ { area.top + 1, area.height - 1 }, scroll };
}

static const struct pcm_findings *findings_of(const struct view *view)
{
	return &view->feed->history.frames[view_frame(view)]->findings;
}

/* A finding that rests on an estimate says so. */
static const char *lead_of(const struct pcm_finding *finding)
{
	return finding->nr_evidence && finding->evidence[0].estimated ? "~" : "!";
}

static void write_verdict(struct pen *pen, const struct pcm_findings *findings)
{
	if (!findings->nr_applied)
		write_text(pen, STYLE_PLAIN, "", INDENT, "Too little is measured to judge by.");
	else if (!findings->nr_found)
		write_text(pen, STYLE_GOOD, "", INDENT, "Nothing stands out.");
}

/* Each finding gets one line, and the weightiest get what is left for wrapping. */
void draw_findings(const struct view *view, struct area area)
{
	const struct pcm_findings *findings = findings_of(view);
	struct pen pen = pen_below_title(area, 0);
	int shown = (int)MIN(findings->nr_found, pen.area.height);
	char text[SENTENCE_MAX] = "Findings";

	if (shown < findings->nr_found)
		snprintf(text, sizeof(text), "Findings: %d of %u, f for all", shown,
			 findings->nr_found);
	paint_title(area.top, text);
	write_verdict(&pen, findings);
	for (int i = 0; i < shown; i++) {
		const char *whole = findings->found[i].text;
		struct pen trial = {};

		write_text(&trial, STYLE_PLAIN, "", INDENT, whole);
		snprintf(text, sizeof(text), "%.*s...",
			 line_length(whole, COLS - INDENT - (int)strlen("...")), whole);
		write_text(&pen, STYLE_TITLE, lead_of(&findings->found[i]), INDENT,
			   pen.nr_lines + trial.nr_lines + shown - i - 1 <= pen.area.height ?
			   whole : text);
	}
	if (findings->nr_unmeasured)
		write_text(&pen, STYLE_FAINT, "", INDENT,
			   "Not everything could be measured; f says what.");
}

static void write_unmeasured(struct pen *pen, const struct pcm_unmeasured *unmeasured)
{
	char text[SENTENCE_MAX];

	snprintf(text, sizeof(text), "%s: no %s%s%s: %s", unmeasured->rule, unmeasured->metric,
		 *unmeasured->subject ? " on " : "", unmeasured->subject, unmeasured->why);
	write_text(pen, STYLE_PLAIN, "-", INDENT, text);
}

static void write_left_out(struct pen *pen, const struct sampling *sampling)
{
	static const char lead[] = "The key a adds the groups ";
	char text[SENTENCE_MAX], *end = text;
	u64 groups = sampling_withheld(sampling);

	for (unsigned int group = 0; group < PCM_NR_GROUPS; group++)
		if (groups & BIT_ULL(group))
			end += sprintf(end, "%s%s", end > text ? ", " : lead,
				       pcm_group_names[group]);
	stpcpy(end, ", which take turns on the counters and cost more.");
	if (groups)
		write_text(pen, STYLE_PLAIN, "-", INDENT, text);
	if (*sampling->left_out.text)
		write_text(pen, STYLE_PLAIN, "-", INDENT, sampling->left_out.text);
}

static void write_findings(struct pen *pen, const struct view *view)
{
	const struct pcm_findings *findings = findings_of(view);

	write_verdict(pen, findings);
	for (unsigned int i = 0; i < findings->nr_found; i++) {
		write_text(pen, STYLE_TITLE, lead_of(&findings->found[i]), INDENT,
			   findings->found[i].text);
		write_text(pen, STYLE_PLAIN, "", 2 * INDENT, findings->found[i].advice);
	}
	if (!findings->nr_unmeasured)
		return;
	write_text(pen, STYLE_PLAIN, "", 0, "");
	write_text(pen, STYLE_HEADING, "", 0, "Not measured");
	write_left_out(pen, &view->feed->sampling);
	for (unsigned int i = 0; i < findings->nr_unmeasured; i++)
		write_unmeasured(pen, &findings->unmeasured[i]);
}

static void write_help(struct pen *pen, const struct view *view)
{
	int metric = view_metric(view, view_kind(view));
	const struct pcm_metric *about;
	char text[SENTENCE_MAX];

	for (const struct binding *binding = bindings; binding->label; binding++)
		write_text(pen, STYLE_PLAIN, binding->label, KEYS_WIDTH, binding->help);
	write_text(pen, STYLE_PLAIN, "", 0, "");
	write_text(pen, STYLE_PLAIN, "Sockets", KEYS_WIDTH,
		   "MHz while busy; degrees Celsius; watts and their limit; memory in bytes a second, its share of the peak, and the share that is for other sockets; devices' reads and writes in bytes a second");
	write_text(pen, STYLE_PLAIN, "Marks", KEYS_WIDTH,
		   "~ estimated, * partial, ? unknown, z idle, - not on this row");
	if (metric < 0)
		return;
	about = view->feed->history.metrics[metric];
	snprintf(text, sizeof(text), "%s: %s", about->name, about->help);
	write_text(pen, STYLE_PLAIN, "Metric", KEYS_WIDTH, text);
}

static void draw_scrolled(struct view *view, struct area area, const char *title,
			  void (*write)(struct pen *pen, const struct view *view))
{
	struct pen unseen = {}, pen;
	int hidden;

	write(&unseen, view);
	hidden = MAX(unseen.nr_lines - (area.height - 1), 0);
	view->scroll = MIN(view->scroll, hidden);
	pen = pen_below_title(area, view->scroll);
	view->page_lines = pen.area.height;
	paint_title(area.top, title);
	paint_note(area.top, view->scroll < hidden ? "Down for more" : "");
	write(&pen, view);
}

void draw_findings_page(struct view *view, struct area area)
{
	draw_scrolled(view, area, "All findings", write_findings);
}

void draw_help_page(struct view *view, struct area area)
{
	draw_scrolled(view, area, "Keys", write_help);
}
