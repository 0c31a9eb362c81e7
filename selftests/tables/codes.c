// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>

#include "codes.h"
#include "linux.h"
#include "unlisted.h"

static bool needed[ARRAY_SIZE(unlisted)];
static bool needed_filters[ARRAY_SIZE(unlisted_filters)];

/* One PMU for a whole hybrid needs it on both kinds. */
bool find_listed(const char *list, const char *pmu, const char *name,
		 struct code *code)
{
	struct code atom;

	if (find_in_list(list, pmu, name, code))
		return true;
	if (!g_str_equal(pmu, "cpu") ||
	    !find_in_list(list, "cpu_core", name, code) ||
	    !find_in_list(list, "cpu_atom", name, &atom))
		return false;
	code->counters &= atom.counters;
	return code->config == atom.config;
}

static GRegex *whole_match(const char *pattern)
{
	static GData *compiled;
	char whole[200];

	snprintf(whole, sizeof(whole), "^(?:%s)$", pattern);
	if (!g_datalist_get_data(&compiled, whole))
		g_datalist_set_data(&compiled, whole,
				    g_regex_new(whole, 0, 0, NULL));
	return g_datalist_get_data(&compiled, whole);
}

static bool find_in_driver(const char *file, const char *before,
			   struct code *code)
{
	const char *number = grep(linux_text(LINUX_6_12, file),
				  "%s(0x[[:xdigit:]]+)", before);

	*code = (struct code){ .config = strtoull(number ?: "", NULL, 0) };
	return number;
}

static enum evidence consult(const struct unlisted *entry, const char *key,
			     struct code *code)
{
	const char *name = entry->listed_as ?: entry->libpfm ?: entry->before;
	GRegex *regex = whole_match(entry->events);
	char *other;
	bool found;

	*code = (struct code){};
	if (!g_regex_match(regex, key, 0, NULL))
		return NOT_FOUND;
	if (!name)
		return UNCHECKED;
	other = g_regex_replace(regex, key, -1, 0, name, 0, NULL);
	if (entry->libpfm) {
		found = find_in_libpfm(g_strdelimit(other, ".+", ':'), code);
	} else if (entry->driver) {
		found = find_in_driver(entry->driver, other, code);
	} else {
		g_auto(GStrv) parts = g_strsplit(other, "/", 3);

		found = find_listed(parts[0], parts[1], parts[2], code);
	}
	g_free(other);
	if (!found)
		return NOT_FOUND;
	return entry->borrowed ? BORROWED : CONFIRMED;
}

static enum evidence find_event(const char *list, const char *pmu,
				const char *name, struct code *code)
{
	g_autofree char *key = g_strjoin("/", list, pmu, name, NULL);
	bool listed = find_listed(list, pmu, name, code);

	for (unsigned int i = 0; i < ARRAY_SIZE(unlisted); i++) {
		enum evidence evidence;
		struct code other;

		if (unlisted[i].contradicts_list != listed)
			continue;
		evidence = consult(&unlisted[i], key, &other);
		if (evidence == NOT_FOUND)
			continue;
		needed[i] = true;
		*code = other;
		return evidence;
	}
	return listed ? CONFIRMED : NOT_FOUND;
}

/* The filter that an event needs; a filter that is left out is found too. */
static u64 find_filter(const char *list, const struct pcm_term *term)
{
	const char *quantity = pcm_quantities[term->quantity].name;
	g_autofree char *key = g_strjoin("/", list, quantity, NULL);
	struct code code, without = {};

	if (g_str_has_suffix(quantity, "_busy"))
		return 0;
	for (unsigned int i = 0; i < ARRAY_SIZE(unlisted_filters); i++) {
		const struct unlisted *entry = &unlisted_filters[i];

		if (consult(entry, key, &code) == NOT_FOUND)
			continue;
		if (entry->without)
			find_in_libpfm(entry->without, &without);
		needed_filters[i] = true;
		return code.config1 & ~without.config1;
	}
	return 0;
}

enum evidence find_code(const char *list, const char *pmu,
			const struct pcm_term *term, struct code *code)
{
	enum evidence evidence = find_event(list, pmu, term->name, code);

	code->config1 = code->config1 ?: find_filter(list, term);
	return evidence;
}

void complain_of_unused_sources(void)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(unlisted); i++)
		if (!needed[i])
			complain("nothing needs %s", unlisted[i].events);
	for (unsigned int i = 0; i < ARRAY_SIZE(unlisted_filters); i++)
		if (!needed_filters[i])
			complain("nothing needs %s", unlisted_filters[i].events);
}
