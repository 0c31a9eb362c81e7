// SPDX-License-Identifier: GPL-2.0
/* Counts and lists. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "parse.h"
#include "summary.h"

int parse_count(char *text, u64 *count, struct pcm_error *error)
{
	if (parse_number(text, count, error))
		return -1;
	return *count ? 0 : pcm_fail(error, "the count must be at least 1");
}

static int check_list(const char *text, struct pcm_error *error)
{
	if (!text[strspn(text, SEPARATORS)])
		return pcm_fail(error, "the list is empty");
	return 0;
}

/* Returns the index of @text among @choices, or -1. */
int parse_choice(char *text, const char *what, const char *const *choices,
		 unsigned int nr_choices, struct pcm_error *error)
{
	struct suggestions near = { .typed = tidy(text) };
	struct pcm_error all = { "choose from" };
	unsigned int i;

	for (i = 0; i < nr_choices; i++) {
		if (!strcmp(near.typed, choices[i]))
			return (int)i;
		suggest(&near, choices[i]);
		pcm_set_error(&all, "%s%s %s", all.text, i ? "," : "",
			      choices[i]);
	}
	return fail_unknown(&near, what, all.text, error);
}

static char *next_word(char **text)
{
	return strtok_r(*text, SEPARATORS, text);
}

int parse_groups(char *text, u64 *groups, struct pcm_error *error)
{
	char *word;
	int group;

	if (check_list(text, error))
		return -1;
	while ((word = next_word(&text))) {
		group = parse_choice(word, "group", pcm_group_names,
				     PCM_NR_GROUPS, error);
		if (group < 0)
			return -1;
		*groups |= BIT_ULL(group);
	}
	return 0;
}

static int set_grouping(enum pcm_grouping *by, enum pcm_grouping new, struct pcm_error *error)
{
	if (*by && *by != new)
		return pcm_fail(error, "cgroup and process divide the same counts; choose one");
	*by = new;
	return 0;
}

int parse_kinds(char *text, u32 *kinds, enum pcm_grouping *by, bool *phases,
		struct pcm_error *error)
{
	enum { ALL = PCM_NR_KINDS, CGROUP, PROCESS, PHASE, NR_CHOICES };
	const char *choices[NR_CHOICES] = { [ALL] = "all", "cgroup", "process", "phase" };
	char *word;
	int kind;

	if (check_list(text, error))
		return -1;
	for (kind = 0; kind < PCM_NR_KINDS; kind++)
		choices[kind] = pcm_kinds[kind].name;
	while ((word = next_word(&text))) {
		kind = parse_choice(word, "kind of instance", choices,
				    ARRAY_SIZE(choices), error);
		if (kind < 0)
			return -1;
		if (kind <= ALL)
			*kinds |= kind == ALL ? BIT(kind) - 1 : BIT(kind);
		else if (kind == PHASE)
			*phases = true;
		else if (set_grouping(by, kind == CGROUP ? PCM_BY_CGROUP : PCM_BY_PROCESS, error))
			return -1;
	}
	return 0;
}

const struct pcm_metric *find_metric(const char *name)
{
	const struct pcm_metric *metric;

	pcm_for_each_tool_metric(metric)
		if (!strcmp(metric->name, name))
			return metric;
	return NULL;
}

/* Returns its index, or -1. What it stands for is looked up later. */
int add_name(struct metric_names *metrics, const char *name, struct pcm_error *error)
{
	unsigned int i;

	if (strlen(name) >= SHOWN_NAME_MAX)
		return pcm_fail(error, "a name of over %u characters", SHOWN_NAME_MAX - 1);
	for (i = 0; i < metrics->count; i++)
		if (!strcmp(metrics->names[i], name))
			return (int)i;
	if (i == MAX_NAMED)
		return pcm_fail(error, "over %u metrics", MAX_NAMED);
	memcpy(metrics->names[metrics->count++], name, strlen(name) + 1);
	return (int)i;
}

int parse_metrics(char *text, struct metric_names *metrics,
		  struct pcm_error *error)
{
	char *name;

	if (check_list(text, error))
		return -1;
	while ((name = next_word(&text)))
		if (add_name(metrics, tidy(name), error) < 0)
			return -1;
	return 0;
}
