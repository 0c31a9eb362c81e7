// SPDX-License-Identifier: GPL-2.0
/* Goes through every source of event names. */
#include <glob.h>
#include <limits.h>
#include <string.h>

#include "events/parser.h"

static void list_aliases(const struct pmus *pmus, const struct pmu *pmu,
			 event_visitor *visit, void *data)
{
	char text[PATH_MAX];
	glob_t files = {};

	snprintf(text, sizeof(text), "%s/%s/events/*", pmus->root, pmu->name);
	glob(text, 0, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		const char *alias = basename(files.gl_pathv[i]);

		snprintf(text, sizeof(text), "%s/%s/", pmu->family, alias);
		visit(pmu->core ? alias : text, "", data);
	}
	globfree(&files);
}

/* Some names repeat, and some are not valid on this machine. */
void visit_event_names(const struct pmus *pmus, event_visitor *visit, void *data)
{
	const char *line = pmus->lists.first;
	struct listed_event event;
	const struct pmu *pmu;

	for_each_pmu(pmu, pmus) {
		if (pmu->first)
			list_aliases(pmus, pmu, visit, data);
		if (pmu->core)
			generic_list_caches(pmu, visit, data);
	}
	while (lists_next(&pmus->lists, &line, &event))
		visit(event.name, event.description, data);
	libpfm_list_names(visit, data);
}
