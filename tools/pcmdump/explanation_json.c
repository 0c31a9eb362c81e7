// SPDX-License-Identifier: GPL-2.0
/* Findings as one JSON object. */
#include <float.h>

#include "explanation.h"
#include "jsonout.h"
#include "print.h"
#include "scope.h"

static struct json_object *add_array(struct json_object *object, const char *key)
{
	struct json_object *array = must(json_object_new_array());

	add_member(object, key, array);
	return array;
}

static struct json_object *append(struct json_object *array, struct json_object *element)
{
	if (json_object_array_add(array, must(element)))
		must(NULL);
	return element;
}

static void add_real(struct json_object *object, const char *key, double number, int decimals)
{
	char digits[2 * DBL_MAX_10_EXP];

	snprintf(digits, sizeof(digits), "%.*f", decimals, number);
	add_decimal(object, key, digits);
}

static void fill_evidence(struct json_object *object, const struct pcm_evidence *evidence)
{
	add_string(object, "subject", evidence->subject);
	add_string(object, "name", evidence->name);
	add_real(object, "value", evidence->value, 3);
	add_string(object, "unit", evidence->unit);
	add_member(object, "estimated", must(json_object_new_boolean(evidence->estimated)));
}

static void fill_finding(struct json_object *object, const struct pcm_finding *finding)
{
	struct json_object *array;
	unsigned int i;

	add_string(object, "rule", finding->rule);
	add_real(object, "weight", finding->weight, 0);
	add_string(object, "text", finding->text);
	add_string(object, "advice", finding->advice);
	if (*finding->cgroup)
		add_string(object, "cgroup", finding->cgroup);
	array = add_array(object, "instances");
	for (i = 0; i < finding->nr_instances; i++)
		append(array, json_object_new_string(finding->instances[i]->about.name));
	array = add_array(object, "evidence");
	for (i = 0; i < finding->nr_evidence; i++)
		fill_evidence(append(array, json_object_new_object()), &finding->evidence[i]);
}

static void fill_unmeasured(struct json_object *object, const struct pcm_unmeasured *unmeasured)
{
	add_string(object, "rule", unmeasured->rule);
	add_string(object, "metric", unmeasured->metric);
	add_string(object, "subject", *unmeasured->subject ? unmeasured->subject : NULL);
	add_string(object, "why", unmeasured->why);
}

void explanation_json(FILE *file, const struct pcm_findings *findings,
		      const struct pcm_stream *stream)
{
	struct json_object *object = must(json_object_new_object()), *array;
	char *scope = scope_name(stream);
	char seconds[PCM_NUMBER_MAX];
	unsigned int i;

	put_seconds(seconds, findings->window_ns);
	add_decimal(object, "elapsed_s", seconds);
	add_string(object, "scope", scope);
	free(scope);
	add_integer(object, "rules_applied", findings->nr_applied);
	array = add_array(object, "findings");
	for (i = 0; i < findings->nr_found; i++)
		fill_finding(append(array, json_object_new_object()), &findings->found[i]);
	array = add_array(object, "not_measured");
	for (i = 0; i < findings->nr_unmeasured; i++)
		fill_unmeasured(append(array, json_object_new_object()), &findings->unmeasured[i]);
	write_object(object, file);
	fputc('\n', file);
}
