// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <search.h>

#include "jsonout.h"
#include "results.h"
#include "scope.h"
#include "sheet.h"

#define MAX_FILE_BYTES	(32 << 20)

const char *const fact_names[NR_FACTS] = { "cpu", "cpus", "kernel", "scope" };

static int compare_results(const void *left, const void *right)
{
	const struct result *a = left, *b = right;

	return strcmp(a->instance, b->instance) ?: strcmp(a->metric, b->metric);
}

/* Returns NULL if there is none. */
struct result *results_find(const struct results *results, const char *instance,
			    const char *metric)
{
	struct result key = { (char *)instance, (char *)metric };
	struct result **found = tfind(&key, &results->tree, compare_results);

	return found ? *found : NULL;
}

struct result *results_get(struct results *results, const char *instance, const char *metric)
{
	struct result *result = results_find(results, instance, metric);

	if (result)
		return result;
	if (results->count == MAX_RESULTS)
		errx(EXIT_FAILURE,
		     "over the limit of %d results; choose fewer with --per or --show",
		     MAX_RESULTS);
	result = must(calloc(1, sizeof(*result)));
	result->instance = must(strdup(instance));
	result->metric = must(strdup(metric));
	must(tsearch(result, &results->tree, compare_results));
	results->list[results->count++] = result;
	return result;
}

void results_note_machine(struct results *results, const struct pcm_stream *stream)
{
	char *scope = scope_name(stream);

	snprintf(results->facts[FACT_CPU], FACT_MAX, "%s", stream->header.brand);
	snprintf(results->facts[FACT_CPUS], FACT_MAX, "%u", pcm_stream_count(stream, PCM_KIND_CPU));
	snprintf(results->facts[FACT_KERNEL], FACT_MAX, "%s", stream->header.kernel);
	snprintf(results->facts[FACT_SCOPE], FACT_MAX, "%s", scope);
	free(scope);
}

static const char *status_words(u32 status)
{
	static char text[PCM_NR_STATUSES * sizeof("estimated ")];
	char *end = text;

	for (; status; status &= status - 1)
		end += sprintf(end, "%s%s", end > text ? " " : "",
			       pcm_status_names[__builtin_ctz(status)]);
	return end > text ? text : "ok";
}

static void add_lines(const struct results *results, struct sheet *sheet)
{
	sheet_begin(sheet);
	for (unsigned int i = 0; i < results->count; i++) {
		const struct result *result = results->list[i];
		const struct pcm_moments *moments = &result->moments;
		double deviation = pcm_moments_deviation(moments);

		sheet_text(sheet, result->instance);
		sheet_text(sheet, result->metric);
		if (!sheet->table)
			sheet_number(sheet, moments->count);
		sheet_number(sheet, moments->count ? moments->mean : NAN);
		if (sheet->table)
			deviation = round(1e4 * deviation / fabs(moments->mean)) / 100;
		sheet_number(sheet, deviation);
		sheet_number(sheet, moments->count ? moments->min : NAN);
		sheet_number(sheet, moments->count ? moments->max : NAN);
		sheet_text(sheet, status_words(result->status));
	}
	sheet_end(sheet);
}

void results_print(const struct results *results, FILE *file, const struct options *options)
{
	struct sheet for_people = {
		{ "instance", "metric", "mean", "stddev%", "min", "max", "status" },
		file, &format_table
	};
	struct sheet for_programs = {
		{ "instance", "metric", "runs", "mean", "stddev", "min", "max", "status" },
		file, options->sheet_format
	};
	struct json_object *object;

	if (options->sheet_format == &format_table)
		fprintf(file, "%llu run%s; scope: %s\n\n", results->nr_runs,
			results->nr_runs > 1 ? "s" : "", results->facts[FACT_SCOPE]);
	if (options->sheet_format == &format_json) {
		object = must(json_object_new_object());
		add_integer(object, "runs", results->nr_runs);
		for (int i = 0; i < NR_FACTS; i++)
			add_string(object, fact_names[i], results->facts[i]);
		write_object(object, file);
		fputc('\n', file);
	}
	add_lines(results, options->sheet_format == &format_table ? &for_people : &for_programs);
}

static const char *text_of(struct json_object *object, const char *key, char text[FACT_MAX])
{
	struct json_object *member = json_object_object_get(object, key);

	if (!json_object_is_type(member, json_type_string))
		return NULL;
	snprintf(text, FACT_MAX, "%s", json_object_get_string(member));
	pcm_make_printable(text);
	return text;
}

static double number_of(struct json_object *object, const char *key)
{
	struct json_object *member = json_object_object_get(object, key);

	return json_object_is_type(member, json_type_double) ||
	       json_object_is_type(member, json_type_int) ? json_object_get_double(member) : NAN;
}

/* Returns false if @object is not what results_print() writes there. */
static bool take_object(struct results *results, struct json_object *object)
{
	char instance[FACT_MAX], metric[FACT_MAX], status[FACT_MAX];
	double runs = number_of(object, "runs");
	struct result *result;

	if (!(runs >= 0 && runs <= MAX_RUNS))
		return false;
	if (!results->nr_runs) {
		results->nr_runs = (u64)runs;
		for (int i = 0; i < NR_FACTS; i++)
			if (!text_of(object, fact_names[i], results->facts[i]))
				return false;
		return results->nr_runs;
	}
	if (!text_of(object, "instance", instance) || !text_of(object, "metric", metric) ||
	    !text_of(object, "status", status))
		return false;
	result = results_get(results, instance, metric);
	result->moments = (struct pcm_moments){
		floor(runs), number_of(object, "mean"),
		pow(number_of(object, "stddev"), 2) * (runs - 1)
	};
	for (int i = PCM_STATUS_ESTIMATED; i < PCM_NR_STATUSES; i++)
		result->status |= strstr(status, pcm_status_names[i]) ? BIT(i) : 0;
	return true;
}

/* The objects may have been laid out anew, as by jq. It closes @fd. */
void results_read(struct results *results, int fd, const char *name)
{
	struct json_tokener *tokener = must(json_tokener_new());
	char *text = must(calloc(1, MAX_FILE_BYTES + 1)), *at = text;
	FILE *file = must(fdopen(fd, "r"));
	size_t size = fread(text, 1, MAX_FILE_BYTES + 1, file);

	if (ferror(file))
		err(EXIT_FAILURE, "%s", name);
	if (size > MAX_FILE_BYTES)
		errx(EXIT_FAILURE, "%s: over the limit of %d MiB", name, MAX_FILE_BYTES >> 20);
	while (*(at += strspn(at, SPACES))) {
		struct json_object *object;

		object = json_tokener_parse_ex(tokener, at, (int)(text + size - at));
		if (!object || !take_object(results, object))
			errx(EXIT_FAILURE,
			     "%s is neither a recording nor the output of 'pcmdump -r COUNT --format json'",
			     name);
		at += json_tokener_get_parse_end(tokener);
		json_object_put(object);
	}
	json_tokener_free(tokener);
	free(text);
	fclose(file);
}
