// SPDX-License-Identifier: GPL-2.0
/* pcmdump info: what a recording holds. */
#include <stdarg.h>

#include "clock.h"
#include "jsonout.h"
#include "print.h"
#include "scope.h"

/* As JSON, or else as lines */
struct facts {
	FILE *file;
	struct json_object *object;
};

struct marks_seen {
	u64 nr_begun;
	struct pcm_mark_record trigger;
};

static void note_mark(const struct pcm_mark_record *mark, void *data)
{
	struct marks_seen *seen = data;

	seen->nr_begun += mark->kind == PCM_MARK_BEGIN;
	if (mark->kind == PCM_MARK_TRIGGER)
		seen->trigger = *mark;
}

typedef void add_t(struct json_object *object, const char *key, const char *text);

/* @add says what it is in JSON. An empty fact is left out. */
static pcm_printf(4, 5) void tell(struct facts *facts, const char *key,
				  add_t *add, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		must(NULL);
	va_end(args);
	if (*text && facts->object)
		add(facts->object, key, text);
	else if (*text)
		fprintf(facts->file, "%-14s %s\n", key, text);
	free(text);
}

static void tell_seconds(struct facts *facts, const char *key, u64 ns)
{
	tell(facts, key, add_decimal, "%.9g", (double)ns / 1e9);
}

static void list_instances(FILE *list, const struct pcm_stream *stream)
{
	for (unsigned int kind = PCM_KIND_SOCKET; kind < PCM_NR_KINDS; kind++) {
		unsigned int count = pcm_stream_count(stream, kind);

		if (count)
			fprintf(list, ", %u %s%s", count, pcm_kinds[kind].name,
				count > 1 ? "s" : "");
	}
}

static void list_groups(FILE *list, const struct pcm_stream *stream)
{
	for (unsigned int group = 0; group < PCM_NR_GROUPS; group++)
		if (stream->header.groups & BIT_ULL(group))
			fprintf(list, ", %s", pcm_group_names[group]);
}

static void list_events(FILE *list, const struct pcm_stream *stream)
{
	for (unsigned int i = 0; i < PCM_MAX_EVENTS; i++)
		if (stream->events[i].name)
			fprintf(list, ", %s", stream->events[i].name);
}

static void list_missing(FILE *list, const struct pcm_stream *stream)
{
	for (unsigned int i = 0; i < stream->nr_missing; i++)
		if (!pcm_absence_is_normal(&stream->missing[i]))
			fprintf(list, ", %s", stream->missing[i].metric);
}

static void tell_list(struct facts *facts, const char *key, const struct pcm_stream *stream,
		      void (*fill)(FILE *list, const struct pcm_stream *stream))
{
	size_t size;
	char *text;
	FILE *list = must(open_memstream(&text, &size));

	fill(list, stream);
	fclose(list);
	tell(facts, key, add_string, "%s", size ? text + strlen(", ") : "");
	free(text);
}

static void tell_all(struct facts *facts, const struct pcm_stream *stream, struct marks_seen *seen)
{
	const struct pcm_header_record *header = &stream->header;
	char *scope = scope_name(stream), time[UTC_MAX];

	format_utc(time, UTC_TIME, header->realtime_ns);
	tell(facts, "format", add_string, "%u.%u", header->major, header->minor);
	tell(facts, "module", add_string, "%s", header->version);
	tell(facts, "kernel", add_string, "%s", header->kernel);
	tell(facts, "cpu", add_string, "%s", header->brand);
	tell(facts, "generation", add_string, "%s", header->generation);
	tell_list(facts, "instances", stream, list_instances);
	tell(facts, "scope", add_string, "%s", scope);
	tell(facts, "start", add_string, "%s", time);
	tell_seconds(facts, "duration_s", pcm_stream_elapsed_ns(stream));
	tell_seconds(facts, "interval_s", header->interval_ns);
	tell(facts, "samples", add_decimal, "%llu", stream->nr_ticks);
	tell(facts, "skipped_ticks", add_decimal, "%llu", pcm_stream_skipped(stream));
	tell(facts, "plain_bytes", add_decimal, "%llu",
	     stream->source.offset + stream->source.used);
	tell_list(facts, "groups", stream, list_groups);
	tell_list(facts, "events", stream, list_events);
	tell_list(facts, "missing", stream, list_missing);
	if (pcm_stream_splits(stream, PCM_CONFIG_CGROUPS))
		tell(facts, "per", add_string, "cgroup%s",
		     pcm_stream_splits(stream, PCM_CONFIG_PROCESSES) ? ", process" : "");
	if (seen->nr_begun)
		tell(facts, "phases", add_decimal, "%llu", seen->nr_begun);
	pcm_make_printable(seen->trigger.name);
	tell(facts, "trigger", add_string, "%s", seen->trigger.name);
	if (seen->trigger.ns >= header->monotonic_ns && *seen->trigger.name)
		tell_seconds(facts, "trigger_s", seen->trigger.ns - header->monotonic_ns);
	free(scope);
}

int cmd_info(struct options *options)
{
	const char *name = options->words[0];
	struct marks_seen seen = {};
	struct facts facts = {};
	struct pcm_stream *stream;
	enum pcm_step step;

	if (!name)
		errx(EXIT_USAGE, "info needs a FILE, or - for standard input");
	if (options->format != &format_table && options->format != &format_json)
		errx(EXIT_USAGE, "--format: info has only table and json");
	stream = open_recording(&name, options->output);
	stream->on_mark = note_mark;
	stream->mark_data = &seen;
	do {
		step = pcm_stream_next(stream);
	} while (step != PCM_STEP_END && step != PCM_STEP_ERROR);

	facts.file = output_open(options->output);
	output_truncate(facts.file, options->output);
	if (options->format == &format_json)
		facts.object = must(json_object_new_object());
	tell_all(&facts, stream, &seen);
	if (facts.object) {
		write_object(facts.object, facts.file);
		fputc('\n', facts.file);
	}
	output_close(facts.file, options->output);
	return close_recording(stream, name, step);
}
