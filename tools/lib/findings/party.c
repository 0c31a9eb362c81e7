// SPDX-License-Identifier: GPL-2.0
/* Several instances, spoken of as one. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rules.h"

/* Of a folded name, before " and 100 more" */
#define NAME_WIDTH	40

static const char *name_at(const struct party *party, unsigned int i)
{
	return party->members[i]->instance->about.name;
}

static int compare_names(const void *left, const void *right)
{
	return strverscmp((*(const struct subject **)left)->instance->about.name,
			  (*(const struct subject **)right)->instance->about.name);
}

void party_sort(struct party *party)
{
	qsort(party->members, party->count, sizeof(void *), compare_names);
}

/* The length of @name without the number at its end */
static size_t stem_length(const char *name)
{
	size_t length = strlen(name);

	while (length && isdigit(name[length - 1]))
		length--;
	return length;
}

static bool are_alike(const char *one, const char *other)
{
	size_t stem = stem_length(one);

	return one[stem] && stem == stem_length(other) && other[stem] &&
	       !strncmp(one, other, stem);
}

static bool follows(const char *name, const char *before)
{
	size_t stem = stem_length(name);

	return are_alike(name, before) &&
	       strtoull(name + stem, NULL, 10) == strtoull(before + stem, NULL, 10) + 1;
}

/* How many members, from the first on, differ only in their number */
unsigned int party_count_alike(const struct party *party)
{
	unsigned int count = 1;

	while (count < party->count && are_alike(name_at(party, 0), name_at(party, count)))
		count++;
	return count;
}

/* As in "cpu0-3,8" or "socket0_link0-1, socket1_link0" */
void party_name(const struct party *party, char name[PCM_SUBJECT_MAX])
{
	unsigned int first, last;
	size_t length = 0;

	for (first = 0; first < party->count; first = last + 1) {
		const char *text = name_at(party, first), *comma = first ? ", " : "";
		size_t stem = stem_length(text);
		char range[PCM_SUBJECT_MAX - sizeof(" and 32768 more")];

		for (last = first; last + 1 < party->count; last++)
			if (!follows(name_at(party, last + 1), name_at(party, last)))
				break;
		if (first && are_alike(text, name_at(party, first - 1))) {
			text += stem;
			comma = ",";
		}
		snprintf(range, sizeof(range), "%s%s%s%.10s", comma, text, last > first ? "-" : "",
			 last > first ? name_at(party, last) + stem : "");
		if (first && length + strlen(range) > NAME_WIDTH)
			break;
		length = stpcpy(name + length, range) - name;
	}
	name[length] = '\0';
	if (first < party->count)
		snprintf(name + length, PCM_SUBJECT_MAX - length, " and %u more",
			 party->count - first);
}

/* The mean over the members, which is known only if all of theirs are */
struct figure party_figure(const struct party *party, unsigned int id)
{
	struct figure mean = figure_of(party->members[0], id);
	double weighted = 0, weight = 0;

	for (unsigned int i = 0; i < party->count; i++) {
		struct figure figure = figure_of(party->members[i], id);

		if (figure.state != FIGURE_KNOWN)
			return figure;
		mean.estimated |= figure.estimated;
		weighted += figure.value * figure.weight;
		weight += figure.weight;
	}
	if (party->count > 1 && weight > 0)
		mean.value = weighted / weight;
	return mean;
}
