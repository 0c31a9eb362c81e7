// SPDX-License-Identifier: GPL-2.0
/* --stats: one line for each metric of each instance, over all windows. */
#include <math.h>

#include "histogram.h"
#include "series.h"
#include "sheet.h"

struct summary {
	struct sheet sheet;
	u32 told;	/* statuses */
};

static void add_value(struct printer *printer, struct series *series, double value, u64 window_ns)
{
	series->data = series->data ?: must(calloc(1, sizeof(struct pcm_histogram)));
	if (pcm_histogram_add(series->data, value, (double)window_ns))
		must(NULL);
}

static void stats_begin(struct printer *printer)
{
	series_begin(printer, add_value);
}

/* The sheet has no column for them, so the first series with each is named. */
static void warn_of_statuses(struct summary *summary, const struct series *series)
{
	u32 news = series->status & ~summary->told & ~BIT(PCM_STATUS_PENDING);

	for (summary->told |= news; news; news &= news - 1) {
		int status = __builtin_ctz(news);

		warnx("some windows are %s, as of %s/%s; they are %s", pcm_status_names[status],
		      series->instance, series->metric,
		      status == PCM_STATUS_ESTIMATED || status == PCM_STATUS_PARTIAL ?
		      "included" : "left out");
	}
}

static void print_series(struct series *series, void *data)
{
	struct pcm_histogram *histogram = series->data;
	struct summary *summary = data;
	struct sheet *sheet = &summary->sheet;

	warn_of_statuses(summary, series);
	sheet_text(sheet, series->instance);
	sheet_text(sheet, series->metric);
	sheet_number(sheet, histogram ? histogram->min : NAN);
	sheet_number(sheet, histogram ? histogram->weighted_sum / histogram->weight : NAN);
	sheet_number(sheet, histogram ? pcm_histogram_quantile(histogram, 0.5) : NAN);
	sheet_number(sheet, histogram ? pcm_histogram_quantile(histogram, 0.99) : NAN);
	sheet_number(sheet, histogram ? histogram->max : NAN);
	if (histogram)
		pcm_histogram_free(histogram);
}

static void stats_end(struct printer *printer)
{
	struct summary summary = {
		{ { "instance", "metric", "min", "mean", "p50", "p99", "max" },
		  printer->file, printer->options->sheet_format }
	};

	sheet_begin(&summary.sheet);
	series_visit(printer, print_series, &summary);
	sheet_end(&summary.sheet);
	series_end(printer);
}

const struct format format_stats = {
	.name = "stats",
	.terse = true,
	.begin = stats_begin,
	.print = series_take,
	.end = stats_end,
};
