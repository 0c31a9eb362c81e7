// SPDX-License-Identifier: GPL-2.0
/*
 * Puts findings into words. In a rule's text, {NAME} is a figure with its unit,
 * which also becomes evidence, or one of the words of say_word(). A clause in
 * [brackets] is left out unless all that it names is known and notable; of
 * [this|that], the second is then said instead.
 */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "rules.h"

/* A finding that is being written */
struct draft {
	const struct pcm_observed *observed;
	const struct party *party;
	struct pcm_finding *finding;
	size_t length;
};

static pcm_printf(2, 3) void say(struct draft *draft, const char *format, ...)
{
	char *text = draft->finding->text;
	va_list args;

	va_start(args, format);
	vsnprintf(text + draft->length, sizeof(draft->finding->text) - draft->length, format, args);
	va_end(args);
	draft->length += strlen(text + draft->length);
}

static const char *unit_of(const struct pcm_observed *observed, unsigned int id)
{
	return figure_table[id].unit ?: observed->metrics[id]->unit;
}

static void cite(struct draft *draft, unsigned int id)
{
	const struct subject *owner = owner_of(draft->party->members[0], id);
	struct figure figure = party_figure(draft->party, id);
	struct pcm_finding *finding = draft->finding;
	struct pcm_evidence *evidence;

	if (figure.state != FIGURE_KNOWN || finding->nr_evidence == PCM_MAX_EVIDENCE)
		return;
	for (unsigned int i = 0; i < finding->nr_evidence; i++)
		if (finding->evidence[i].name == figure_table[id].name)
			return;
	evidence = &finding->evidence[finding->nr_evidence++];
	*evidence = (struct pcm_evidence){
		.name = figure_table[id].name, .unit = unit_of(draft->observed, id),
		.value = figure.value, .estimated = figure.estimated,
	};
	party_name(owner == draft->party->members[0] ? draft->party : &(struct party){ &owner, 1 },
		   evidence->subject);
}

static void say_value(struct draft *draft, double value, const char *unit)
{
	static const struct {
		const char *unit, *symbol;
		double worth;
	} symbols[] = {
		{ "percent", " %", 1 }, { "watts", " W", 1 }, { "celsius", " C", 1 },
		{ "MHz", " MHz", 1 }, { "bytes/s", " GB/s", 1e9 },
	};
	const char *symbol = "";

	for (unsigned int i = 0; i < ARRAY_SIZE(symbols); i++) {
		if (!strcmp(unit, symbols[i].unit)) {
			symbol = symbols[i].symbol;
			value /= symbols[i].worth;
		}
	}
	if (value > 0 && value < 0.01)
		say(draft, "0.01%s", symbol);
	else
		say(draft, value < 10 ? "%.2g%s" : "%.0f%s", value, symbol);
}

static bool say_figure(struct draft *draft, unsigned int id)
{
	struct figure figure = party_figure(draft->party, id);

	/* A ratio has no weight if nothing happened. */
	if (figure.state != FIGURE_KNOWN || figure.value < figure_table[id].notable ||
	    (figure_table[id].weighted_by && figure.weight <= 0))
		return false;
	say_value(draft, figure.value, unit_of(draft->observed, id));
	cite(draft, id);
	return true;
}

static bool has_two_sockets(const struct pcm_observed *observed)
{
	return count_sockets(observed) == 2 && has_every_socket(observed);
}

static void say_cgroup(struct draft *draft, const char *name)
{
	char *path = draft->finding->cgroup;

	if (snprintf(path, PCM_CULPRIT_MAX, "/%s", name) >= PCM_CULPRIT_MAX)
		stpcpy(path + PCM_CULPRIT_MAX - sizeof("..."), "...");
	say(draft, "%s", path + 1);
}

static bool say_word(struct draft *draft, const char *word)
{
	const struct subject *first = draft->party->members[0];
	const struct pcm_devices_record *devices;
	char name[PCM_SUBJECT_MAX];

	if (!strcmp(word, "name")) {
		party_name(draft->party, name);
		say(draft, "%s", name);
	} else if (!strcmp(word, "was")) {
		say(draft, draft->party->count > 1 ? "were" : "was");
	} else if (!strcmp(word, "socket")) {
		say(draft, "%s", first->above->instance->about.name);
	} else if (!strcmp(word, "cgroup")) {
		say_cgroup(draft, first->culprit.name);
	} else if (!strcmp(word, "others")) {
		say(draft, has_two_sockets(draft->observed) ? "the other socket" : "other sockets");
	} else {
		devices = pcm_stream_devices(draft->observed->stream, first->instance);
		if (!devices || !*devices->classes)
			return false;
		say(draft, "%s", devices->classes);
	}
	return true;
}

static bool say_named(struct draft *draft, const char *name)
{
	for (unsigned int id = 1; id < NR_FIGURES; id++)
		if (!strcmp(figure_table[id].name, name))
			return say_figure(draft, id);
	return say_word(draft, name);
}

/* Up to a bracket or a bar. Returns false if something could not be said. */
static bool say_phrase(struct draft *draft, const char **text)
{
	bool complete = true;
	char name[48];
	int length;

	for (;;) {
		length = (int)strcspn(*text, "{[|]");
		say(draft, "%.*s", length, *text);
		*text += length;
		if (**text != '{')
			return complete;
		length = (int)strcspn(++*text, "}");
		snprintf(name, sizeof(name), "%.*s", length, *text);
		*text += length + 1;
		complete &= say_named(draft, name);
	}
}

/* From after its opening bracket to after its closing one */
static void say_clause(struct draft *draft, const char **text)
{
	size_t start = draft->length;

	while (!say_phrase(draft, text)) {
		draft->length = start;
		draft->finding->text[start] = '\0';
		if (**text != '|')
			break;
		++*text;
	}
	*text = strchr(*text, ']') + 1;
}

void word_finding(const struct pcm_observed *observed, const struct rule *rule,
		  const struct party *party, struct pcm_finding *finding)
{
	struct draft draft = { observed, party, finding };
	const struct condition *condition;
	const char *text = rule->text;

	for_each_condition(condition, rule)
		cite(&draft, condition->figure);
	for (say_phrase(&draft, &text); *text++; say_phrase(&draft, &text))
		say_clause(&draft, &text);
}

static const char *why_missing(const struct pcm_stream *stream, const struct pcm_metric *metric)
{
	for (unsigned int i = 0; i < stream->nr_missing; i++)
		if (!strcmp(stream->missing[i].metric, metric->name))
			return stream->missing[i].text;
	return NULL;
}

static const char *why_no_cgroups(const struct pcm_stream *stream)
{
	if (pcm_stream_splits(stream, PCM_CONFIG_CGROUPS))
		return "this CPU model does not count it for each CPU";
	if (stream->header.flags & PCM_HEADER_RESTRICTED)
		return "cgroups need CAP_PERFMON";
	return "cgroups were not collected; they need cgroup v2, and in a recording --per cgroup";
}

/* Says why the figure @id is not known. It is as @figure on one instance. */
void word_unmeasured(const struct pcm_observed *observed, unsigned int id,
		     struct figure figure, struct pcm_unmeasured *unmeasured)
{
	const struct pcm_stream *stream = observed->stream;
	size_t size = sizeof(unmeasured->why);
	const struct pcm_metric *metric;
	char *why = unmeasured->why;
	bool needs_cgroups = id == CULPRIT_MISSES;

	while (id >= FIRST_DERIVED)
		id = figure_table[id].source;
	metric = observed->metrics[id];
	unmeasured->metric = metric->name;
	figure.status &= ~BIT(PCM_STATUS_ESTIMATED);

	if (figure.state == FIGURE_UNKNOWN)
		snprintf(why, size, "for most of the time the status was '%s'",
			 pcm_status_names[figure.status ? __builtin_ctz(figure.status) :
							  PCM_STATUS_GAP]);
	else if (why_missing(stream, metric))
		snprintf(why, size, "%s", why_missing(stream, metric));
	else if (needs_cgroups && stream->header.groups & BIT_ULL(metric->group))
		snprintf(why, size, "%s", why_no_cgroups(stream));
	else if (stream->header.groups & BIT_ULL(metric->group))
		snprintf(why, size, "nothing there counts it");
	else if (stream->header.flags & PCM_HEADER_RESTRICTED)
		snprintf(why, size, "without CAP_PERFMON, group %s must be in the sysfs settings",
			 pcm_group_names[metric->group]);
	else
		snprintf(why, size, "group %s was not collected", pcm_group_names[metric->group]);
}
