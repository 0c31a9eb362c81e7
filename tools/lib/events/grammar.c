// SPDX-License-Identifier: GPL-2.0
/* Takes a list of events apart: its groups, their members and their modifiers. */
#include <ctype.h>
#include <string.h>

#include "events/parser.h"

#define BOTH_EXCLUDED	(PCM_EVENT_EXCLUDE_USER | PCM_EVENT_EXCLUDE_KERNEL)

/*
 * Only u, k, h, H and G change what is counted. "i" is left to libpfm4, for which
 * it inverts; every other letter but H means the same in either case.
 */
#define MODIFIERS	"uUkKhHgGpPsSdDwWeEbBrRI" SPACES

/* The words of @text; if they are too long, a hash keeps the name distinct. */
void make_event_name(const char *text, char name[PCM_MAX_EVENT_NAME + 1])
{
	char words[EVENT_TEXT_MAX];
	size_t length = 0;
	u32 hash = 0;

	for (; *text && length < sizeof(words) - 2; text++) {
		char letter = (char)tolower((unsigned char)*text);

		if (!isalnum((unsigned char)letter))
			continue;
		if (length && !isalnum((unsigned char)text[-1]))
			words[length++] = '_';
		words[length++] = letter;
		hash = hash * 31 + letter;
	}
	words[length] = '\0';
	if (length <= PCM_MAX_EVENT_NAME)
		memcpy(name, words, length + 1);
	else
		sprintf(name, "%.*s_%04x", PCM_MAX_EVENT_NAME - 5, words,
			hash % 65521);
}

static bool are_modifiers(const char *text)
{
	return !text[strspn(text, MODIFIERS ":")];
}

static int set_modifiers(struct parser *parser, char *text)
{
	bool host = strchr(text, 'H'), guest = strpbrk(text, "gG");

	if (!are_modifiers(text))
		return pcm_fail(parser->error,
				"'%s' are not perf's modifiers, such as u and k",
				trim(text + (*text == ':')));
	if (strpbrk(text, "uUkKh"))
		parser->flags = BOTH_EXCLUDED;
	if (strpbrk(text, "uU"))
		parser->flags &= ~PCM_EVENT_EXCLUDE_USER;
	if (strpbrk(text, "kK"))
		parser->flags &= ~PCM_EVENT_EXCLUDE_KERNEL;
	if (parser->flags == BOTH_EXCLUDED)
		return pcm_fail(parser->error,
				"h alone counts nothing on x86; for the host without its guests, type H");
	if (guest && !host)
		return pcm_fail(parser->error,
				"pcm cannot count guests alone; type -m 'guest={EVENT}-{EVENT:H}'");
	if (host && !guest)
		parser->flags |= PCM_EVENT_EXCLUDE_GUEST;
	return 0;
}

/* The first of @stops that is not between quotes, slashes or braces; or the end */
static size_t span_to(const char *text, const char *stops)
{
	bool in_terms = false, in_group = false;
	const char *at, *quote;

	for (at = text; *at && (in_terms || in_group || !strchr(stops, *at)); at++) {
		quote = strchr("'\"", *at) ? strchr(at + 1, *at) : NULL;
		at = quote ?: at;
		in_terms ^= *at == '/';
		if (!in_terms && strchr("{}", *at))
			in_group = *at == '{';
	}
	return at - text;
}

/* @text starts after the opening slash. A quoted name may hold more of them. */
static char *closing_slash(char *text)
{
	char *quote;

	while (*(text += strcspn(text, "/'\"")) && *text != '/') {
		quote = strchr(text + 1, *text);
		text = (quote ?: text) + 1;
	}
	return *text ? text : NULL;
}

static int parse_with_terms(struct parser *parser, char *text)
{
	char *name = tidy(strsep(&text, "/")), *end = closing_slash(text);

	if (!end)
		return pcm_fail(parser->error, "the closing / is missing");
	*end = '\0';
	if (!text[strspn(text, "," SPACES)] && !is_perf_name(parser->pmus, name))
		return pcm_fail(parser->error, "nothing between the slashes");
	return set_modifiers(parser, end + 1) ?: add_by_pmu(parser, name, text);
}

/*
 * libpfm4 puts unit masks after colons too, and some look like modifiers: "s",
 * "rd", "up". So its names lose other letters than u and k only if they must.
 */
static char *find_modifiers(const struct pmus *pmus, char *text)
{
	char name[EVENT_TEXT_MAX], *first = strchr(text, ':'), *last;
	struct libpfm_event unused_event;
	struct pcm_error unused_error;

	if (!first)
		return NULL;
	*(char *)mempcpy(name, text, first - text) = '\0';
	if (is_raw_config(tidy(name)) ||
	    (are_modifiers(first) && is_perf_name(pmus, tidy(name))))
		return first;
	last = strrchr(text, ':');
	if (matches(":*([uUkK ])", last))
		return last;
	return are_modifiers(last) &&
	       libpfm_encode(text, &unused_event, &unused_error) ? last : NULL;
}

static int parse_named(struct parser *parser, char *text)
{
	char *modifiers = find_modifiers(parser->pmus, text);

	if (modifiers) {
		if (set_modifiers(parser, modifiers))
			return -1;
		*modifiers = '\0';
	}
	return add_by_name(parser, tidy(text), "");
}

static bool is_same_event(const struct pcm_event *a, const struct pcm_event *b)
{
	return !memcmp(a->config, b->config, sizeof(a->config)) && a->flags == b->flags;
}

/* The event of @list that has this name on this PMU, if any */
static const struct pcm_event *namesake(const struct event_list *list,
					const struct pcm_event *event)
{
	for (const struct pcm_event *old = list->events;
	     old < list->events + list->count; old++)
		if (!strcmp(old->name, event->name) && !strcmp(old->pmu, event->pmu))
			return old;
	return NULL;
}

/* Gives the events @name. Returns false if @list has others by it. */
static bool try_name(struct parser *parser, const struct event_list *list,
		     const char *name)
{
	const struct pcm_event *old;
	bool is_free = true;

	for (unsigned int i = 0; i < parser->count; i++) {
		strncpy(parser->events[i].name, name, PCM_MAX_EVENT_NAME);
		old = namesake(list, &parser->events[i]);
		is_free &= !old || is_same_event(old, &parser->events[i]);
	}
	return is_free;
}

/* perf lets names repeat. Columns cannot, so a second one is numbered. */
static void choose_name(struct parser *parser, const struct event_list *list)
{
	struct pcm_label_record *label = &parser->label;
	char stem[sizeof(label->name)], suffix[12];

	memcpy(stem, label->name, sizeof(stem));
	for (unsigned int number = 2; !try_name(parser, list, label->name); number++) {
		int length = sprintf(suffix, "_%u", number);

		snprintf(label->name, sizeof(label->name), "%.*s%.4s",
			 PCM_MAX_EVENT_NAME - length, stem, suffix);
	}
}

/* An event that is there already is not added again. Returns its index, or -1. */
static int add_to_list(struct parser *parser, struct event_list *list)
{
	choose_name(parser, list);
	pcm_make_printable(parser->label.label);
	for (unsigned int i = 0; i < parser->count; i++) {
		if (namesake(list, &parser->events[i]))
			continue;
		if (list->count == PCM_MAX_EVENTS)
			return pcm_fail(parser->error, "over the limit of %u events",
					PCM_MAX_EVENTS);
		list->for_sampling[list->count] = parser->for_sampling;
		list->labels[list->count] = parser->label;
		list->events[list->count++] = parser->events[i];
	}
	return (int)(namesake(list, parser->events) - list->events);
}

/* Adds one event to @list. Returns the index of an entry with its name, or -1. */
int parse_one_event(const char *text, const struct pmus *pmus,
		    struct event_list *list, struct pcm_error *error)
{
	struct parser parser = { .pmus = pmus, .error = error };
	char copy[EVENT_TEXT_MAX], *event;
	int ret;

	if (strlen(text) >= sizeof(copy))
		return pcm_fail(error, "an event of over %zu characters", sizeof(copy) - 1);
	event = trim(memcpy(copy, text, strlen(text) + 1));
	memcpy(parser.label.label, event, strlen(event));
	make_event_name(event, parser.label.name);

	ret = strchr(event, '/') ? parse_with_terms(&parser, event) :
				   parse_named(&parser, event);
	ret = ret ?: add_to_list(&parser, list);
	if (ret < 0) {
		pcm_set_error(error, "%.100s: %s", text, error->text);
		pcm_make_printable(error->text);
	}
	return ret;
}

static bool skip_separators(const char **text, const char *end)
{
	*text += strspn(*text, "," SPACES);
	return *text < end;
}

/* @modifiers: its group's, with their colon */
static int parse_member(const char *text, size_t length, const char *modifiers,
			const struct pmus *pmus, struct event_list *list,
			struct pcm_error *error)
{
	/* With room for one too many, so that it is refused and not cut */
	char event[EVENT_TEXT_MAX + 1];

	while (length && strchr(SPACES, text[length - 1]))
		length--;
	snprintf(event, sizeof(event), "%.*s%s", (int)length, text, modifiers);
	return parse_one_event(event, pmus, list, error) < 0 ? -1 : 0;
}

/* pcm's counters run all the time, so braces only share out their modifiers. */
static int parse_group(const char *text, size_t length, const struct pmus *pmus,
		       struct event_list *list, struct pcm_error *error)
{
	const char *member = strchr(text, '{') + 1, *end = member + span_to(member, "{}");
	char modifiers[EVENT_TEXT_MAX];

	if (end >= text + length)
		return pcm_fail(error, "the closing } of a group is missing");
	if (*end == '{')
		return pcm_fail(error, "groups cannot be nested");
	snprintf(modifiers, sizeof(modifiers), "%.*s", (int)(text + length - end - 1),
		 end + 1);
	if (*trim(modifiers) && !matches(":*", trim(modifiers)))
		return pcm_fail(error, "a comma or a colon must follow a group");
	if (!skip_separators(&member, end))
		return pcm_fail(error, "a group is empty");

	for (; skip_separators(&member, end); member += length) {
		length = span_to(member, ",\n}");
		if (parse_member(member, length, trim(modifiers), pmus, list, error))
			return -1;
	}
	return 0;
}

/* Adds the events of a comma-separated list to @list. */
int parse_events(const char *text, const struct pmus *pmus,
		 struct event_list *list, struct pcm_error *error)
{
	const char *end = text + strnlen(text, EVENT_LIST_MAX + 1);
	size_t length;

	if ((size_t)(end - text) > EVENT_LIST_MAX)
		return pcm_fail(error, "a list of over %zu characters", EVENT_LIST_MAX);
	if (!skip_separators(&text, end))
		return pcm_fail(error, "the list is empty");

	for (; skip_separators(&text, end); text += length) {
		length = span_to(text, ",\n");
		if (text[strcspn(text, "{/,\n'\"")] == '{' ?
		    parse_group(text, length, pmus, list, error) :
		    parse_member(text, length, "", pmus, list, error))
			return -1;
	}
	return 0;
}

/* In the form of the module's "events" setting */
void print_events(const struct event_list *list, FILE *file)
{
	unsigned int i, word;

	for (i = 0; i < list->count; i++) {
		const struct pcm_event *event = &list->events[i];

		fprintf(file, "%s%s/%s=0x%llx", i ? "," : "", event->pmu,
			event->flags & PCM_EVENT_HW_CACHE ? "hw_cache" : "config",
			event->config[0]);
		for (word = 1; word < ARRAY_SIZE(event->config); word++)
			if (event->config[word])
				fprintf(file, ",config%u=0x%llx", word,
					event->config[word]);
		fprintf(file, ",name=%s/%s%s%s", event->name,
			event->flags & PCM_EVENT_EXCLUDE_KERNEL ? "u" : "",
			event->flags & PCM_EVENT_EXCLUDE_USER ? "k" : "",
			event->flags & PCM_EVENT_EXCLUDE_GUEST ? "H" : "");
	}
	fputc('\n', file);
}
