// SPDX-License-Identifier: GPL-2.0
/* Any bytes as a recording, plain or compressed, through the reader, every format and the rules. */
#include <assert.h>
#include <ctype.h>
#include <json.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "explanation.h"
#include "names.h"
#include "print.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* Whatever the names, every line has the header's cells, and none a formula. */
static void check_csv(const char *text)
{
	unsigned int cells = 0, header_cells = 0;

	assert(!strpbrk(text, "\"\r\t=@") && !strstr(text, ",-"));
	for (; *text; text++) {
		/* Only as in a formula's 1e+18 */
		assert(*text != '+' || (cells && text[-1] == 'e' && isdigit(text[-2])));
		cells += *text == ',';
		if (*text != '\n')
			continue;
		header_cells = header_cells ?: cells;
		assert(cells == header_cells);
		cells = 0;
	}
}

static void check_json(const char *text)
{
	struct json_object *object = json_tokener_parse(text);

	assert(object);
	json_object_put(object);
}

static void check_printable(const char *text, size_t size)
{
	for (size_t i = 0; i < size; i++)
		assert(text[i] == '\n' || (text[i] >= ' ' && text[i] <= '~'));
}

static void report(struct pcm_stream *stream, const struct format *format,
		   u64 merge_ns, bool with_formula, bool with_owners)
{
	static struct options options = {
		.kinds = BIT(PCM_NR_KINDS) - 1, .timestamps = true
	};
	struct printer printer = {
		.options = &options, .rows.stream = stream,
		.rows.merge_ns = merge_ns,
	};
	struct pcm_error error;
	size_t size;
	char *text;

	if (!options.formulas[0])
		add_formula("a=instructions/l3_misses/window_s", &options, &error);
	options.nr_formulas = with_formula;
	options.format = format;
	options.by = PCM_BY_NOTHING;
	if (with_owners && pcm_stream_splits(stream, PCM_CONFIG_CGROUPS))
		options.by = with_formula && !format->snapshot &&
			     pcm_stream_splits(stream, PCM_CONFIG_PROCESSES) ? PCM_BY_PROCESS :
									       PCM_BY_CGROUP;
	options.phases = with_formula && !options.by;
	options.from_ns = with_owners ? 0 : merge_ns;
	options.sheet_format = &format_csv;
	options.top = merge_ns && (options.by || !format->snapshot) ? 2 : 0;
	if (format == &format_stats) {
		options.by = PCM_BY_NOTHING;
		options.phases = false;
		options.top = 0;
	}
	if (choose_metrics(&printer)) {
		pcm_owners_clear(&printer.owners);
		return;
	}
	printer.file = open_memstream(&text, &size);
	print_begin(&printer);
	print_rows(&printer);
	print_end(&printer, true);
	fclose(printer.file);
	if (format == &format_csv && !options.by && !options.phases)
		check_csv(text);
	if (format == &format_trace || (format == &format_json && size))
		check_json(text);
	check_printable(text, size);
	free(text);
}

static void explain(struct pcm_stream *stream)
{
	const struct pcm_metric *metrics[PCM_FINDINGS_METRICS];
	struct pcm_rows rows = { .stream = stream, .metrics = metrics };
	struct pcm_findings findings = {};
	enum pcm_step step;
	size_t size;
	char *text;
	FILE *file;

	pcm_findings_prepare(&findings, &rows);
	do {
		step = pcm_rows_next(&rows);
		if (step != PCM_STEP_DRAINED && pcm_rows_take(&rows, step != PCM_STEP_TICK))
			pcm_findings_observe(&findings, &rows);
	} while (step == PCM_STEP_TICK || step == PCM_STEP_DRAINED);
	pcm_findings_judge(&findings, stream);

	file = open_memstream(&text, &size);
	explanation_json(file, &findings, stream);
	explanation_text(file, &findings, stream);
	fclose(file);
	check_json(text);
	check_printable(text, size);
	free(text);
	pcm_rows_free(&rows);
	pcm_findings_free(&findings);
}

/* The rules get a stream of their own, since they read it to its end too. */
static void read_and_explain(int fd)
{
	struct pcm_stream *stream = must(pcm_stream_new(fd));

	if (!lseek(fd, 0, SEEK_SET) && !pcm_stream_read_header(stream))
		explain(stream);
	pcm_stream_free(stream);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static const struct format *const formats[] = {
		&format_csv, &format_json, &format_prometheus, &format_table,
		&format_trace, &format_stats,
	};
	int fd = memfd_create("recording", 0);
	struct pcm_stream *stream = must(pcm_stream_new(fd));
	unsigned int choice = 0;
	size_t i;

	if (pwrite(fd, data, size, 0) != (ssize_t)size)
		abort();
	for (i = 0; i < size; i++)
		choice += data[i];
	if (!pcm_stream_read_header(stream))
		report(stream, formats[choice % (sizeof(formats) / sizeof(void *))],
		       choice & 8 ? 0 : 2 * stream->header.interval_ns, choice & 16, choice & 96);
	pcm_stream_free(stream);
	read_and_explain(fd);
	close(fd);
	return 0;
}
