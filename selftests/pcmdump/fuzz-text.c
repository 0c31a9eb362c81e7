// SPDX-License-Identifier: GPL-2.0
/* Any text as events, a formula, a rule, a mark, a time or a list. $PMUS is from pmus.sh. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "marks.h"
#include "pcmdump.h"
#include "stream.h"
#include "trigger.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* What is accepted has a safe name, and its printed form means the same. */
static void try_events(const char *text)
{
	static struct event_list first, again;
	static struct pmus pmus;
	struct pcm_error error;
	unsigned int i;
	char *printed;
	size_t size;
	FILE *file;

	if (!pmus.root) {
		pmus_scan(&pmus, must(getenv("PMUS")));
		lists_open(&pmus.lists, must(getenv("PCM_EVENT_LISTS")), "GenuineIntel-6-2D-7");
		assert(pmus.lists.first);
	}
	first.count = 0;
	again.count = 0;
	if (parse_events(text, &pmus, &first, &error))
		return;
	for (i = 0; i < first.count; i++)
		assert(pcm_event_name_valid(first.events[i].name));

	file = must(open_memstream(&printed, &size));
	print_events(&first, file);
	fclose(file);
	parse_events(printed, &pmus, &again, &error);
	assert(again.count == first.count);
	assert(!memcmp(first.events, again.events,
		       first.count * sizeof(*first.events)));
	free(printed);
}

/* What is accepted has a safe name, and a value that is a number or none. */
static void try_formula(const char *text)
{
	struct pcm_error error = {};
	struct formula *formula = formula_parse(text, &error);
	struct operand *operand;
	double result;

	if (!formula) {
		assert(*error.text && !strpbrk(error.text, "\e\n\r"));
		return;
	}
	assert(pcm_event_name_valid(formula->name));
	for_each_operand(operand, formula) {
		assert(operand->position && operand->position <= strlen(text));
		operand->value = operand->position % 4;
	}
	assert(!formula_eval(formula, &result) || isfinite(result));
	formula_free(formula);
}

/* What is accepted is printable, and its printed form means the same. */
static void try_rule(char *text)
{
	struct pcm_trigger first, again;
	char printed[sizeof(first.text)];
	struct pcm_error error = {};

	if (pcm_trigger_parse(&first, text, &error)) {
		assert(*error.text && !strpbrk(error.text, "\e\n\r"));
		return;
	}
	assert(*first.instances && *first.metric && isfinite(first.threshold));
	assert(!strpbrk(first.text, "\e\n\r"));
	stpcpy(printed, first.text);
	if (pcm_trigger_parse(&again, printed, &error))
		abort();
	assert(!strcmp(first.instances, again.instances) && !strcmp(first.metric, again.metric));
	assert(first.above == again.above && first.threshold == again.threshold);
	assert(first.for_ns == again.for_ns);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *text = must(strndup((const char *)data, size));
	char *copy = must(strdup(text));
	size_t length = strlen(text) + 1;
	struct metric_names metrics = {};
	struct cpu_list cpus = {};
	struct pcm_error error;
	u64 number = 0;
	enum pcm_grouping by = PCM_BY_NOTHING;
	struct pcm_selection selection = {};
	struct pcm_mark_record mark;
	bool phases = false;
	u32 kinds = 0;

	try_events(text);
	try_formula(text);
	try_rule(memcpy(copy, text, length));
	if (!parse_mark(memcpy(copy, text, length), &mark, &error))
		assert(*mark.name && !mark.name[PCM_MAX_MARK_NAME]);
	if (!parse_size(memcpy(copy, text, length), &number, &error))
		assert(number);
	if (!parse_time(memcpy(copy, text, length), &number, &error))
		assert(number);
	if (!parse_count(memcpy(copy, text, length), &number, &error))
		assert(number);
	if (!parse_cpus(memcpy(copy, text, length), &cpus, &error))
		assert(cpus.size && cpus.bits[cpus.size - 1]);
	if (!parse_kinds(memcpy(copy, text, length), &kinds, &by, &phases, &error))
		assert((kinds || by || phases) && kinds < BIT(PCM_NR_KINDS));
	number = 0;
	if (!parse_groups(memcpy(copy, text, length), &number, &error))
		assert(number && number <= PCM_GROUPS_ALL);
	if (!parse_metrics(memcpy(copy, text, length), &metrics, &error))
		assert(metrics.count);
	if (!pcm_select_pids(&selection, memcpy(copy, text, length), &error))
		assert(selection.nr_pids && selection.pids[0]);
	if (!pcm_select_cgroup(&selection, memcpy(copy, text, length), &error))
		assert(*selection.paths[0] == '/' && !strstr(selection.paths[0], "//"));
	free(selection.paths[0]);
	free(copy);
	free(text);
	return 0;
}
