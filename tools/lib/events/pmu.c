// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "events/pmu.h"

static bool is_core(const char *name)
{
	return !fnmatch("cpu?(_*)", name, FNM_EXTMATCH);
}

/* The others count software events, sample, or are covered by the groups. */
static int is_countable(const struct dirent *entry)
{
	return strlen(entry->d_name) < PMU_NAME_MAX &&
	       (is_core(entry->d_name) ||
		!fnmatch("@(uncore*|amd_@(l3|nb|df|umc*))", entry->d_name,
			 FNM_EXTMATCH));
}

static void add_pmu(struct pmus *pmus, const char *name)
{
	struct pmu *pmu = &pmus->list[pmus->count++], *other;
	char text[PMU_TEXT_MAX];

	memcpy(pmu->name, name, strlen(name));
	memcpy(pmu->family, name, strlen(name));
	if (!fnmatch("*_+([0-9])", name, FNM_EXTMATCH))
		*strrchr(pmu->family, '_') = '\0';
	pmu->core = is_core(name);
	if (pmu_read(pmus, pmu, ".", "type", "", text))
		pmu->type = strtoul(text, NULL, 10);
	for (other = pmus->list; strcmp(other->family, pmu->family) != 0;)
		other++;
	pmu->first = other == pmu;
}

/* A machine whose PMUs cannot be listed has none. */
void pmus_scan(struct pmus *pmus, const char *root)
{
	struct dirent **entries = NULL;
	int count = scandir(root, &entries, is_countable, versionsort), i;

	*pmus = (struct pmus){ .root = root };
	pmus->list = calloc(count > 0 ? count : 1, sizeof(*pmus->list));
	for (i = 0; i < count; i++) {
		if (pmus->list)
			add_pmu(pmus, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
}

/* By its own name or its family's; "cpu" stands for any type of core. */
bool pmu_is_called(const struct pmu *pmu, const char *name)
{
	return !strcmp(pmu->name, name) || !strcmp(pmu->family, name) ||
	       (pmu->core && !strcmp(name, "cpu"));
}

/* Reads the first line of a file. @file may be anything that a user typed. */
bool pmu_read(const struct pmus *pmus, const struct pmu *pmu, const char *directory,
	      const char *file, const char *suffix, char text[PMU_TEXT_MAX])
{
	char path[PATH_MAX];
	FILE *stream;
	bool found;

	/* This also keeps out EVENT.scale and EVENT.unit. */
	if (strpbrk(file, "./"))
		return false;
	snprintf(path, sizeof(path), "%s/%s/%s/%.*s%s", pmus->root, pmu->name,
		 directory, NAME_MAX, file, suffix);
	stream = fopen(path, "re");
	if (!stream)
		return false;
	found = fgets(text, PMU_TEXT_MAX, stream);
	fclose(stream);
	return found;
}

/* Spreads @value over the bits that @format names, as in "config:0-7,32-35". */
int pmu_set_field(const char *field, const char *format, u64 value,
		  __u64 config[3], struct pcm_error *error)
{
	unsigned long word = 0, bit, last, width = 0;
	u64 left = value;
	char *end = NULL;

	if (!fnmatch("config?([12]):*", format, FNM_EXTMATCH)) {
		end = strchr(format, ':');
		word = strtoul(format + strlen("config"), NULL, 10);
	}
	if (!end)
		return pcm_fail(error, "pcm cannot set the field '%s'", field);
	do {
		bit = strtoul(end + 1, &end, 10);
		last = *end == '-' ? strtoul(end + 1, &end, 10) : bit;
		for (; bit <= last && bit < 64; bit++, width++, left >>= 1) {
			config[word] &= ~BIT_ULL(bit);
			config[word] |= (left & 1) << bit;
		}
	} while (*end == ',');
	if (left)
		return pcm_fail(error, "%#llx does not fit the %lu bits of '%s'",
				value, width, field);
	return 0;
}
