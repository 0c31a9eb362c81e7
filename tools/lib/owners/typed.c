// SPDX-License-Identifier: GPL-2.0
/* A selection of owners, as users type it. */
#include <limits.h>
#include <stdlib.h>

#include "owners.h"
#include "words.h"

static const char *skip_prefix(const char *text, const char *prefix, const char *before)
{
	size_t length = strlen(prefix);

	return !strncmp(text, prefix, length) && (!before || strchr(before, text[length])) ?
	       text + length : text;
}

/* Takes a row's name, a line of /proc/PID/cgroup, a directory, or a bare path. */
int pcm_select_cgroup(struct pcm_selection *selection, char *text, struct pcm_error *error)
{
	const char *rest = trim(text);
	char *path, *end;

	if (!*rest)
		return pcm_fail(error, "the path is empty");
	if (selection->nr_paths == PCM_MAX_FILTERS)
		return pcm_fail(error, "over the limit of %d cgroups", PCM_MAX_FILTERS);
	rest = skip_prefix(skip_prefix(rest, PCM_CGROUP_PREFIX, NULL), "0::", NULL);
	if (skip_prefix(rest, PCM_CGROUP_MOUNT, "/") != rest)
		rest = skip_prefix(rest + strlen(PCM_CGROUP_MOUNT), "/unified", "/");
	path = malloc(strlen(rest) + 2);
	if (!path)
		return pcm_fail(error, "out of memory");
	for (end = path; *(rest += strspn(rest, "/")); rest += strcspn(rest, "/")) {
		*end++ = '/';
		end = mempcpy(end, rest, strcspn(rest, "/"));
	}
	stpcpy(end, end == path ? "/" : "");
	selection->paths[selection->nr_paths++] = path;
	return 0;
}

int pcm_select_pids(struct pcm_selection *selection, char *text, struct pcm_error *error)
{
	char *word = strtok_r(text, "," SPACES, &text);
	u64 pid;

	if (!word)
		return pcm_fail(error, "the list is empty");
	for (; word; word = strtok_r(text, "," SPACES, &text)) {
		if (parse_number(word, &pid, error))
			return -1;
		if (!pid || pid > INT_MAX)
			return pcm_fail(error, "no process can have the PID %llu", pid);
		if (selection->nr_pids == PCM_MAX_FILTERS)
			return pcm_fail(error, "over the limit of %d processes", PCM_MAX_FILTERS);
		selection->pids[selection->nr_pids++] = pid;
	}
	return 0;
}

int pcm_select_depth(struct pcm_selection *selection, char *text, struct pcm_error *error)
{
	selection->folds = true;
	return parse_number(text, &selection->depth, error);
}

/* What @selection stands for if no kind of row is named */
enum pcm_grouping pcm_selection_implies(const struct pcm_selection *selection)
{
	if (selection->nr_pids && !selection->folds)
		return PCM_BY_PROCESS;
	if (selection->nr_paths || selection->folds)
		return PCM_BY_CGROUP;
	return selection->descendants ? PCM_BY_COMMAND : PCM_BY_NOTHING;
}

/* The flag of &struct pcm_config that such rows need */
u32 pcm_selection_needs(const struct pcm_selection *selection, enum pcm_grouping by)
{
	if (by == PCM_BY_PROCESS || selection->nr_pids || selection->descendants)
		return PCM_CONFIG_PROCESSES;
	return by ? PCM_CONFIG_CGROUPS : 0;
}

/* Whether @stream has what that flag asks for */
bool pcm_stream_splits(const struct pcm_stream *stream, u32 needs)
{
	return !needs || stream->header.flags & (needs == PCM_CONFIG_PROCESSES ?
						 PCM_HEADER_PROCESSES : PCM_HEADER_CGROUPS);
}
