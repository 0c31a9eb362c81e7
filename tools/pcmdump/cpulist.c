// SPDX-License-Identifier: GPL-2.0
/* Lists of CPUs, in the grammar of the kernel's bitmap_parselist(). */
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/sysinfo.h>

#include "parse.h"

#define EXAMPLES	"a CPU list is like 0-3,8 or all or 0-15:2/4"

/* FIRST-LAST:USED/GROUP is the first USED CPUs of each GROUP in that range. */
struct range {
	u64 first, last, used, group;
};

/* Passes over @word if it comes next. */
static bool take(char **text, const char *word)
{
	char *next = *text + strspn(*text, SPACES);

	if (strncmp(next, word, strlen(word)) != 0)
		return false;
	*text = next + strlen(word);
	return true;
}

static u64 last_cpu(void)
{
	return get_nprocs_conf() - 1;
}

static int take_number(char **text, u64 *number, struct pcm_error *error)
{
	char word[64];
	int length;

	*text += strspn(*text, SPACES);
	length = (int)strcspn(*text, SEPARATORS "-:/");
	snprintf(word, sizeof(word), "%.*s", length, *text);
	*text += strlen(word);
	if (!strcmp(word, "n"))
		*number = last_cpu();
	else if (parse_number(word, number, error))
		return pcm_fail(error, "%s; " EXAMPLES, error->text);
	return 0;
}

static int take_range(char **text, struct range *range, struct pcm_error *error)
{
	*range = (struct range){ .used = 1, .group = 1 };
	if (take(text, "all")) {
		range->last = last_cpu();
	} else {
		if (take_number(text, &range->first, error))
			return -1;
		range->last = range->first;
		if (!take(text, "-"))
			return 0;
		if (take_number(text, &range->last, error))
			return -1;
	}
	if (!take(text, ":"))
		return 0;
	if (take_number(text, &range->used, error))
		return -1;
	if (!take(text, "/"))
		return pcm_fail(error, "a stride is :USED/GROUP; " EXAMPLES);
	return take_number(text, &range->group, error);
}

static int add_range(const struct range *range, struct cpu_list *cpus,
		     struct pcm_error *error)
{
	u64 cpu;

	if (range->first > range->last)
		return pcm_fail(error, "the range %llu-%llu runs backwards",
				range->first, range->last);
	if (range->last >= PCM_MAX_CPUS)
		return pcm_fail(error, "CPU %llu is beyond the limit of %u",
				range->last, PCM_MAX_CPUS - 1);
	if (!range->group || range->used > range->group)
		return pcm_fail(error, "cannot use %llu of each %llu CPUs",
				range->used, range->group);
	for (cpu = range->first; cpu <= range->last; cpu++) {
		if ((cpu - range->first) % range->group >= range->used)
			continue;
		setbit(cpus->bits, cpu);
		cpus->size = MAX(cpus->size, cpu / 8 + 1);
	}
	return 0;
}

int parse_cpus(char *text, struct cpu_list *cpus, struct pcm_error *error)
{
	struct range range;

	text = tidy(text);
	if (!text[strspn(text, SEPARATORS)])
		return pcm_fail(error, "the list is empty");
	while (*(text += strspn(text, SEPARATORS))) {
		if (take_range(&text, &range, error))
			return -1;
		if (*text && !strchr(SEPARATORS, *text))
			return pcm_fail(error, "unexpected '%.64s'; " EXAMPLES,
					text);
		if (add_range(&range, cpus, error))
			return -1;
	}
	return cpus->size ? 0 : pcm_fail(error, "the list selects no CPU");
}
