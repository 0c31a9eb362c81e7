// SPDX-License-Identifier: GPL-2.0
/* Says how much of the machine a command's summary covers. */
#include <errno.h>
#include <string.h>

#include "cpus.h"
#include "scope.h"

/* The kinds of which the stream has some instances, but not all */
static u32 partial_kinds(const struct pcm_stream *stream)
{
	unsigned int i;
	u32 kinds = 0;

	for (i = 0; i < stream->nr_instances; i++)
		kinds |= BIT(stream->instances[i]->node.kind);
	return kinds & stream->instances[0]->node.incomplete;
}

/* "whole machine", "cpus 0-3", "socket 1" or "part of the machine"; free it. */
char *scope_name(const struct pcm_stream *stream)
{
	u32 partial = partial_kinds(stream);
	unsigned int kind = partial & BIT(PCM_KIND_CPU) ? PCM_KIND_CPU :
							  PCM_KIND_SOCKET;
	struct cpu_list list = {};

	if (partial & BIT(kind))
		cpus_of_stream(stream, kind, &list);
	return cpus_text(&list, pcm_kinds[kind].name) ?:
	       must(strdup(partial ? "part of the machine" : "whole machine"));
}

/* Ends the line that has been begun. @own: the command has rows of its own. */
void scope_print(FILE *file, const struct pcm_stream *stream, bool own)
{
	u32 partial = partial_kinds(stream);
	char *name = scope_name(stream);

	fprintf(file, own ? "all but the command's own rows cover %s%s\n" :
			    "the figures cover %s%s, not only the command\n",
		partial ? "" : "the ", name);
	if (partial & BIT(PCM_KIND_CPU))
		fputs("other CPUs count only in what a core or socket measures as a whole\n",
		      file);
	free(name);
}

/* For the formats that have no place for it */
void scope_warn(const struct pcm_stream *stream, bool own)
{
	fprintf(stderr, "%s: ", program_invocation_short_name);
	scope_print(stderr, stream, own);
}
