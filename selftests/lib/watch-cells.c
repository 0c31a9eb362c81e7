// SPDX-License-Identifier: GPL-2.0
/* Judges what the watch sees, and remembers it for the test's questions. */
#include <err.h>
#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "truth.h"
#include "watch-cells.h"

#define MAX_CELLS	1024
#define MAX_COMPLAINTS	12
/* Energy registers move this often, and a tick's reads take no longer. */
#define STEP_NS		MSEC

static const char *const words[] = {
	"ok", "estimated", "partial", "gap", "offline", "taken", "faulty", "idle",
	"pending",
};

#define NR_WORDS (sizeof(words) / sizeof(*words))

struct watched {
	char instance[32], name[80];
	struct sight first, last;
	int64_t shown_since;
	int64_t pending_since;	/* or 0 */
	unsigned int windows, counts[NR_WORDS];
};

const struct watched_metric watched_metrics[] = {
	{ "cycles", "cpu*", true },
	{ "instructions", "cpu*", true },
	{ "l3_misses", "cpu*", true },
	{ "ipc" },
	{ "freq_mhz" },
	{ "freq_percent" },
	{ "c6_percent" },
	{ "thermal_headroom_celsius" },
	{ "package_joules", "socket?", true },
	{ "dram_joules", "socket?", true },
	{ "pkg_c6_percent" },
	{ "mem_read_bytes", "*_channel*", true },
	{ "mem_bytes_per_sec", "*_channel*" },
	{ "link_out_bytes", "*_link*", true },
	{}
};

static const char *const interface_names[] = { "sysfs", "stream" };
static struct watched cells[INTERFACES][MAX_CELLS];
static unsigned int wrong_numbers;
static const char *excused;

#define for_each_cell(interface) \
	for (struct watched *cell = cells[interface]; *cell->name; cell++)

static bool matches(const char *pattern, const char *name)
{
	return !fnmatch(pattern, name, FNM_EXTMATCH);
}

static bool has_word(const struct sight *sight, const char *word)
{
	return strcmp(word, "ok") ? !!strstr(sight->words, word) : !*sight->words;
}

static bool is_shown(const struct sight *sight)
{
	return !isnan(sight->value);
}

static struct watched *cell_for(const struct sight *sight)
{
	struct watched *cell = cells[sight->interface];

	for (; *cell->name; cell++)
		if (cell->last.metric == sight->metric &&
		    !strcmp(cell->instance, sight->instance))
			return cell;
	if (cell == &cells[sight->interface][MAX_CELLS - 1])
		errx(1, "too many instances to watch");
	snprintf(cell->instance, sizeof(cell->instance), "%s", sight->instance);
	snprintf(cell->name, sizeof(cell->name), "%s/%s", sight->instance,
		 sight->metric->name);
	cell->first = *sight;
	cell->last = *sight;
	return cell;
}

static void complain(const struct watched *cell, const struct sight *sight,
		     const char *what, double value, double expected)
{
	if (excused && matches(excused, cell->name))
		return;
	if (wrong_numbers++ < MAX_COMPLAINTS)
		printf("# %s %s [%s ] from %.6f to %.6f: %s: %.7g against %.7g\n",
		       interface_names[sight->interface], cell->name,
		       sight->words, (double)sight->start / SEC,
		       (double)sight->end / SEC, what, value, expected);
}

static double true_value(const char *instance, const struct sight *sight)
{
	return truth(instance, sight->metric->name, sight->start, sight->end);
}

static double tolerance(const struct sight *sight)
{
	bool stepped = strstr(sight->metric->name, "_joules");

	return 0.01 + (stepped ? (double)STEP_NS /
				 (double)(sight->end - sight->start) : 0);
}

/* A sensor may have moved between the grid point and the read. */
static bool was_true_nearby(const struct sight *sight)
{
	for (int64_t at = -STEP_NS / 4; at <= STEP_NS; at += STEP_NS / 4)
		if (sight->value == truth(sight->instance, sight->metric->name,
					  sight->start, sight->end + at))
			return true;
	return false;
}

static bool is_member(const struct watched *cell, const struct sight *sum)
{
	char below[40];

	snprintf(below, sizeof(below), "%s_*", sum->instance);
	return cell->last.metric == sum->metric && sum->metric->members &&
	       matches(sum->metric->members, cell->instance) &&
	       (!strcmp(sum->instance, "total") || matches(below, cell->instance));
}

/* An estimate in the stream has what each box has counted so far. */
static bool stops_short(const struct watched *member, const struct sight *sum)
{
	return sum->interface == STREAM && has_word(sum, "estimated") &&
	       member->last.end < sum->end - watch_interval / 2;
}

static bool has_short_member(const struct sight *sum)
{
	for_each_cell(sum->interface)
		if (is_member(cell, sum) && stops_short(cell, sum))
			return true;
	return false;
}

static double true_share(const struct watched *member, const struct sight *sum)
{
	struct sight share = *sum;

	if (stops_short(member, sum))
		share.end = member->last.end;
	return true_value(member->instance, &share);
}

/* What an incomplete sum should be: the truth of the members that are shown */
static double sum_of_members(const struct sight *sight)
{
	double sum = 0;

	for_each_cell(sight->interface)
		if (is_member(cell, sight) && is_shown(&cell->last) &&
		    cell->shown_since < sight->start + watch_interval / 2)
			sum += has_word(&cell->last, "partial") ?
			       cell->last.value : true_share(cell, sight);
	return sum;
}

static void judge_value(const struct watched *cell, const struct sight *sight)
{
	bool partial = has_word(sight, "partial");
	double expected, error;

	if (partial && !sight->metric->members)
		return;
	if (partial ? !strcmp(sight->instance, "total") : has_short_member(sight)) {
		expected = sum_of_members(sight);
		partial = false;
	} else {
		expected = true_value(sight->instance, sight);
	}
	error = partial ? sight->value - expected : fabs(sight->value - expected);
	if (!(error <= expected * tolerance(sight)) &&
	    !(strstr(cell->name, "thermal") && was_true_nearby(sight)))
		complain(cell, sight, "untrue", sight->value, expected);
}

static void judge_total(const struct watched *cell, const struct sight *sight)
{
	const struct sight *first = &cell->first, *last = &cell->last;
	int64_t since = first->on_time ? first->end : watch_loaded;
	double grown = sight->total - (first->on_time ? first->total : 0);
	double step = sight->total - last->total, most;

	most = 1.01 * truth(sight->instance, sight->metric->name,
			    since - STEP_NS, rig_now());
	if (!(step >= 0))
		complain(cell, sight, "the total fell", sight->total, last->total);
	else if (grown > most)
		complain(cell, sight, "the total is too high", grown, most);
	else if (has_word(sight, "ok") && sight->on_time && last->on_time &&
		 sight->end > last->end &&
		 llabs(sight->start - last->end) < watch_interval / 2 &&
		 fabs(step - sight->value) > sight->value / 1000 + 0.01)
		complain(cell, sight, "the total's step is not the delta", step,
			 sight->value);
}

/* What was pending comes with the next value, which must be an estimate. */
static void judge_late_value(const struct watched *cell, const struct sight *sight)
{
	struct sight whole = *sight;

	if (sight->interface == STREAM && cell->pending_since) {
		if (!has_word(sight, "estimated"))
			complain(cell, sight, "late, but no estimate", sight->value, NAN);
		whole.start = cell->pending_since;
	}
	judge_value(cell, &whole);
}

void watch_judge(const struct sight *sight)
{
	struct watched *cell = cell_for(sight);
	bool excuse = false;

	for (unsigned int i = 0; i < NR_WORDS; i++) {
		cell->counts[i] += has_word(sight, words[i]);
		excuse |= i > 2 && has_word(sight, words[i]);
	}
	if (is_shown(sight) == excuse)
		complain(cell, sight, "the status does not fit", sight->value, NAN);
	else if (is_shown(sight))
		judge_late_value(cell, sight);
	if (sight->metric->has_total)
		judge_total(cell, sight);
	if (!is_shown(sight))
		cell->shown_since = sight->end;
	if (!has_word(sight, "pending"))
		cell->pending_since = 0;
	else if (!cell->pending_since)
		cell->pending_since = sight->start;
	cell->windows++;
	cell->last = *sight;
}

unsigned int watch_wrong_numbers(void)
{
	return wrong_numbers;
}

/* A total that was excused is judged afresh from here. */
void watch_excuse(const char *pattern)
{
	for (int interface = 0; excused && interface < INTERFACES; interface++)
		for_each_cell(interface)
			if (matches(excused, cell->name))
				cell->first = cell->last;
	excused = pattern;
}

void watch_forget(void)
{
	for (int interface = 0; interface < INTERFACES; interface++) {
		for_each_cell(interface) {
			memset(cell->counts, 0, sizeof(cell->counts));
			cell->windows = 0;
		}
	}
}

struct question {
	const char *word;
	unsigned int least, most;
	double share;
};

static void describe(const struct watched *cell)
{
	printf("# %s %s is [%s ] at %.6f, after",
	       interface_names[cell->last.interface], cell->name,
	       cell->last.words, (double)cell->last.end / SEC);
	for (unsigned int i = 0; i < NR_WORDS; i++)
		if (cell->counts[i])
			printf(" %u %s", cell->counts[i], words[i]);
	printf("\n");
}

static bool ask(const char *pattern, struct question question,
		bool (*holds)(const struct watched *cell,
			      const struct question *question))
{
	bool answer = true;

	for (int interface = 0; interface < INTERFACES; interface++) {
		unsigned int matched = 0, failed = 0;

		for_each_cell(interface) {
			if (!matches(pattern, cell->name))
				continue;
			matched++;
			if (!holds(cell, &question) && failed++ < 3)
				describe(cell);
		}
		if (!matched)
			printf("# %s has no %s\n", interface_names[interface],
			       pattern);
		answer &= matched && !failed;
	}
	return answer;
}

static bool is_latest(const struct watched *cell, const struct question *question)
{
	const struct sight *last = &cell->last;

	return has_word(last, question->word) &&
	       watch_looked - last->end < 2 * (last->end - last->start) +
					  100 * MSEC;
}

static bool is_always(const struct watched *cell, const struct question *question)
{
	return is_latest(cell, question) && cell->windows &&
	       cell->counts[0] == cell->windows;
}

static bool is_as_often(const struct watched *cell,
			const struct question *question)
{
	for (unsigned int i = 0; i < NR_WORDS; i++)
		if (!strcmp(words[i], question->word))
			return cell->counts[i] >= question->least &&
			       cell->counts[i] <= question->most;
	return false;
}

static bool is_exact(const struct watched *cell, const struct question *question)
{
	double grown = cell->last.total - cell->first.total, expected;

	expected = truth(cell->instance, cell->last.metric->name,
			 cell->first.end, cell->last.end);
	if (expected > 0 && fabs(grown - expected) <= expected * question->share)
		return true;
	printf("# %s grew by %.9g against %.9g\n", cell->name, grown, expected);
	return false;
}

bool shows(const char *pattern, const char *word)
{
	return ask(pattern, (struct question){ word }, is_latest);
}

bool stayed_ok(const char *pattern)
{
	return ask(pattern, (struct question){ "ok" }, is_always);
}

bool showed(const char *pattern, const char *word, unsigned int least,
	    unsigned int most)
{
	return ask(pattern, (struct question){ word, least, most }, is_as_often);
}

bool totals_within(const char *pattern, double share)
{
	return ask(pattern, (struct question){ .share = share }, is_exact);
}

bool lacks(const char *pattern)
{
	for (int interface = 0; interface < INTERFACES; interface++) {
		for_each_cell(interface) {
			if (matches(pattern, cell->name)) {
				describe(cell);
				return false;
			}
		}
	}
	return true;
}
