// SPDX-License-Identifier: GPL-2.0
/* pcmdump check: try each group for a moment, and say what came of it. */
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "device.h"
#include "print.h"

#define TRIAL_US	20000
#define LABEL_WIDTH	17
#define LINE_WIDTH	80

/* Prints @label, then @text, wrapped and indented. */
static void print_line(const char *label, const char *text)
{
	const size_t room = LINE_WIDTH - LABEL_WIDTH;

	do {
		size_t length = strlen(text);
		const char *space;

		if (length > room) {
			space = memrchr(text, ' ', room + 1);
			length = space ? (size_t)(space - text) : room;
		}
		printf("%-*s%.*s\n", LABEL_WIDTH, label, (int)length, text);
		text += length + strspn(text + length, " ");
		label = "";
	} while (*text);
}

static pcm_printf(2, 3) void say(const char *label, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		err(EXIT_FAILURE, "vasprintf");
	va_end(args);
	print_line(label, text);
	free(text);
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

/* Returns a stream that ends by itself, past its header; or NULL. */
static struct pcm_stream *try_groups(u64 groups, struct pcm_error *error)
{
	static struct options options;
	struct pcm_stream *stream;
	int fd;

	device_close();
	options.groups = groups;
	fd = device_open(error);
	if (fd < 0 || device_start(&options, 0, error))
		return NULL;
	usleep(TRIAL_US);
	device_stop();
	stream = must(pcm_stream_new(fd));
	read_header(stream, DEVICE_PATH);
	return stream;
}

static const char *why_missing(const struct pcm_stream *stream,
			       const struct pcm_metric *metric, bool *expected)
{
	unsigned int i;

	for (i = 0; i < stream->nr_missing; i++) {
		const struct pcm_missing_record *missing = &stream->missing[i];

		if (!strcmp(missing->metric, metric->name)) {
			*expected = missing->reason == PCM_REASON_NOT_ON_MODEL;
			return missing->text;
		}
	}
	return "the module gives no reason";
}

/* Returns NULL if nothing is wrong. */
static const char *why_unsound(const struct pcm_result *result)
{
	static const char *const reasons[PCM_NR_STATUSES] = {
		[PCM_STATUS_OFFLINE] = "its CPUs are offline; bring one online",
		[PCM_STATUS_TAKEN] =
			"counters taken by perf, the NMI watchdog or another tool; stop it, or set kernel.nmi_watchdog=0",
		[PCM_STATUS_FAULTY] = "the hardware gives nonsense; see dmesg",
		[PCM_STATUS_PARTIAL] =
			"some CPUs or boxes lack it, or are left out; see 'pcmdump --per all', dmesg and the module's cpus setting",
	};
	unsigned int i;

	for (i = 0; i < PCM_NR_STATUSES; i++)
		if (result->status & BIT(i) && reasons[i])
			return reasons[i];
	return NULL;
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
	const char *reasons[MAX_SHOWN] = {};

	for (i = 0; i < rows->nr_metrics; i++) {
		const struct pcm_result *result = NULL;
		bool expected = false;

		if (rows->nr_rows && rows->rows[0]->taken)
			result = &rows->rows[0]->values[i];
		if (!pcm_metric_exists(rows->metrics[i], total)) {
			reasons[i] = why_missing(rows->stream, rows->metrics[i],
						 &expected);
		} else {
			reasons[i] = result ? why_unsound(result) : NULL;
			nr_working += !reasons[i] || result->known;
		}
		nr_faults += reasons[i] && !expected;
		nr_alike += reasons[i] && reasons[0] &&
			    !strcmp(reasons[i], reasons[0]);
	}

	if (nr_alike == rows->nr_metrics) {
		say(label, "%s: %s", nr_working ? "partly" : "no", reasons[0]);
	} else {
		say(label, "%s", !nr_working ? "no" : nr_faults ? "partly" : "fine");
		print_reasons(rows, reasons);
	}
	return nr_working;
}

static bool check_group(unsigned int group)
{
	const struct pcm_metric *metrics[MAX_SHOWN], *metric;
	struct pcm_rows rows = {
		.metrics = metrics, .kinds = BIT(PCM_KIND_TOTAL),
	};
	struct pcm_error error;
	enum pcm_step step;
	bool works;

	rows.stream = try_groups(BIT_ULL(group), &error);
	if (!rows.stream) {
		say(pcm_group_names[group], "no: %s", error.text);
		return false;
	}
	pcm_for_each_metric(metric)
		if (metric->group == group)
			metrics[rows.nr_metrics++] = metric;
	do {
		step = pcm_rows_next(&rows);
	} while (step != PCM_STEP_END && step != PCM_STEP_ERROR);
	if (step == PCM_STEP_ERROR)
		errx(EXIT_FAILURE, "%s: %s", DEVICE_PATH, rows.stream->error.text);
	pcm_rows_take(&rows, true);

	works = judge(pcm_group_names[group], &rows);
	pcm_rows_free(&rows);
	pcm_stream_free(rows.stream);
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
	stream = usable ? try_groups(PCM_GROUPS_DEFAULT, &error) ?:
			  try_groups(0, &error) : NULL;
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
