// SPDX-License-Identifier: GPL-2.0
/* Findings for people. */
#include <string.h>

#include "explanation.h"
#include "pcmdump.h"
#include "scope.h"
#include "wrap.h"

static void print_finding(FILE *file, const struct pcm_finding *finding)
{
	char text[sizeof(finding->text) + sizeof(" (estimated).")];

	snprintf(text, sizeof(text), "%s%s.", finding->text,
		 finding->evidence[0].estimated ? " (estimated)" : "");
	print_wrapped(file, finding->rule, text);
	print_wrapped(file, "", finding->advice);
}

static bool is_same_case(const struct pcm_unmeasured *a, const struct pcm_unmeasured *b)
{
	return !strcmp(a->why, b->why) && !strcmp(a->subject, b->subject);
}

static bool is_first_of_case(const struct pcm_findings *findings, const struct pcm_unmeasured *one)
{
	for (const struct pcm_unmeasured *each = findings->unmeasured; each < one; each++)
		if (is_same_case(each, one))
			return false;
	return true;
}

/* With all the later rules that went unmeasured in the same way */
static void print_unmeasured(FILE *file, const char *label, const struct pcm_unmeasured *first,
			     const struct pcm_unmeasured *end)
{
	FILE *line;
	size_t size;
	char *text;

	line = must(open_memstream(&text, &size));
	for (const struct pcm_unmeasured *each = first; each < end; each++)
		if (is_same_case(each, first))
			fprintf(line, "%s%s", each == first ? "" : ", ", each->rule);
	fprintf(line, "%s%s: %s", *first->subject ? " on " : "", first->subject, first->why);
	fclose(line);
	print_wrapped(file, label, must(text));
	free(text);
}

void explanation_text(FILE *file, const struct pcm_findings *findings,
		      const struct pcm_stream *stream)
{
	const struct pcm_unmeasured *first = findings->unmeasured;
	const struct pcm_unmeasured *end = first + findings->nr_unmeasured;
	char *scope = scope_name(stream);

	fprintf(file, "Over %.3f s, %s: ", (double)findings->window_ns / 1e9, scope);
	free(scope);
	if (findings->nr_found)
		fprintf(file, "%u finding%s\n", findings->nr_found,
			findings->nr_found > 1 ? "s, the weightiest first" : "");
	else
		fputs(findings->nr_applied ? "nothing stands out\n" : "nothing was measured\n",
		      file);

	for (unsigned int i = 0; i < findings->nr_found; i++) {
		fputc('\n', file);
		print_finding(file, &findings->found[i]);
	}
	if (first < end)
		fputc('\n', file);
	for (const struct pcm_unmeasured *each = first; each < end; each++)
		if (is_first_of_case(findings, each))
			print_unmeasured(file, each == first ? "not measured" : "", each, end);
}
