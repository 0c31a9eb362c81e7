// SPDX-License-Identifier: GPL-2.0
/* pcmdump list: the names that --show, -g and -e take. */
#include <search.h>
#include <string.h>

#include "names.h"
#include "output.h"
#include "summary.h"

#define NAME_WIDTH	44

static void list_metrics(void)
{
	const struct pcm_metric *metric;

	pcm_for_each_tool_metric(metric)
		printf("%-32s %-12s %-15s %s\n", metric->name, metric->unit,
		       pcm_group_names[metric->group], metric->help);
}

static void list_groups(void)
{
	unsigned int i;

	for (i = 0; i < PCM_NR_GROUPS; i++)
		puts(pcm_group_names[i]);
}

struct listing {
	char **patterns;
	unsigned int nr_patterns;
	void *seen;
	unsigned int count;
};

static int compare_exactly(const void *a, const void *b)
{
	return strcmp(a, b);
}

static int compare_caseless(const void *a, const void *b)
{
	return strcasecmp(a, b);
}

static bool is_found(const char *pattern, const char *text)
{
	return is_glob(pattern) ? !fnmatch(pattern, text, FNM_CASEFOLD) :
				  !!strcasestr(text, pattern);
}

/*
 * Prints @name once, and only if -e would take it. Scripts search the bare list,
 * so that has a name both in perf's letter case and in libpfm4's.
 */
static void list_event(const char *name, const char *description, void *data)
{
	struct listing *listing = data;
	comparison_fn_t compare = listing->nr_patterns ? compare_caseless : compare_exactly;
	static struct event_list events;
	struct pcm_error error;

	for (unsigned int i = 0; i < listing->nr_patterns; i++)
		if (!is_found(listing->patterns[i], name) &&
		    !is_found(listing->patterns[i], description))
			return;
	if (tfind(name, &listing->seen, compare))
		return;
	must(tsearch(must(strdup(name)), &listing->seen, compare));
	events.count = 0;
	if (parse_events(name, local_pmus(), &events, &error))
		return;
	listing->count++;
	if (listing->nr_patterns && *description)
		printf("%-*s %s\n", NAME_WIDTH, name, description);
	else
		puts(name);
}

/* Returns false if there are patterns, and no event has them all. */
static bool list_events(char **patterns, unsigned int nr_patterns)
{
	struct listing listing = { .patterns = patterns, .nr_patterns = nr_patterns };

	for (unsigned int i = 0; i < nr_patterns; i++)
		patterns[i] = trim(patterns[i]);
	if (!local_pmus()->count)
		warnx("this machine has no PMU, so no events; see 'pcmdump check'");
	visit_event_names(local_pmus(), list_event, &listing);
	tdestroy(listing.seen, free);
	return listing.count || !nr_patterns;
}

static void list_named(char **words, unsigned int count)
{
	static const char *const names[] = { "metrics", "groups", "events" };
	struct pcm_error error;
	int choice = parse_choice(*words, "list", names, ARRAY_SIZE(names), &error);

	if (choice < 0)
		errx(EXIT_USAGE, "%s", error.text);
	if (choice != 2 && count > 1)
		errx(EXIT_USAGE, "list: unexpected argument '%s'", words[1]);
	if (choice == 0)
		list_metrics();
	else if (choice == 1)
		list_groups();
	else if (!list_events(words + 1, count - 1))
		errx(EXIT_FAILURE, "no event of this machine has that in its name or description");
}

int cmd_list(struct options *options)
{
	if (options->events.count) {
		if (options->nr_words)
			errx(EXIT_USAGE, "list takes either -e or a kind of name");
		print_events(&options->events, stdout);
	} else if (options->nr_words) {
		list_named(options->words, options->nr_words);
	} else {
		puts("# Metrics, for --show: name, unit, group, meaning");
		list_metrics();
		puts("\n# Groups and L3 profiles, for -g");
		list_groups();
		puts("\n# Events of this machine, for -e");
		list_events(NULL, 0);
	}
	return output_close(stdout, NULL);
}
