// SPDX-License-Identifier: GPL-2.0
/* pcmdump list: the names that --show, -g and -e take. */
#include <glob.h>
#include <limits.h>
#include <search.h>
#include <string.h>

#include "output.h"
#include "pcmdump.h"
#include "summary.h"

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
	struct pmus pmus;
	void *seen;
};

static int compare_names(const void *a, const void *b)
{
	return strcmp(a, b);
}

/* Prints @name once, and only if -e would take it. */
static void list_event(const char *name, void *data)
{
	struct listing *listing = data;
	static struct event_list events;
	struct pcm_error error;

	if (tfind(name, &listing->seen, compare_names))
		return;
	must(tsearch(must(strdup(name)), &listing->seen, compare_names));
	events.count = 0;
	if (!parse_events(name, &listing->pmus, &events, &error))
		puts(name);
}

static void list_aliases(struct listing *listing, const struct pmu *pmu)
{
	char text[PATH_MAX];
	glob_t files = {};
	size_t i;

	snprintf(text, sizeof(text), "%s/%s/events/*", PMU_ROOT, pmu->name);
	glob(text, 0, NULL, &files);
	for (i = 0; i < files.gl_pathc; i++) {
		const char *alias = basename(files.gl_pathv[i]);

		snprintf(text, sizeof(text), "%s/%s/", pmu->family, alias);
		list_event(pmu->core ? alias : text, listing);
	}
	globfree(&files);
}

static void list_events(void)
{
	struct listing listing = {};
	const struct pmu *pmu;

	pmus_scan(&listing.pmus, PMU_ROOT);
	if (!listing.pmus.count)
		warnx("this machine has no PMU, so no events; see 'pcmdump check'");
	for_each_pmu(pmu, &listing.pmus)
		if (pmu->first)
			list_aliases(&listing, pmu);
	vendor_list_names(list_event, &listing);
	tdestroy(listing.seen, free);
	free(listing.pmus.list);
}

int cmd_list(struct options *options)
{
	static const char *const names[] = { "metrics", "groups", "events" };
	struct pcm_error error;

	if (options->events.count) {
		if (options->operand)
			errx(EXIT_USAGE, "list takes either -e or a kind of name");
		print_events(&options->events, stdout);
	} else if (options->operand) {
		switch (parse_choice(options->operand, "list", names,
				     ARRAY_SIZE(names), &error)) {
		case 0:
			list_metrics();
			break;
		case 1:
			list_groups();
			break;
		case 2:
			list_events();
			break;
		default:
			errx(EXIT_USAGE, "%s", error.text);
		}
	} else {
		puts("# Metrics, for --show: name, unit, group, meaning");
		list_metrics();
		puts("\n# Groups and L3 profiles, for -g");
		list_groups();
		puts("\n# Events of this machine, for -e");
		list_events();
	}
	return output_close(stdout, NULL);
}
