// SPDX-License-Identifier: GPL-2.0
/* Any bytes as a recording, through the reader and every format. */
#include <assert.h>
#include <json.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "names.h"
#include "print.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* Whatever the names, every line has the header's cells, and none a formula. */
static void check_csv(const char *text)
{
	unsigned int cells = 0, header_cells = 0;

	assert(!strpbrk(text, "\"\r\t=+@") && !strstr(text, ",-"));
	for (; *text; text++) {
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

static void report(struct pcm_stream *stream, const struct format *format,
		   u64 merge_ns, bool with_formula)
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
	if (choose_metrics(&printer))
		return;
	printer.file = open_memstream(&text, &size);
	print_begin(&printer);
	print_rows(&printer);
	print_end(&printer, true);
	fclose(printer.file);
	if (format == &format_csv)
		check_csv(text);
	if (format == &format_trace || (format == &format_json && size))
		check_json(text);
	free(text);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static const struct format *const formats[] = {
		&format_csv, &format_json, &format_prometheus, &format_table,
		&format_trace,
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
		       choice & 8 ? 0 : 2 * stream->header.interval_ns, choice & 16);
	pcm_stream_free(stream);
	close(fd);
	return 0;
}
