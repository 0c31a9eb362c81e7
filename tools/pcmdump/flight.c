// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <sys/param.h>

#include "clock.h"
#include "device.h"
#include "flight.h"
#include "saver.h"

#define DEFAULT_SIZE	(256 << 20)
#define DEFAULT_FILES	10

/**
 * struct flight - one run
 * @options: with the defaults filled in
 * @printer: has the rows that the rules test, once @has_rows
 * @has_rows: there are rules, and the header has been read
 * @cause: what has fired and is yet to be saved; else empty
 * @since_ns: when that began
 * @fired_ns: and when it fired; stays, for the hold-off
 * @told_of_size: that the past is shorter than was asked for
 * @saver: of the latest file
 * @past: is large
 */
struct flight {
	struct options *options;
	struct printer printer;
	bool has_rows;
	char cause[FIRING_MAX];
	u64 since_ns;
	u64 fired_ns;
	bool told_of_size;
	struct saver saver;
	struct pcm_past past;
};

/* When SIGUSR1 came, until that has fired */
static _Atomic u64 signalled_ns;

static void note_signal(int signal_number)
{
	signalled_ns = signalled_ns ?: kernel_monotonic_ns();
}

/* Before the device is started */
struct flight *flight_new(struct options *options)
{
	struct flight *flight = must(calloc(1, sizeof(*flight)));
	struct sigaction action = { .sa_handler = note_signal, .sa_flags = SA_RESTART };

	if (!saver_check(options->output)) {
		if (options->max_files > 1)
			errx(EXIT_USAGE,
			     "--max-files: for more than one, put %%n or %%t in the name");
		options->max_files = 1;
	}
	options->max_files = options->max_files ?: DEFAULT_FILES;
	options->keep_size = options->keep_size ?: DEFAULT_SIZE;
	if (!options->has_after)
		options->after_ns = MIN(options->keep_ns, PCM_NS_PER_SEC);
	if (!options->has_holdoff)
		options->holdoff_ns = options->keep_ns + options->after_ns;
	flight->options = options;
	flight->printer.options = options;
	flight->saver.pattern = options->output;
	kernel_monotonic_ns();
	sigaction(SIGUSR1, &action, NULL);
	return flight;
}

void flight_begin(struct flight *flight, struct pcm_stream *stream)
{
	flight->printer.rows.stream = stream;
	flight->printer.live = true;
	flight->past.stream = stream;
}

static bool is_ready(const struct flight *flight)
{
	return !*flight->cause && !flight->saver.busy &&
	       flight->saver.nr_saved < flight->options->max_files;
}

static void fire(const struct pcm_firing *firing, void *data)
{
	struct flight *flight = data;
	u64 ns = firing->row->end_ns;

	if (!is_ready(flight) ||
	    (flight->fired_ns && ns < flight->fired_ns + flight->options->holdoff_ns))
		return;
	describe_firing(flight->cause, &flight->printer.rows, firing);
	flight->since_ns = firing->since_ns;
	flight->fired_ns = ns;
}

/* As pcm_stream_next(), but it may deal with the samples itself. */
enum pcm_step flight_next(struct flight *flight)
{
	struct pcm_rows *rows = &flight->printer.rows;
	enum pcm_step step = flight->has_rows ? pcm_rows_next(rows) : pcm_stream_next(rows->stream);

	if (step == PCM_STEP_HEADER && flight->options->nr_triggers) {
		/* The rules are about instances, whatever else is recorded. */
		flight->options->by = PCM_BY_NOTHING;
		bind_triggers(&flight->printer, flight->options);
		flight->has_rows = true;
	}
	/* The window that the stop cuts short may be too short to mean anything. */
	if (step == PCM_STEP_TICK && flight->has_rows && pcm_rows_take(rows, false) &&
	    !rows->stream->closing)
		test_triggers(&flight->printer, fire, flight);
	return step;
}

void flight_add(struct flight *flight, const void *records, size_t size)
{
	if (pcm_past_add(&flight->past, records, size))
		must(NULL);
}

static void save(struct flight *flight)
{
	struct pcm_mark_record mark = {
		{ PCM_RECORD_MARK, sizeof(mark) }, flight->fired_ns, PCM_MARK_TRIGGER
	};
	struct saver *saver = &flight->saver;
	u64 start_ns = flight->past.start_ns ?: flight->past.stream->header.monotonic_ns;

	saver_wait(saver);
	snprintf(mark.name, sizeof(mark.name), "%.*s", PCM_MAX_MARK_NAME, flight->cause);
	if (pcm_past_clip(&flight->past, &mark, &saver->clip))
		must(NULL);
	stpcpy(saver->cause, flight->cause);
	saver->realtime_ns = flight->fired_ns + realtime_offset(&flight->printer);
	saver->offset_ns = flight->fired_ns - MIN(start_ns, flight->fired_ns);
	*flight->cause = '\0';
	saver_start(saver);
}

/* Whoever sends the signal wants a file, so it knows no hold-off, and waits for its turn. */
static void take_signal(struct flight *flight)
{
	if (!signalled_ns || !is_ready(flight))
		return;
	stpcpy(flight->cause, "SIGUSR1");
	flight->fired_ns = atomic_exchange(&signalled_ns, 0);
	flight->since_ns = flight->fired_ns;
}

/* Never drops the moment that is to be saved. */
static void drop_oldest(struct flight *flight, u64 end_ns)
{
	const struct options *options = flight->options;
	u64 needed_ns = *flight->cause ? flight->since_ns : signalled_ns ?: end_ns;
	size_t size;

	if (pcm_past_drop(&flight->past, needed_ns - MIN(needed_ns, options->keep_ns), 0))
		must(NULL);
	size = flight->past.size;
	if (pcm_past_drop(&flight->past, *flight->cause ? needed_ns : end_ns, options->keep_size))
		must(NULL);
	if (flight->past.size == size || flight->told_of_size)
		return;
	flight->told_of_size = true;
	warnx("only %.3g s fit in %.3g MiB; raise --keep-size, or collect less",
	      (double)(end_ns - flight->past.start_ns) / 1e9,
	      (double)options->keep_size / (1 << 20));
}

/* The records that have been added end with a TICK. */
void flight_end_ticks(struct flight *flight, u64 end_ns)
{
	const struct options *options = flight->options;

	pcm_past_end_tick(&flight->past, end_ns);
	take_signal(flight);
	drop_oldest(flight, end_ns);
	if (*flight->cause && (end_ns >= flight->fired_ns + options->after_ns ||
			       flight->past.size > options->keep_size))
		save(flight);
	if (!flight->saver.busy && flight->saver.nr_saved == options->max_files)
		device_stop();
}

/* Saves what has fired, with as much after it as there is. Returns the exit status. */
int flight_end(struct flight *flight)
{
	do {
		if (*flight->cause)
			save(flight);
		saver_wait(&flight->saver);
		take_signal(flight);
	} while (*flight->cause);
	if (flight->saver.nr_saved == flight->options->max_files && flight->options->max_files > 1)
		warnx("stopped at the limit of %llu files", flight->options->max_files);
	return flight->saver.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
