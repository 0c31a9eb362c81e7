// SPDX-License-Identifier: GPL-2.0
/*
 * "pcmdump list -e" for another machine: events ROOT [EVENTS]
 *
 * ROOT has its PMUs, $PERF_CPUID is its CPU, and $PCM_EVENT_LISTS has the names.
 * Without EVENTS, each line of the input gets a line: the events, or "! " and why not.
 */
#include <string.h>

#include "pcmdump.h"

static struct event_list list;
static struct pmus pmus;

static void answer_lines(void)
{
	char line[EVENT_TEXT_MAX];
	struct pcm_error error;

	while (fgets(line, sizeof(line), stdin)) {
		list.count = 0;
		if (parse_events(line, &pmus, &list, &error))
			printf("! %s\n", error.text);
		else
			print_events(&list, stdout);
	}
}

int main(int argc, char **argv)
{
	struct pcm_error error;

	if (argc < 2 || argc > 3)
		return EXIT_FAILURE;
	pmus_scan(&pmus, argv[1]);
	lists_open(&pmus.lists, getenv("PCM_EVENT_LISTS") ?: "", getenv("PERF_CPUID") ?: "");
	if (argc == 2)
		answer_lines();
	else if (parse_events(argv[2], &pmus, &list, &error))
		errx(EXIT_USAGE, "%s", error.text);
	else
		print_events(&list, stdout);
	return EXIT_SUCCESS;
}
