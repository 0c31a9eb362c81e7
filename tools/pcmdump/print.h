/* SPDX-License-Identifier: GPL-2.0 */
/* From a stream, live or recorded, through rows to a format. */
#ifndef PCMDUMP_PRINT_H
#define PCMDUMP_PRINT_H

#include "number.h"
#include "output.h"
#include "pcmdump.h"
#include "phases.h"
#include "summary.h"

/* A command is sampled at least this often, so that its summary sees a hot spell. */
#define SUMMARY_INTERVAL_NS	100000000ULL

/**
 * struct printer - one run of output
 * @options: the command line
 * @rows: the stream and its rows
 * @owners: of @rows, if it has any
 * @phases: likewise
 * @marks: those that have come since the format last took them
 * @nr_marks: entries in @marks
 * @results: for the formats that add to some
 * @metrics: those of @rows, with the hidden ones
 * @nr_appended: the last of those, whose columns follow even the timestamps
 * @hybrid: the stream has CPUs that say which type of core they are
 * @live: the stream is the device's, and this is not a summary
 * @quiet: what is missing has been said already
 * @exit_status: of the measured command
 * @file: where the format writes; NULL if that is replaced each time, or there is none
 * @nr_printed: the calls of the format's print() so far
 * @state: the format's own; freed at the end
 */
struct printer {
	const struct options *options;
	struct pcm_rows rows;
	struct pcm_owners owners;
	struct pcm_phases phases;
	struct pcm_mark_record *marks;
	size_t nr_marks;
	struct results *results;
	const struct pcm_metric *metrics[MAX_SHOWN + MAX_NAMED];
	unsigned int nr_appended;
	bool hybrid;
	bool live;
	bool quiet;
	int exit_status;
	FILE *file;
	u64 nr_printed;
	void *state;
};

/**
 * struct format - a way to write rows
 * @name: for --format
 * @kinds: the default for --per, if it has its own
 * @terse: by default it leaves out amounts that are also shown as rates
 * @snapshot: it shows running totals, so each print() supersedes the last
 * @shows_marks: its print() and end() take &printer.marks
 * @begin: optional
 * @add: optional; for a snapshot, is called whenever rows have been taken
 * @print: write the rows that are marked as taken
 * @end: optional
 */
struct format {
	const char *name;
	u32 kinds;
	bool terse;
	bool snapshot;
	bool shows_marks;
	void (*begin)(struct printer *printer);
	void (*add)(struct printer *printer);
	void (*print)(struct printer *printer);
	void (*end)(struct printer *printer);
};

extern const struct format format_csv, format_json, format_prometheus,
			   format_table, format_trace, format_firings, format_stats;

/* Its rows cover a whole run or a whole phase, so amounts say more than rates. */
static inline bool is_summary(const struct options *options)
{
	return options->command || options->phases;
}

/* columns.c */
int choose_metrics(struct printer *printer);
u64 default_groups(const struct options *options, const struct pcm_stream *stream);
bool column_exists_on(const struct pcm_rows *rows, unsigned int column,
		      const struct pcm_instance *instance);

/* missing.c */
void explain_missing(const struct pcm_stream *stream, u64 groups);
const char *why_absent(const struct pcm_stream *stream, const struct pcm_metric *metric);
const char *why_not_owned(const struct pcm_rows *rows, const struct pcm_metric *metric);

/* print.c */
void read_header(struct pcm_stream *stream, const char *name);
struct pcm_stream *open_recording(const char **name, const char *output);
int close_recording(struct pcm_stream *stream, const char *name, enum pcm_step step);
void set_merging(struct printer *printer, const char *name);
bool has_reached(const struct pcm_stream *stream, u64 elapsed_ns);
void attach_marks(struct printer *printer);
bool has_lasted(const struct pcm_stream *stream, u64 duration_ns);
void print_begin(struct printer *printer);
enum pcm_step print_rows(struct printer *printer);
void printer_free(struct printer *printer);
void print_finish(struct printer *printer, bool take_rest);
void print_end(struct printer *printer, bool take_rest);
int print_live(struct printer *printer);

/* "ok" and "pending" are never one of several words for a metric. */
#define COLUMN_STATUS_MAX	((size_t)(PCM_NR_STATUSES - 2) * (METRIC_NAME_MAX + 12))
#define STATUS_MAX		(MAX_SHOWN * COLUMN_STATUS_MAX)

/* cells.c: these write at @text, add a NUL, and return the end. */
char *put_number(char *text, u64 number);
char *put_decimal(char *text, u64 number, unsigned int decimals);
char *put_seconds(char *text, u64 ns);
char *put_double(char *text, double number);
char *put_csv_text(char *text, const char *cell);
char *put_value(char *text, const struct pcm_rows *rows, const struct pcm_row *row,
		unsigned int column);
char *put_column_status(char *text, const struct pcm_metric *metric, u32 status);
char *put_status(char *text, const struct pcm_rows *rows,
		 const struct pcm_row *row);
char *put_renamed(char *text, const char *name, const char *suffix,
		  const char *replacement);

/* format_table.c; it adds no NUL. */
char *put_real(char *text, double number);

const char *status_text(const struct pcm_rows *rows, const struct pcm_row *row);

#endif /* PCMDUMP_PRINT_H */
