// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "names.h"
#include "summary.h"

#define EVENT_PREFIX	"event_"

/* From the program's own directory, so that any PREFIX works */
#define LISTS_PATH	"/../share/pcm/event-lists"

/* The other keys of a row, and the other operands */
#define RESERVED_NAMES							\
	"@(" EVENT_PREFIX "*|@(time|elapsed|window)_s|@(window|monotonic|realtime)_ns|"	\
	"instance|status|exit_status|scope|core_type)"

const struct pmus *local_pmus(void)
{
	char path[PATH_MAX + sizeof(LISTS_PATH)] = "", cpu_id[CPU_ID_MAX];
	static struct pmus pmus;

	if (pmus.root)
		return &pmus;
	pmus_scan(&pmus, PMU_ROOT);
	local_cpu_id(cpu_id);
	if (readlink("/proc/self/exe", path, PATH_MAX) > 0)
		stpcpy(strrchr(path, '/'), LISTS_PATH);
	lists_open(&pmus.lists, getenv("PCM_EVENT_LISTS") ?: path, cpu_id);
	return &pmus;
}

/* Looks among the first @before formulas. Returns an index, or -1. */
int find_formula(const struct options *options, const char *name, unsigned int before)
{
	for (unsigned int i = 0; i < before; i++)
		if (!strcmp(options->formulas[i]->name, name))
			return (int)i;
	return -1;
}

int add_formula(const char *text, struct options *options, struct pcm_error *error)
{
	struct formula *formula;

	if (options->nr_formulas == MAX_FORMULAS)
		return pcm_fail(error, "over the limit of %u formulas", MAX_FORMULAS);
	formula = formula_parse(text, error);
	if (!formula)
		return -1;
	options->formulas[options->nr_formulas++] = formula;
	if (find_metric(formula->name) || matches(RESERVED_NAMES, formula->name) ||
	    find_formula(options, formula->name, options->nr_formulas - 1) >= 0)
		return pcm_fail(error, "the name %s is taken; choose another", formula->name);
	return 0;
}

static bool is_event_metric(const char *name)
{
	return matches(EVENT_PREFIX "*", name) &&
	       pcm_event_name_valid(name + strlen(EVENT_PREFIX));
}

/* An event goes by its name, or by what was typed for it. */
static const struct pcm_label_record *find_label(const struct pcm_label_record *labels,
						 unsigned int count, const char *text)
{
	for (unsigned int i = 0; i < count; i++)
		if (!strcasecmp(labels[i].name, text) || !strcasecmp(labels[i].label, text))
			return &labels[i];
	return NULL;
}

static void suggest_metrics(struct suggestions *near)
{
	const struct pcm_metric *metric;

	pcm_for_each_tool_metric(metric)
		suggest(near, metric->name);
}

static int fail_unknown_name(const struct options *options, const char *name,
			     const char *remedy, struct pcm_error *error)
{
	struct suggestions near = { .typed = name };

	suggest_metrics(&near);
	for (unsigned int i = 0; i < options->events.count; i++)
		if (!i || strcmp(options->events.labels[i].name,
				 options->events.labels[i - 1].name) != 0)
			suggest(&near, options->events.labels[i].name);
	return fail_unknown(&near, "metric", remedy, error);
}

static void name_event(char name[SHOWN_NAME_MAX], const struct pcm_label_record *label)
{
	snprintf(name, SHOWN_NAME_MAX, EVENT_PREFIX "%s", label->name);
}

/* Which events the module has of its own is known only once the stream has begun. */
static int check_shown(const struct options *options, char *name, struct pcm_error *error)
{
	const struct event_list *events = &options->events;
	const struct pcm_label_record *label;

	if (find_metric(name) || is_event_metric(name) || is_glob(name) ||
	    find_formula(options, name, options->nr_formulas) >= 0)
		return 0;
	label = find_label(events->labels, events->count, name);
	if (!label)
		return fail_unknown_name(options, name, "see 'pcmdump list metrics'", error);
	name_event(name, label);
	return 0;
}

/* Returns the index of the operand's event, which may be a new one; or -1. */
static int collect_event(struct options *options, const struct operand *operand,
			 struct pcm_error *error)
{
	struct event_list *events = &options->events;
	const struct pcm_label_record *label;
	int index;

	label = find_label(events->labels, events->count, operand->text);
	if (label)
		return (int)(label - events->labels);
	if (operand->is_event || strchr(operand->text, '.'))
		return parse_one_event(operand->text, local_pmus(), events, error);
	/* AMD's names have no dot. A single word, such as "read", may be a raw config. */
	index = strchr(operand->text, '_') ?
		parse_one_event(operand->text, local_pmus(), events, error) : -1;
	return index >= 0 ? index :
	       fail_unknown_name(options, operand->text,
				 "see 'pcmdump list'; put an event such as LLC-loads between { and }",
				 error);
}

/* Leaves the operand with the name of its metric. */
static int collect_operand(struct options *options, struct operand *operand,
			   struct pcm_error *error)
{
	char name[SHOWN_NAME_MAX];
	int index;

	if (operand->is_event ||
	    (!find_metric(operand->text) && !is_event_metric(operand->text))) {
		index = collect_event(options, operand, error);
		if (index < 0)
			return -1;
		name_event(name, &options->events.labels[index]);
		free(operand->text);
		operand->text = must(strdup(name));
		operand->is_event = false;
	}
	return add_name(&options->operands_of_formulas, operand->text, error) < 0 ? -1 : 0;
}

void refuse_operand(const struct formula *formula, const struct operand *operand,
		    const struct pcm_error *error)
{
	errx(EXIT_USAGE, "--metric: %s: at character %u: %s", formula->name,
	     operand->position, error->text);
}

/* Checks the names, and adds the events that formulas name; or exits. */
void collect_names(struct options *options)
{
	struct operand *operand;
	struct pcm_error error;
	unsigned int i;

	options->nr_asked_events = options->events.count;
	for (i = 0; i < options->shown.count; i++)
		if (check_shown(options, options->shown.names[i], &error))
			errx(EXIT_USAGE, "%s%s", options->nr_words ? "" : "--show: ",
			     error.text);
	for (i = 0; i < options->nr_formulas; i++)
		for_each_operand(operand, options->formulas[i])
			if (operand->source == OPERAND_COLUMN &&
			    (operand->is_event || find_formula(options, operand->text, i) < 0) &&
			    collect_operand(options, operand, &error))
				refuse_operand(options->formulas[i], operand, &error);
}

static bool any_matches(const struct metric_names *patterns, const char *name)
{
	for (unsigned int i = 0; i < patterns->count; i++)
		if (!fnmatch(patterns->names[i], name, 0))
			return true;
	return false;
}

/* By --show or by a formula */
bool is_named(const struct options *options, const char *name)
{
	return any_matches(&options->shown, name) ||
	       any_matches(&options->operands_of_formulas, name);
}

static bool names_an_event(const struct metric_names *patterns)
{
	for (unsigned int i = 0; i < patterns->count; i++)
		if (matches(EVENT_PREFIX "*", patterns->names[i]))
			return true;
	return false;
}

/* What a group shows of the group "socket" too, since it makes little sense without */
static const struct {
	enum pcm_group group;
	const char *pattern;
} companions[] = {
	{ PCM_GROUP_POWER,	"*_@(joules|watts)" },
	{ PCM_GROUP_MEMORY,	"mem_*" },
};

/* Whether -g with these groups shows @metric */
bool groups_show(u64 groups, const struct pcm_metric *metric)
{
	for (size_t i = 0; i < ARRAY_SIZE(companions); i++)
		if (groups & BIT_ULL(companions[i].group) && metric->group == PCM_GROUP_SOCKET &&
		    !fnmatch(companions[i].pattern, metric->name, FNM_EXTMATCH))
			return true;
	return groups & BIT_ULL(metric->group);
}

/* Names collect what they need. An event without -e is the module's own. */
static u64 named_groups(const struct options *options)
{
	const struct pcm_metric *metric;
	u64 groups = options->groups;

	pcm_for_each_metric(metric)
		if (groups_show(options->groups, metric))
			groups |= BIT_ULL(metric->group);
	if (!options->events.count && (names_an_event(&options->shown) ||
				       names_an_event(&options->operands_of_formulas)))
		return groups;
	pcm_for_each_tool_metric(metric)
		if (is_named(options, metric->name) &&
		    (options->by || !pcm_is_owners_metric(metric)))
			groups |= BIT_ULL(metric->group);
	return groups;
}

static bool counts_on_cpus(u64 groups)
{
	const struct pcm_metric *metric;

	pcm_for_each_metric(metric)
		if (groups & BIT_ULL(metric->group) && metric->kinds & BIT(PCM_KIND_CPU))
			return true;
	return false;
}

/* 0, with no events, stands for the module's settings. */
u64 needed_groups(const struct options *options)
{
	const struct pcm_metric *key = options->sort ? find_metric(options->sort) : NULL;
	u64 groups = named_groups(options), sorted = key ? BIT_ULL(key->group) : 0;

	if (groups || options->events.count)
		groups |= sorted;
	else if (sorted & ~PCM_GROUPS_DEFAULT)
		groups = PCM_GROUPS_DEFAULT | sorted;
	/* Owners are found by what CPUs count, and energy is shared by their cycles. */
	if (options->by && groups &&
	    (groups & BIT_ULL(PCM_GROUP_SOCKET) || !counts_on_cpus(groups)))
		groups |= BIT_ULL(PCM_GROUP_CORE);
	return groups;
}

/* @is_event: it is not a metric's name, even if one has it. Returns NULL if unknown. */
const struct pcm_metric *find_on_stream(const struct pcm_stream *stream,
					const char *text, bool is_event,
					struct pcm_error *error)
{
	const struct pcm_label_record *label;
	struct suggestions near = { .typed = text };
	char name[PCM_MAX_EVENT_NAME + 1];

	if (!is_event && find_metric(text))
		return find_metric(text);
	/* A recording with no labels has the names that the spellings were given. */
	label = find_label(stream->labels, stream->nr_labels, text);
	make_event_name(label ? label->name : text, name);

	for (const struct pcm_metric *event = stream->events;
	     event < stream->events + PCM_MAX_EVENTS; event++) {
		if (!event->name)
			continue;
		if (!strcmp(event->name, text) || !strcmp(event->name + strlen(EVENT_PREFIX), name))
			return event;
		suggest(&near, event->name);
	}
	if (is_event || is_event_metric(text)) {
		fail_unknown(&near, "metric", "raw events are collected with -e", error);
	} else {
		suggest_metrics(&near);
		fail_unknown(&near, "metric", "see 'pcmdump list metrics'", error);
	}
	pcm_make_printable(error->text);
	return NULL;
}
