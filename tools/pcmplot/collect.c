// SPDX-License-Identifier: GPL-2.0
/* Reads a recording into a picture, through pcmdump's printer. */
#include <math.h>
#include <sys/param.h>

#include "picture.h"
#include "series.h"

/* The ticks of the picture are the rows', counted from the first. */
static struct collection {
	struct picture *picture;
	u64 ticks_per_row;
	u64 end;
	unsigned int nr_curves;
} collection;

static u64 ticks_so_far(const struct pcm_stream *stream)
{
	return (stream->tick - stream->first_tick) / collection.ticks_per_row + 1;
}

static void add_value(struct printer *printer, struct series *series, double value, u64 window_ns)
{
	const struct pcm_stream *stream = printer->rows.stream;
	double row_ns = (double)collection.ticks_per_row * (double)stream->header.interval_ns;
	u64 end = ticks_so_far(stream);
	u64 length = (u64)fmax(fmin(round((double)window_ns / row_ns), (double)end), 1);

	if (!series->data && ++collection.nr_curves > MAX_CURVES)
		errx(EXIT_FAILURE, "over the limit of %d curves; choose with --show or --instances",
		     MAX_CURVES);
	series->data = series->data ?: must(calloc(1, sizeof(struct curve)));
	curve_add(series->data, end - length, end, value);
	collection.end = MAX(collection.end, end);
}

static void label_panel(struct panel *panel, const char *metric)
{
	static const struct {
		const char *metric, *label;
	} known[] = {
		{ "freq_mhz", "Busy frequency (MHz)" }, { "ipc", "Instructions per cycle" },
		{ "mem_bytes_per_sec", "Memory (GB/s)" },
		{ "package_watts", "Package power (W)" },
	};

	panel->scale = put_renamed(panel->label, metric, "_bytes_per_sec", " (GB/s)") ? 1 / 1e9 : 1;
	if (panel->scale == 1)
		stpcpy(panel->label, metric);
	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (!strcmp(metric, known[i].metric))
			stpcpy(panel->label, known[i].label);
}

static void add_line(struct series *series, void *unused)
{
	struct panel *panel = &collection.picture->panels[series->column];
	struct line *line = &panel->lines[panel->nr_lines];

	if (!series->data)
		return;
	label_panel(panel, series->metric);
	stpcpy(line->name, series->instance);
	line->curve = series->data;
	series->data = NULL;
	panel->nr_lines++;
}

static struct band *open_band(const char *name)
{
	struct picture *picture = collection.picture;

	for (unsigned int i = picture->nr_bands; i--;)
		if (isinf(picture->bands[i].end_s) && !strcmp(picture->bands[i].name, name))
			return &picture->bands[i];
	return NULL;
}

static void add_mark(const struct pcm_mark_record *mark, u64 start_ns)
{
	const char *label = mark->kind == PCM_MARK_TRIGGER ? "trigger" : mark->name;
	char *name = must(pcm_escape("", label, ""));
	double seconds = (double)(s64)(mark->ns - start_ns) / 1e9;
	struct picture *picture = collection.picture;
	struct band *band;
	static bool told;

	if (mark->kind == PCM_MARK_END) {
		band = open_band(name);
		if (band)
			band->end_s = seconds;
	} else if (picture->nr_bands < MAX_BANDS) {
		band = &picture->bands[picture->nr_bands++];
		*band = (struct band){ seconds, mark->kind == PCM_MARK_BEGIN ? INFINITY : seconds };
		stpcpy(band->name, name);
	} else if (!told) {
		told = true;
		warnx("only the first %d phases are drawn", MAX_BANDS);
	}
	free(name);
}

static void take_marks(struct printer *printer)
{
	for (size_t i = 0; i < printer->nr_marks; i++)
		add_mark(&printer->marks[i], printer->rows.stream->header.monotonic_ns);
	printer->nr_marks = 0;
}

static void take_values(struct printer *printer)
{
	take_marks(printer);
	series_take(printer);
}

static void finish(struct printer *printer)
{
	const struct pcm_header_record *header = &printer->rows.stream->header;
	struct picture *picture = collection.picture;

	take_marks(printer);
	series_visit(printer, add_line, NULL);
	series_end(printer);
	for (struct panel *panel = picture->panels; panel < picture->panels + MAX_PANELS; panel++)
		for (unsigned int i = 0; i < panel->nr_lines; i++)
			curve_reach(panel->lines[i].curve, collection.end);

	picture->tick_s = (double)collection.ticks_per_row * (double)header->interval_ns / 1e9;
	picture->origin_s = (double)(s64)((printer->rows.stream->first_tick - 1) *
					  header->interval_ns - header->monotonic_ns) / 1e9;
	picture->start_s = (double)printer->options->from_ns / 1e9;
	picture->end_s = fmin((double)pcm_stream_elapsed_ns(printer->rows.stream) / 1e9,
			      picture->origin_s + (double)collection.end * picture->tick_s);
}

static const struct format format_picture = {
	.kinds = BIT(PCM_KIND_SOCKET), .shows_marks = true, .print = take_values, .end = finish,
};

static void choose_instances(struct pcm_rows *rows, const struct metric_names *patterns)
{
	static const struct pcm_instance *chosen[PCM_MAX_INSTANCES];
	bool is_chosen[PCM_MAX_INSTANCES] = {};

	for (unsigned int i = 0; i < patterns->count; i++) {
		bool found = false;

		for (unsigned int id = 0; id < rows->stream->nr_instances; id++) {
			if (fnmatch(patterns->names[i], rows->stream->instances[id]->about.name, 0))
				continue;
			found = true;
			if (!is_chosen[id])
				chosen[rows->nr_only++] = rows->stream->instances[id];
			is_chosen[id] = true;
		}
		if (!found)
			errx(EXIT_USAGE,
			     "--instances: the recording has no '%s'; see 'pcmdump info'",
			     patterns->names[i]);
		rows->only = chosen;
	}
}

int collect(struct picture *picture, struct options *options, const char *name,
	    const struct metric_names *instances)
{
	static struct printer printer;
	struct pcm_stream *stream = open_recording(&name, options->output);
	enum pcm_step step;

	options->format = &format_picture;
	printer = (struct printer){ .options = options, .rows.stream = stream };
	set_merging(&printer, name);
	collection = (struct collection){
		picture, MAX((options->interval_ns + stream->header.interval_ns / 2) /
			     stream->header.interval_ns, 1)
	};
	printer.rows.merge_ns = collection.ticks_per_row * stream->header.interval_ns;
	choose_instances(&printer.rows, instances);
	if (choose_metrics(&printer))
		errx(EXIT_FAILURE, "the recording has no values to draw");
	if (printer.rows.nr_metrics > MAX_PANELS)
		errx(EXIT_USAGE, "--show: over the limit of %d metrics", MAX_PANELS);
	series_begin(&printer, add_value);
	step = print_rows(&printer);
	print_finish(&printer, true);
	return close_recording(stream, name, step);
}
