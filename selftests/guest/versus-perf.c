// SPDX-License-Identifier: GPL-2.0
/* On any machine: pcmdump and perf stat agree within 1 %, at steady rates. */
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include "peers.h"
#include "rig.h"

#define MAX_LINES	128
#define MAX_EVENTS	1024
#define MAX_COLUMNS	256
#define MAX_BOXES	32
#define ROUNDING	0.0005		/* of three decimals */
#define PCMDUMP		"pcmdump --format csv --per all -i 500ms -n 2"
#define BLANKS		" \t\r\n"

static const char usage[] =
	"Usage: versus-perf GROUP,... <TABLE\n"
	"Runs pcmdump and then perf stat, whose events should all fit at once.\n"
	"Each line of the table is a test, and says how perf gets a metric:\n"
	"  KIND METRIC [SCALE*]EVENT... [over [SCALE*]EVENT...]\n"
	"KIND is cpu, socket, channel, link or slice. Events are per second and\n"
	"add up, so a count is named as COUNT_per_sec. A # in an event stands for\n"
	"each number that makes a PMU's name, and is the number of the instance.\n"
	"A KIND may also have a number of its own, as in channel3.\n";

struct line {
	char *kind, *metric;
	char *divisor;		/* the name of its sum, if there is one */
};

static struct line lines[MAX_LINES];
static struct peer_event events[MAX_EVENTS + 1];
static struct peer_report ours;
static unsigned int nr_lines, nr_events;

#define text(...) ({						\
	char *_text;						\
								\
	if (asprintf(&_text, __VA_ARGS__) < 0)			\
		err(1, "asprintf");				\
	_text;							\
})

static void add_event(const char *kind, int box, struct peer_event event)
{
	if (nr_events == MAX_EVENTS)
		errx(2, "too many events");
	if (!strcmp(kind, "cpu"))
		event.instance = "cpu";
	else if (!strcmp(kind, "socket"))
		event.instance = "";
	else if (strpbrk(kind, "0123456789"))
		event.instance = text("_%s", kind);
	else
		event.instance = text("_%s%d", kind, box);
	events[nr_events++] = event;
}

static void add_term(const char *kind, const char *metric, char *term)
{
	struct peer_event event = { .metric = metric, .scale = 1 };
	char *star = strchr(term, '*'), *rest, path[128];
	unsigned int before = nr_events;

	if (star)
		event.scale = strtod(term, NULL);
	rest = star ? star + 1 : term;
	term = strsep(&rest, "#");
	event.event = term;
	if (!rest)
		add_event(kind, 0, event);
	for (int box = 0; rest && box < MAX_BOXES; box++) {
		snprintf(path, sizeof(path),
			 "/sys/bus/event_source/devices/%s%d", term, box);
		if (access(path, F_OK))
			continue;
		event.event = text("%s%d%s", term, box, rest);
		add_event(kind, box, event);
	}
	if (nr_events == before)
		errx(1, "there is no PMU %s#", term);
}

static void add_line(char *words)
{
	struct line *line = &lines[nr_lines];
	char *word;

	line->kind = strtok(words, BLANKS);
	if (!line->kind)
		return;
	line->metric = strtok(NULL, BLANKS);
	if (!line->metric || ++nr_lines == MAX_LINES)
		errx(2, "\n%s", usage);
	while ((word = strtok(NULL, BLANKS))) {
		if (!strcmp(word, "over"))
			line->divisor = text("/%s", line->metric);
		else
			add_term(line->kind, line->divisor ?: line->metric,
				 word);
	}
}

static unsigned int split(char *row, char *fields[MAX_COLUMNS])
{
	unsigned int count = 0;

	*strchrnul(row, '\n') = '\0';
	while (row && count < MAX_COLUMNS)
		fields[count++] = strsep(&row, ",");
	return count;
}

/* The last window counts, since the first may be a short one. */
static void keep(const char *instance, const char *metric, double value)
{
	struct peer_value *entry = ours.values, *end = entry + ours.count;

	while (entry < end && (strcmp(entry->instance, instance) != 0 ||
			       strcmp(entry->metric, metric) != 0))
		entry++;
	if (entry == end && ++ours.count == PEER_MAX_VALUES)
		errx(1, "too many values");
	snprintf(entry->instance, sizeof(entry->instance), "%s", instance);
	snprintf(entry->metric, sizeof(entry->metric), "%s", metric);
	entry->value = value;
}

static void keep_if_wanted(const char *instance, const char *column,
			   double value, double seconds)
{
	size_t length = strlen(column);

	for (const struct line *line = lines; line < lines + nr_lines; line++) {
		if (!strcmp(line->metric, column))
			keep(instance, line->metric, value);
		else if (!strncmp(line->metric, column, length) &&
			 !strcmp(line->metric + length, "_per_sec"))
			keep(instance, line->metric, value / seconds);
	}
}

static void run_pcmdump(const char *groups)
{
	enum { INSTANCE = 1, WINDOW, FIRST_METRIC = 4 };
	char *command = text(PCMDUMP " -g %s", groups);
	char *names[MAX_COLUMNS], *fields[MAX_COLUMNS];
	char *header = NULL, *row = NULL;
	FILE *output = popen(command, "re");
	unsigned int columns;
	size_t size;

	if (!output || getline(&header, &size, output) < 0)
		errx(1, "failed: %s", command);
	columns = split(header, names);
	while (getline(&row, &size, output) > 0) {
		if (split(row, fields) != columns || columns < FIRST_METRIC)
			errx(1, "a ragged row from: %s", command);
		for (unsigned int i = FIRST_METRIC; i < columns; i++)
			if (*fields[i])
				keep_if_wanted(fields[INSTANCE], names[i],
					       atof(fields[i]),
					       atof(fields[WINDOW]) / SEC);
	}
	if (pclose(output))
		errx(1, "failed: %s", command);
	free(command);
	free(header);
	free(row);
}

static bool is_about(const struct peer_value *value, const struct line *line)
{
	const char *kind = strrchr(value->instance, '_');

	kind = kind ? kind + 1 : value->instance;
	return !strcmp(value->metric, line->metric) &&
	       !strncmp(kind, line->kind, strlen(line->kind));
}

/* On every instance of the kind that either of the two has. */
static bool agree(const struct line *line, const struct peer_report *theirs)
{
	unsigned int our_count = 0, their_count = 0, faults = 0;

	for (unsigned int i = 0; i < ours.count; i++)
		our_count += is_about(&ours.values[i], line);
	for (unsigned int i = 0; i < theirs->count; i++) {
		const char *instance = theirs->values[i].instance;
		double our, their = theirs->values[i].value;

		if (!is_about(&theirs->values[i], line))
			continue;
		their_count++;
		if (line->divisor)
			their /= peer_value(theirs, instance, line->divisor);
		our = peer_value(&ours, instance, line->metric);
		if (fabs(our - their) <= fabs(their) / 100 + ROUNDING)
			continue;
		printf("# %s/%s is %.6g, but perf has %.6g\n", instance,
		       line->metric, our, their);
		faults++;
	}
	if (our_count && our_count == their_count)
		return !faults;
	printf("# pcm has %u instances and perf %u\n", our_count, their_count);
	return false;
}

int main(int argc, char **argv)
{
	struct peer_report *theirs;
	char *words = NULL;
	int status = 0;
	size_t size;

	for (; argc == 2 && getline(&words, &size, stdin) > 0; words = NULL)
		add_line(words);
	free(words);
	if (!nr_lines)
		errx(2, "\n%s", usage);

	rig_steady(true);
	run_pcmdump(argv[1]);
	theirs = peer_perf_stat(events, 1);
	rig_steady(false);

	for (unsigned int i = 0; i < nr_lines; i++) {
		bool ok = agree(&lines[i], theirs);

		printf("%sok %u perf stat agrees on each %s's %s\n",
		       ok ? "" : "not ", i + 1, lines[i].kind, lines[i].metric);
		status |= !ok;
	}
	printf("1..%u\n", nr_lines);
	free(theirs);
	return status;
}
