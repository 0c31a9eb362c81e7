// SPDX-License-Identifier: GPL-2.0
/* pcmdump check: try each group for a moment, and say what came of it. */
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "cpus.h"
#include "device.h"
#include "print.h"
#include "stacks.h"
#include "trial.h"
#include "wrap.h"

static pcm_printf(2, 3) void say(const char *label, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		err(EXIT_FAILURE, "vasprintf");
	va_end(args);
	print_wrapped(stdout, label, text);
	free(text);
}

static void print_unsampled(const struct pcm_stream *stream)
{
	static const char *const causes[NR_ABSENCES] = {
		[ABSENT_ISOLATED] =
			"isolated, so pcm keeps off them; -C or the module's cpus setting can add them",
		[ABSENT_BY_SETTING] = "not in the module's cpus setting; -C can add them",
		[ABSENT_OFFLINE] = "offline",
	};
	struct cpu_list absent[NR_ABSENCES] = {};
	bool any = false;
	unsigned int i;

	cpus_absent(stream, absent);
	for (i = 0; i < NR_ABSENCES; i++) {
		char *list = cpus_text(&absent[i], "cpu");

		if (list)
			say(any ? "" : "not sampled", "%s: %s", list, causes[i]);
		any |= !!list;
		free(list);
	}
}

static void print_machine(const struct pcm_stream *stream)
{
	const struct pcm_header_record *header = &stream->header;
	unsigned int counts[PCM_MAX_KINDS] = {}, i;
	struct pcm_error line = {};

	say("CPU", "%s", header->brand + strspn(header->brand, " "));
	say("", "%s, family %u, model %u, stepping %u%s",
	    *header->generation ? header->generation : "unknown model",
	    header->family, header->model, header->stepping,
	    header->flags & PCM_HEADER_HYPERVISOR ? ", in a VM" : "");

	for (i = 0; i < stream->nr_instances; i++)
		counts[stream->instances[i]->node.kind]++;
	for (i = 0; i < PCM_NR_KINDS; i++)
		if (counts[i] && i != PCM_KIND_TOTAL)
			pcm_set_error(&line, "%s%s%u %s%s", line.text,
				      *line.text ? ", " : "", counts[i],
				      pcm_kinds[i].name,
				      counts[i] == 1 ? "" : "s");
	say("topology", "%s", line.text);
	print_unsampled(stream);
	say("module", "pcm %s on Linux %s%s", header->version, header->kernel,
	    header->flags & PCM_HEADER_RESTRICTED ?
	    "; without CAP_PERFMON, you get only what its settings collect" : "");
}

/* Without the module, all that is known is what the kernel tells anyone. */
static void print_bare_machine(void)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	char line[256], brand[128] = "unknown";

	while (file && fgets(line, sizeof(line), file))
		if (sscanf(line, "model name : %127[^\n]", brand) == 1)
			break;
	if (file)
		fclose(file);
	say("CPU", "%s", brand);
	say("topology", "%ld cpus", sysconf(_SC_NPROCESSORS_ONLN));
}

static const char *why_missing(const struct pcm_stream *stream,
			       const struct pcm_metric *metric, bool *expected)
{
	unsigned int i;

	for (i = 0; i < stream->nr_missing; i++) {
		const struct pcm_missing_record *missing = &stream->missing[i];

		if (!strcmp(missing->metric, metric->name)) {
			*expected = pcm_absence_is_normal(missing);
			return missing->text;
		}
	}
	return "the module gives no reason";
}

static const char *const advice[PCM_NR_STATUSES] = {
	[PCM_STATUS_GAP] =
		"counting is interrupted again and again; another tool may be writing the counters, see dmesg",
	[PCM_STATUS_OFFLINE] = "its CPUs are offline; bring one online",
	[PCM_STATUS_TAKEN] =
		"counters taken by perf, the NMI watchdog or another tool; stop it, or set kernel.nmi_watchdog=0",
	[PCM_STATUS_FAULTY] =
		"faulty counters, which stand still or give nonsense, as when a tool freezes them or a hypervisor filters their events; see dmesg",
	[PCM_STATUS_PARTIAL] =
		"some CPUs or boxes lack it, or are left out; see 'pcmdump --per all', dmesg and the module's cpus setting",
};

/* A sum says only "partial". Its members know why. */
static u32 member_statuses(const struct pcm_stream *stream,
			   const struct pcm_metric *metric)
{
	bool used[PCM_NR_QUANTITIES] = {};
	const struct pcm_column *column;
	u32 statuses = 0;
	unsigned int i;

	pcm_metric_quantities(metric, used);
	for (i = 0; i < stream->nr_instances; i++)
		for_each_column(column, stream->instances[i])
			if (column->quantity < PCM_NR_QUANTITIES &&
			    used[column->quantity] &&
			    column->status < PCM_NR_STATUSES)
				statuses |= BIT(column->status);
	return statuses;
}

/* Returns NULL if nothing is wrong. */
static const char *why_unsound(const struct pcm_stream *stream,
			       const struct pcm_metric *metric, u32 status)
{
	static const u8 worst_first[] = {
		PCM_STATUS_FAULTY, PCM_STATUS_TAKEN, PCM_STATUS_OFFLINE,
		PCM_STATUS_GAP,
	};
	u32 left_out = stream->instances[0]->node.incomplete;
	size_t i;

	if (status & BIT(PCM_STATUS_PARTIAL))
		status |= member_statuses(stream, metric);
	for (i = 0; i < ARRAY_SIZE(worst_first); i++)
		if (status & BIT(worst_first[i]))
			return advice[worst_first[i]];
	if (metric->kinds & BIT(PCM_KIND_CHANNEL) &&
	    trial_all_silent(stream, PCM_KIND_CHANNEL))
		return "no channel has any traffic, so their counters probably do not work";
	if (!(status & BIT(PCM_STATUS_PARTIAL)))
		return NULL;
	if (left_out & metric->kinds & (BIT(PCM_KIND_CPU) | BIT(PCM_KIND_SOCKET)))
		return "the total lacks the CPUs that are not sampled";
	return advice[PCM_STATUS_PARTIAL];
}

/* Names the boxes of @kind that have never counted. */
static void print_silent(const struct pcm_stream *stream, unsigned int kind,
			 const char *guess)
{
	char *names;
	unsigned int i;
	size_t size;
	FILE *file;

	file = must(open_memstream(&names, &size));
	for (i = 0; i < stream->nr_instances; i++)
		if (stream->instances[i]->node.kind == kind &&
		    trial_is_silent(stream->instances[i]))
			fprintf(file, "%s%s", ftell(file) ? ", " : "",
				stream->instances[i]->about.name);
	if (fclose(file))
		must(NULL);
	if (size)
		say("", "%s: no traffic, so probably %s", names, guess);
	free(names);
}

/* One line for each reason, with the metrics that it affects */
static void print_reasons(const struct pcm_rows *rows, const char **reasons)
{
	unsigned int i, j;

	for (i = 0; i < rows->nr_metrics; i++) {
		struct pcm_error names = {};
		const char *reason = reasons[i];

		if (!reason)
			continue;
		for (j = i; j < rows->nr_metrics; j++) {
			if (!reasons[j] || strcmp(reasons[j], reason) != 0)
				continue;
			pcm_set_error(&names, "%s%s%s", names.text,
				      j > i ? ", " : "", rows->metrics[j]->name);
			reasons[j] = NULL;
		}
		say("", "%s: %s", names.text, reason);
	}
}

/* Returns whether any metric of the group works. */
static bool judge(const char *label, const struct pcm_rows *rows)
{
	const struct pcm_node *total = &rows->stream->instances[0]->node;
	unsigned int nr_working = 0, nr_faults = 0, nr_alike = 0, i;
	bool tried = trial_has_values(rows);
	const char *reasons[MAX_SHOWN] = {};

	for (i = 0; i < rows->nr_metrics; i++) {
		const struct pcm_result *result = NULL;
		bool expected = false;

		if (tried)
			result = &rows->rows[0]->values[i];
		if (!pcm_metric_exists(rows->metrics[i], total)) {
			reasons[i] = why_missing(rows->stream, rows->metrics[i],
						 &expected);
		} else if (result) {
			reasons[i] = why_unsound(rows->stream, rows->metrics[i],
						 result->status);
			nr_working += !reasons[i] || result->known;
		} else {
			nr_working++;
		}
		nr_faults += reasons[i] && !expected;
		nr_alike += reasons[i] && reasons[0] &&
			    !strcmp(reasons[i], reasons[0]);
	}

	if (nr_alike == rows->nr_metrics) {
		say(label, "%s: %s", nr_working ? "partly" : "no", reasons[0]);
	} else {
		say(label, "%s", !nr_working ? "no" : nr_faults ? "partly" :
		    tried ? "fine" :
		    "untried: its first window would take too long; run as root");
		print_reasons(rows, reasons);
	}
	if (tried && !trial_all_silent(rows->stream, PCM_KIND_CHANNEL))
		print_silent(rows->stream, PCM_KIND_CHANNEL, "empty");
	if (tried)
		print_silent(rows->stream, PCM_KIND_LINK, "unused");
	return nr_working;
}

static void print_stacks(const struct pcm_stream *stream)
{
	for (unsigned int i = 0; i < stream->nr_instances; i++) {
		const struct pcm_instance *stack = stream->instances[i];

		if (stack->node.kind != PCM_KIND_STACK)
			continue;
		if (!stream->nr_devices) {
			say("", "devices unknown: " DEVICES_UNKNOWN);
			return;
		}
		say("", "%s: %s", stack->about.name,
		    stack_devices(pcm_stream_devices(stream, stack)));
	}
}

static bool check_group(unsigned int group)
{
	const struct pcm_metric *metrics[MAX_SHOWN], *metric;
	struct pcm_rows rows = { .metrics = metrics };
	struct pcm_error error;
	bool works;

	pcm_for_each_metric(metric)
		if (metric->group == group)
			metrics[rows.nr_metrics++] = metric;
	if (trial_run(&rows, BIT_ULL(group), &error)) {
		say(pcm_group_names[group], "no: %s", error.text);
		return false;
	}
	works = judge(pcm_group_names[group], &rows);
	if (works && device_rotates())
		say("", "counters are short, so some of its events take turns and are estimates");
	print_stacks(rows.stream);
	trial_free(&rows);
	return works;
}

int cmd_check(struct options *options)
{
	struct pcm_stream *stream;
	struct pcm_error error;
	bool usable, works = false;
	unsigned int group;
	sigset_t signals;

	/* It takes a moment, and must get to unload a module that it loaded. */
	sigfillset(&signals);
	sigprocmask(SIG_BLOCK, &signals, NULL);

	usable = device_open(&error) >= 0;
	stream = usable ? trial_start(PCM_GROUPS_DEFAULT, &error) ?:
			  trial_start(0, &error) : NULL;
	if (stream) {
		print_machine(stream);
		pcm_stream_free(stream);
	} else {
		print_bare_machine();
		say("module", "no: %s", error.text);
	}

	for (group = 0; group < PCM_NR_GROUPS; group++) {
		if (usable)
			works |= check_group(group);
		else
			say(pcm_group_names[group], "no: it needs the module");
	}
	output_close(stdout, NULL);
	return works ? EXIT_SUCCESS : EXIT_FAILURE;
}
