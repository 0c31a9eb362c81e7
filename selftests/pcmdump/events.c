// SPDX-License-Identifier: GPL-2.0
/* "pcmdump list -e EVENTS" for the PMUs of any directory: events ROOT EVENTS */
#include "pcmdump.h"

int main(int argc, char **argv)
{
	static struct event_list list;
	static struct pmus pmus;
	struct pcm_error error;

	if (argc != 3)
		return EXIT_FAILURE;
	pmus_scan(&pmus, argv[1]);
	if (parse_events(argv[2], &pmus, &list, &error))
		errx(EXIT_USAGE, "%s", error.text);
	print_events(&list, stdout);
	return EXIT_SUCCESS;
}
