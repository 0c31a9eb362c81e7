// SPDX-License-Identifier: GPL-2.0
/* Says why metrics are missing. */
#include <string.h>

#include "print.h"

static bool group_exists(const struct pcm_stream *stream, unsigned int group)
{
	const struct pcm_metric *metric;

	pcm_for_each_metric(metric)
		if (metric->group == group &&
		    pcm_metric_exists(metric, &stream->instances[0]->node))
			return true;
	return false;
}

/* No model has everything; that is news only if it is all of a wanted group. */
static bool worth_telling(const struct pcm_stream *stream,
			  const struct pcm_missing_record *missing, u64 groups)
{
	if (missing->group >= PCM_NR_GROUPS)
		return false;
	if (!pcm_absence_is_normal(missing))
		return !groups || groups & BIT_ULL(missing->group);
	return groups & BIT_ULL(missing->group) &&
	       !group_exists(stream, missing->group);
}

/* One line for each reason. @groups are those asked for by name, if any. */
void explain_missing(const struct pcm_stream *stream, u64 groups)
{
	bool told[PCM_MAX_MISSING] = {};
	unsigned int i, j, more;

	for (i = 0; i < stream->nr_missing; i++) {
		const struct pcm_missing_record *first = &stream->missing[i];

		if (told[i] || !worth_telling(stream, first, groups))
			continue;
		for (more = 0, j = i + 1; j < stream->nr_missing; j++) {
			if (strcmp(stream->missing[j].text, first->text) != 0)
				continue;
			told[j] = true;
			more++;
		}
		if (more)
			warnx("no %s and %u more: %s", first->metric, more,
			      first->text);
		else
			warnx("no %s: %s", first->metric, first->text);
	}
}

const char *why_absent(const struct pcm_stream *stream, const struct pcm_metric *metric)
{
	unsigned int i;

	if (pcm_is_owners_metric(metric))
		return "only the rows of --per cgroup and --per process have it";
	for (i = 0; i < stream->nr_missing; i++)
		if (!strcmp(stream->missing[i].metric, metric->name))
			return stream->missing[i].text;
	if (pcm_metric_exists(metric, &stream->instances[0]->node))
		return "only other instances have it, such as the total";
	return "it was not collected";
}

/* Returns NULL unless the reason lies with cgroups and processes. */
const char *why_not_owned(const struct pcm_rows *rows, const struct pcm_metric *metric)
{
	if (!rows->owners || !pcm_metric_exists(metric, &rows->stream->instances[0]->node))
		return NULL;
	if (metric->numerator[0] == PCM_Q_PACKAGE_ENERGY)
		return "a socket's energy is shared out only if all of its CPUs are sampled";
	return "it cannot be split among cgroups or processes; add a kind such as total to --per";
}
