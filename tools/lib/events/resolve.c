// SPDX-License-Identifier: GPL-2.0
/* Finds the PMUs that an event is meant for. */
#include <string.h>

#include "events/parser.h"

static bool is_listed(const struct pmus *pmus, const char *name)
{
	struct listed_event event;
	const char *line;

	for_each_listed(&event, line, &pmus->lists, name)
		return true;
	return false;
}

/* Whether it is known without libpfm4 */
bool is_perf_name(const struct pmus *pmus, const char *name)
{
	struct pcm_error unused;
	const struct pmu *pmu;

	for_each_pmu(pmu, pmus)
		if (pmu->first && pmu_defines(pmus, pmu, name))
			return true;
	return is_listed(pmus, name) || refuse_foreign_event(NULL, name, &unused);
}

static int fail_without_core(struct parser *parser)
{
	return pcm_fail(parser->error,
			"this machine has no core PMU; see 'pcmdump check'");
}

/* As in perf, "uncore_" may be left out, and "_*" means every box. */
static bool is_typed_as(const char *name, const char *typed)
{
	size_t length = strlen(typed) - (matches("*_\\*", typed) ? 2 : 0);

	if (matches("uncore_*", name) && !matches("uncore*", typed))
		name += strlen("uncore_");
	return strlen(name) == length && !strncmp(name, typed, length);
}

/* On a hybrid part, "cpu" stands for each type of core. */
static int add_on_pmus(struct parser *parser, const char *name, const char *terms)
{
	const struct pmu *pmu;

	for_each_pmu(pmu, parser->pmus) {
		bool one_box = is_typed_as(pmu->name, name);

		if ((one_box || (pmu->first && is_typed_as(pmu->family, name)) ||
		     (pmu->core && !strcmp(name, "cpu"))) &&
		    add_on_pmu(parser, pmu, one_box, terms))
			return -1;
	}
	return parser->count || strcmp(name, "cpu") != 0 ? 0 :
	       fail_without_core(parser);
}

/* For NAME/TERMS/, where NAME is a PMU's or, as perf allows, an event's */
int add_by_pmu(struct parser *parser, const char *name, const char *terms)
{
	struct suggestions near = { .typed = name };
	char copy[EVENT_TEXT_MAX], *rest = copy;
	const struct pmu *pmu;

	if (add_on_pmus(parser, name, terms))
		return -1;
	if (parser->count)
		return 0;
	if (is_raw_config(name) || is_perf_name(parser->pmus, name))
		return add_by_name(parser, name, terms);

	snprintf(copy, sizeof(copy), "%s", terms);
	if (refuse_foreign_event(name, tidy(next_term(&rest)), parser->error))
		return -1;
	for_each_pmu(pmu, parser->pmus)
		if (pmu->first)
			suggest(&near, pmu->family);
	return fail_unknown(&near, "core or uncore PMU", "see " PMU_ROOT,
			    parser->error);
}

static int add_listed(struct parser *parser, const char *name, const char *terms)
{
	struct listed_event event;
	char absent[PMU_NAME_MAX];
	const char *line;

	for_each_listed(&event, line, &parser->pmus->lists, name) {
		snprintf(absent, sizeof(absent), "%s", event.pmu);
		if (add_on_pmus(parser, event.pmu, terms))
			return -1;
	}
	return parser->count ? 0 :
	       pcm_fail(parser->error,
			"the kernel has no PMU %s here; see 'pcmdump check'", absent);
}

static int fail_unlisted(struct parser *parser)
{
	const struct event_lists *lists = &parser->pmus->lists;

	if (lists->first)
		return -1;
	return pcm_fail(parser->error, "%s; %s", parser->error->text,
			lists->installed ?
			"pcmdump's event lists lack this CPU; build it from a newer kernel" :
			"pcmdump was built without a kernel's source, so it has no event lists");
}

static int add_from_libpfm(struct parser *parser, const char *name)
{
	struct libpfm_event event;
	char terms[PMU_TEXT_MAX];
	const struct pmu *pmu;

	if (libpfm_encode(name, &event, parser->error))
		return fail_unlisted(parser);
	if (!(parser->flags & (PCM_EVENT_EXCLUDE_USER | PCM_EVENT_EXCLUDE_KERNEL)))
		parser->flags |= event.flags;
	snprintf(terms, sizeof(terms), "config=%llu,config1=%llu",
		 event.config[0], event.config[1]);
	if (event.architectural)
		return add_on_pmus(parser, "cpu", terms);
	/* Without a prefix, libpfm4 picks the first box; the user means all. */
	for_each_pmu(pmu, parser->pmus)
		if (pmu->type == event.pmu_type)
			return add_on_pmu(parser, pmu, strstr(name, "::"), terms);
	return pcm_fail(parser->error,
			"the kernel has no PMU for it; see 'pcmdump check'");
}

/* @more: terms that amend the event's own */
int add_by_name(struct parser *parser, const char *name, const char *more)
{
	const struct pmu *pmu, *owner = NULL;
	char terms[2 * EVENT_TEXT_MAX];
	u64 config;

	snprintf(terms, sizeof(terms), "%s,%s", name, more);
	if (is_raw_config(name))
		return add_on_pmus(parser, "cpu", terms);
	if (is_listed(parser->pmus, name))
		return add_listed(parser, name, terms);

	for_each_pmu(pmu, parser->pmus) {
		if (!pmu->first || !pmu_defines(parser->pmus, pmu, name))
			continue;
		/* Counts of unlike boxes must not add up by accident. */
		if (owner && !(owner->core && pmu->core))
			return pcm_fail(parser->error,
					"both %s and %s have it; write PMU/%s/",
					owner->family, pmu->family, name);
		if (add_on_pmu(parser, pmu, false, terms))
			return -1;
		owner = pmu;
	}
	if (owner)
		return 0;
	if (generic_cache_config(name, &config))
		return fail_without_core(parser);
	return refuse_foreign_event(NULL, name, parser->error) ?:
	       add_from_libpfm(parser, name);
}
