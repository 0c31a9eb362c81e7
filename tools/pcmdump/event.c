// SPDX-License-Identifier: GPL-2.0
/* Turns PMU/TERM,.../MODES, rHEX:MODES and NAME:MODES into struct pcm_event. */
#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "event.h"
#include "parse.h"
#include "stream.h"

/* User, kernel, interrupt and enable: perf sets these in a core's register. */
#define PERF_OWNED_BITS	(BIT_ULL(16) | BIT_ULL(17) | BIT_ULL(20) | BIT_ULL(22))

#define BOTH_EXCLUDED	(PCM_EVENT_EXCLUDE_USER | PCM_EVENT_EXCLUDE_KERNEL)

/* One event as typed, on its way to one or more PMUs */
struct parser {
	const struct pmus *pmus;
	struct event_list *list;
	struct pcm_error *error;
	struct pcm_event base;	/* the default name, and the modes */
};

static bool matches(const char *pattern, const char *text)
{
	return !fnmatch(pattern, text, FNM_EXTMATCH);
}

/* The words of @text; if they are too long, a hash keeps the name distinct. */
static void make_name(const char *text, char *name)
{
	char words[EVENT_TEXT_MAX];
	size_t length = 0;
	u32 hash = 0;

	for (; *text; text++) {
		if (!isalnum((unsigned char)*text))
			continue;
		if (length && !isalnum((unsigned char)text[-1]))
			words[length++] = '_';
		words[length++] = *text;
		hash = hash * 31 + *text;
	}
	words[length] = '\0';
	if (length <= PCM_MAX_EVENT_NAME)
		memcpy(name, words, length + 1);
	else
		sprintf(name, "%.*s_%04x", PCM_MAX_EVENT_NAME - 5, words,
			hash % 65521);
}

static int set_name(struct pcm_event *event, char *name,
		    struct pcm_error *error)
{
	name = tidy(name);
	if (matches("'*'", name)) {
		name++;
		name[strlen(name) - 1] = '\0';
	}
	if (!pcm_event_name_valid(name))
		return pcm_fail(error,
				"a name is 1 to %u letters, digits or underscores",
				PCM_MAX_EVENT_NAME);
	memset(event->name, 0, sizeof(event->name));
	memcpy(event->name, name, strlen(name));
	return 0;
}

static int set_modes(struct parser *parser, char *modes)
{
	modes = tidy(modes + (*modes == ':'));
	if (!matches("*([uk])", modes))
		return pcm_fail(parser->error,
				"the modifiers are u and k, not '%s'", modes);
	if (*modes)
		parser->base.flags = BOTH_EXCLUDED;
	if (strchr(modes, 'u'))
		parser->base.flags &= ~PCM_EVENT_EXCLUDE_USER;
	if (strchr(modes, 'k'))
		parser->base.flags &= ~PCM_EVENT_EXCLUDE_KERNEL;
	return 0;
}

static bool is_raw(const char *term)
{
	return matches("r?(0x)+([0-9a-f])", term);
}

static int set_term(struct parser *parser, const struct pmu *pmu,
		    struct pcm_event *event, char *value)
{
	char *field = tidy(strsep(&value, "=")), format[PMU_TEXT_MAX];
	u64 number = 1;

	if (!*field && !value)
		return 0;
	if (value && !strcmp(field, "name"))
		return set_name(event, value, parser->error);
	if (!value && is_raw(field)) {
		snprintf(format, sizeof(format), "0x%s",
			 field + (matches("r0x*", field) ? 3 : 1));
		return parse_number(format, &event->config[0], parser->error);
	}

	if (matches("config?([12])", field))
		snprintf(format, sizeof(format), "%s:0-63", field);
	else if (!pmu_read(parser->pmus, pmu, "format", field, format))
		return pcm_fail(parser->error,
				"%s has no field or event '%s'; see %s/%s/format",
				pmu->family, field, parser->pmus->root,
				pmu->name);
	if (value && parse_number(value, &number, parser->error))
		return pcm_fail(parser->error, "%s: %s", field,
				parser->error->text);
	return pmu_set_field(field, format, number, event->config,
			     parser->error);
}

static bool read_alias(const struct parser *parser, const struct pmu *pmu,
		       const char *name, char terms[PMU_TEXT_MAX])
{
	/* perf's short forms */
	if (!strcmp(name, "cycles"))
		name = "cpu-cycles";
	else if (!strcmp(name, "branches"))
		name = "branch-instructions";
	return pmu_read(parser->pmus, pmu, "events", name, terms);
}

static int set_terms(struct parser *parser, const struct pmu *pmu,
		     struct pcm_event *event, const char *text)
{
	char copy[EVENT_TEXT_MAX], alias[PMU_TEXT_MAX], *terms = copy, *term;

	snprintf(copy, sizeof(copy), "%s", text);
	while ((term = strsep(&terms, ","))) {
		if (read_alias(parser, pmu, tidy(term), alias))
			term = alias;
		while (term)
			if (set_term(parser, pmu, event, strsep(&term, ",")))
				return -1;
	}
	return 0;
}

/* @one_box: the event is for @pmu alone, not for all of its family. */
static int add_event(struct parser *parser, const struct pmu *pmu, bool one_box,
		     const char *terms)
{
	struct event_list *list = parser->list;
	struct pcm_event event = parser->base, *old;

	memcpy(event.pmu, one_box ? pmu->name : pmu->family, PMU_NAME_MAX);
	if (set_terms(parser, pmu, &event, terms))
		return -1;
	if (pmu->core)
		event.config[0] &= ~PERF_OWNED_BITS;
	else if (event.flags)
		return pcm_fail(parser->error,
				"%s cannot tell user from kernel", pmu->family);

	for (old = list->events; old < list->events + list->count; old++)
		if (!strcmp(old->name, event.name) &&
		    !strcmp(old->pmu, event.pmu))
			return pcm_fail(parser->error,
					"%s already has an event named %s",
					event.pmu, event.name);
	if (list->count == PCM_MAX_EVENTS)
		return pcm_fail(parser->error, "over the limit of %u events",
				PCM_MAX_EVENTS);
	list->events[list->count++] = event;
	return 0;
}

/* As in perf, "uncore_" may be left out. */
static bool is_called(const char *name, const char *typed)
{
	return !strcmp(name, typed) ||
	       (matches("uncore_*", name) &&
		!strcmp(name + strlen("uncore_"), typed));
}

/* On a hybrid part, "cpu" stands for each type of core. */
static int add_to_pmu(struct parser *parser, const char *name, const char *terms)
{
	struct suggestions near = { .typed = name };
	unsigned int before = parser->list->count;
	const struct pmu *pmu;

	for_each_pmu(pmu, parser->pmus) {
		bool one_box = is_called(pmu->name, name);

		if (pmu->first)
			suggest(&near, pmu->family);
		if ((one_box || (pmu->first && is_called(pmu->family, name)) ||
		     (pmu->core && !strcmp(name, "cpu"))) &&
		    add_event(parser, pmu, one_box, terms))
			return -1;
	}
	if (parser->list->count > before)
		return 0;
	if (!strcmp(name, "cpu"))
		return pcm_fail(parser->error,
				"this machine has no core PMU; see 'pcmdump check'");
	return fail_unknown(&near, "core or uncore PMU", "see " PMU_ROOT,
			    parser->error);
}

static int add_vendor_event(struct parser *parser, const char *name)
{
	struct vendor_event event;
	char terms[PMU_TEXT_MAX];
	const struct pmu *pmu;

	if (vendor_encode(name, &event, parser->error))
		return -1;
	parser->base.flags = parser->base.flags ?: event.flags;
	snprintf(terms, sizeof(terms), "config=%llu,config1=%llu",
		 event.config[0], event.config[1]);
	if (event.architectural)
		return add_to_pmu(parser, "cpu", terms);
	/* Without a prefix, libpfm4 picks the first box; the user means all. */
	for_each_pmu(pmu, parser->pmus)
		if (pmu->type == event.pmu_type)
			return add_event(parser, pmu, strstr(name, "::"), terms);
	return pcm_fail(parser->error,
			"the kernel has no PMU for it; see 'pcmdump check'");
}

static int add_named_event(struct parser *parser, const char *name)
{
	const struct pmu *pmu, *owner = NULL;
	char terms[PMU_TEXT_MAX];

	for_each_pmu(pmu, parser->pmus) {
		if (!pmu->first || !read_alias(parser, pmu, name, terms))
			continue;
		/* Counts of unlike boxes must not add up by accident. */
		if (owner && !(owner->core && pmu->core))
			return pcm_fail(parser->error,
					"both %s and %s have it; write PMU/%s/",
					owner->family, pmu->family, name);
		if (add_event(parser, pmu, false, name))
			return -1;
		owner = pmu;
	}
	return owner ? 0 : add_vendor_event(parser, name);
}

static int parse_event(struct parser *parser, char *text)
{
	char *modes, *pmu, *terms;

	make_name(text, parser->base.name);
	if (strchr(text, '/')) {
		pmu = tidy(strsep(&text, "/"));
		terms = strsep(&text, "/");
		if (!text)
			return pcm_fail(parser->error, "the closing / is missing");
		if (!terms[strspn(terms, ", \t")])
			return pcm_fail(parser->error, "nothing between the slashes");
		return set_modes(parser, text) ?: add_to_pmu(parser, pmu, terms);
	}

	modes = strrchr(text, ':');
	if (modes && (matches(":*([uk ])", modes) ||
		      matches("r?(0x)+([0-9a-f]):*", text))) {
		*modes++ = '\0';
		if (set_modes(parser, modes))
			return -1;
	}
	text = tidy(text);
	return is_raw(text) ? add_to_pmu(parser, "cpu", text) :
			      add_named_event(parser, text);
}

/* A comma between a pair of slashes belongs to the event. */
static size_t event_length(const char *text)
{
	bool inside = false;
	size_t i;

	for (i = 0; text[i] && (inside || !strchr(",\n", text[i])); i++)
		inside ^= text[i] == '/';
	return i;
}

/* Adds the events of a comma-separated list to @list. */
int parse_events(const char *text, const struct pmus *pmus,
		 struct event_list *list, struct pcm_error *error)
{
	unsigned int before = list->count;
	char copy[EVENT_TEXT_MAX];
	size_t length;

	for (; *(text += strspn(text, ", \t\r\n")); text += length) {
		struct parser parser = {
			.pmus = pmus, .list = list, .error = error
		};

		length = event_length(text);
		if (length >= sizeof(copy))
			return pcm_fail(error, "an event of over %zu characters",
					sizeof(copy) - 1);
		*(char *)mempcpy(copy, text, length) = '\0';
		if (parse_event(&parser, tidy(copy)))
			return pcm_fail(error, "%.*s: %s",
					length < 100 ? (int)length : 100, text,
					error->text);
	}
	return list->count > before ? 0 : pcm_fail(error, "the list is empty");
}

/* In the form of the module's "events" setting */
void print_events(const struct event_list *list, FILE *file)
{
	unsigned int i, word;

	for (i = 0; i < list->count; i++) {
		const struct pcm_event *event = &list->events[i];

		fprintf(file, "%s%s/config=0x%llx", i ? "," : "", event->pmu,
			event->config[0]);
		for (word = 1; word < ARRAY_SIZE(event->config); word++)
			if (event->config[word])
				fprintf(file, ",config%u=0x%llx", word,
					event->config[word]);
		fprintf(file, ",name=%s/%s%s", event->name,
			event->flags & PCM_EVENT_EXCLUDE_KERNEL ? "u" : "",
			event->flags & PCM_EVENT_EXCLUDE_USER ? "k" : "");
	}
	fputc('\n', file);
}
