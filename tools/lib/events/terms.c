// SPDX-License-Identifier: GPL-2.0
/* Turns what stands between an event's slashes into its config on one PMU. */
#include <string.h>

#include "events/parser.h"
#include "stream.h"

/* User, kernel, interrupt and enable: perf sets these in a core's register. */
#define PERF_OWNED_BITS	(BIT_ULL(16) | BIT_ULL(17) | BIT_ULL(20) | BIT_ULL(22))

/* Intel's top-down shares are event 0 with a unit mask from 0x80 to 0x8f. */
#define SHARE_MASK	0xf0ff
#define SHARE_CONFIG	0x8000

/* They steer sampling or perf's own output, and change no count. */
#define IDLE_TERMS							\
	"@(period|freq|time|call-graph|stack-size|max-stack|nr|branch_type|"	\
	"?(no-)@(inherit|overwrite)|aux-@(output|action|sample-size)|percore|metric-id)"

bool is_raw_config(const char *term)
{
	return matches("r?(0x)+([0-9a-f])", term);
}

/* As strsep(), but a comma between quotes belongs to the term. */
char *next_term(char **terms)
{
	char *term = *terms, *end = term, *quote;

	if (!term)
		return NULL;
	while (*(end += strcspn(end, ",'\"")) && *end != ',') {
		quote = strchr(end + 1, *end);
		end = (quote ?: end) + 1;
	}
	*terms = *end ? end + 1 : NULL;
	*end = '\0';
	return term;
}

static int set_name(struct parser *parser, char *text)
{
	struct pcm_label_record *label = &parser->label;

	text = trim(text);
	if (matches("@('*'|\"*\")", text)) {
		text++;
		text[strlen(text) - 1] = '\0';
	}
	snprintf(label->label, sizeof(label->label), "%s", trim(text));
	text = tidy(text);
	if (pcm_event_name_valid(text))
		snprintf(label->name, sizeof(label->name), "%s", text);
	else
		make_event_name(text, label->name);
	return *label->name ? 0 :
	       pcm_fail(parser->error, "a name needs a letter or a digit");
}

static int set_term(struct parser *parser, const struct pmu *pmu,
		    struct pcm_event *event, char *value)
{
	char *field = tidy(strsep(&value, "=")), format[PMU_TEXT_MAX];
	u64 number = 1;

	if ((!*field && !value) || matches(IDLE_TERMS, field))
		return 0;
	if (value && !strcmp(field, "name"))
		return set_name(parser, value);
	if (!value && is_raw_config(field)) {
		snprintf(format, sizeof(format), "0x%s",
			 field + (matches("r0x*", field) ? 3 : 1));
		return parse_number(format, &event->config[0], parser->error);
	}

	if (pmu->core && !strcmp(field, "hw_cache")) {
		event->flags |= PCM_EVENT_HW_CACHE;
		snprintf(format, sizeof(format), "config:0-23");
	} else if (matches("config?([12])", field)) {
		snprintf(format, sizeof(format), "%s:0-63", field);
	} else if (!pmu_read(parser->pmus, pmu, "format", field, "", format)) {
		return pcm_fail(parser->error,
				"%s has no field or event '%s'; see %s/%s/format",
				pmu->family, field, parser->pmus->root, pmu->name);
	}
	if (value && parse_number(value, &number, parser->error))
		return pcm_fail(parser->error, "%s: %s", field, parser->error->text);
	return pmu_set_field(field, format, number, event->config, parser->error);
}

/* What a name stands for on one PMU */
struct definition {
	char terms[PMU_TEXT_MAX];
	char scale[PMU_TEXT_MAX];
	char unit[PMU_TEXT_MAX];
	bool for_sampling;
};

static bool define(const struct pmus *pmus, const struct pmu *pmu, const char *name,
		   struct definition *found)
{
	const char *alias = generic_alias(name), *line;
	struct listed_event event;
	u64 config;

	*found = (struct definition){};
	for_each_listed(&event, line, &pmus->lists, name) {
		if (!pmu_is_called(pmu, event.pmu))
			continue;
		snprintf(found->terms, sizeof(found->terms), "%s", event.terms);
		snprintf(found->scale, sizeof(found->scale), "%s", event.scale);
		snprintf(found->unit, sizeof(found->unit), "%s", event.unit);
		found->for_sampling = *event.use;
		return true;
	}
	if (pmu_read(pmus, pmu, "events", alias, "", found->terms)) {
		pmu_read(pmus, pmu, "events", alias, ".scale", found->scale);
		pmu_read(pmus, pmu, "events", alias, ".unit", found->unit);
		return true;
	}
	if (!pmu->core || !generic_cache_config(name, &config))
		return false;
	snprintf(found->terms, sizeof(found->terms), "hw_cache=%llu", config);
	return true;
}

bool pmu_defines(const struct pmus *pmus, const struct pmu *pmu, const char *name)
{
	struct definition unused;

	return define(pmus, pmu, name, &unused);
}

static int apply(struct parser *parser, const struct pmu *pmu,
		 struct pcm_event *event, struct definition *definition)
{
	struct pcm_label_record *label = &parser->label;
	char *terms = definition->terms;

	snprintf(label->scale, sizeof(label->scale), "%.*s",
		 (int)sizeof(label->scale) - 1, trim(definition->scale));
	snprintf(label->unit, sizeof(label->unit), "%.*s",
		 (int)sizeof(label->unit) - 1, trim(definition->unit));
	parser->for_sampling |= definition->for_sampling;
	while (terms)
		if (set_term(parser, pmu, event, next_term(&terms)))
			return -1;
	return 0;
}

static int set_terms(struct parser *parser, const struct pmu *pmu,
		     struct pcm_event *event, const char *text)
{
	char copy[2 * EVENT_TEXT_MAX], *terms = copy, *term;
	struct definition definition;

	snprintf(copy, sizeof(copy), "%s", text);
	while ((term = next_term(&terms))) {
		bool is_name = !strchr(term, '=') &&
			       define(parser->pmus, pmu, tidy(term), &definition);

		if (is_name ? apply(parser, pmu, event, &definition) :
			      set_term(parser, pmu, event, term))
			return -1;
	}
	return 0;
}

static int check_core_event(struct parser *parser, const struct pmu *pmu,
			    struct pcm_event *event)
{
	char unused[PMU_TEXT_MAX];

	if (event->flags & PCM_EVENT_HW_CACHE)
		return 0;
	event->config[0] &= ~PERF_OWNED_BITS;
	if ((event->config[0] & SHARE_MASK) == SHARE_CONFIG &&
	    pmu_read(parser->pmus, pmu, "events", "slots", "", unused))
		return pcm_fail(parser->error,
				"on %s it needs a group leader, which pcm cannot have; type -g topdown",
				pmu->name);
	return 0;
}

/* @one_box: the event is for @pmu alone, not for all of its family. */
int add_on_pmu(struct parser *parser, const struct pmu *pmu, bool one_box,
	       const char *terms)
{
	struct pcm_event event = { .flags = parser->flags };

	memcpy(event.pmu, one_box ? pmu->name : pmu->family, PMU_NAME_MAX);
	if (set_terms(parser, pmu, &event, terms))
		return -1;
	if (pmu->core && check_core_event(parser, pmu, &event))
		return -1;
	if (!pmu->core && event.flags)
		return pcm_fail(parser->error,
				"%s cannot tell user from kernel, or host from guest",
				pmu->family);
	if (parser->count == PCM_MAX_EVENTS)
		return pcm_fail(parser->error, "over the limit of %u events",
				PCM_MAX_EVENTS);
	parser->events[parser->count++] = event;
	return 0;
}
