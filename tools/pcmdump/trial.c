// SPDX-License-Identifier: GPL-2.0
/* For pcmdump check: counts some groups for just as long as it takes to judge them. */
#include <poll.h>
#include <unistd.h>

#include "device.h"
#include "device/buses.h"
#include "print.h"
#include "trial.h"

/* The longest outlasts the second after which a starved event is "taken". */
static const unsigned int lengths_ms[] = { 20, 320, 1280 };

/* A reader without CAP_PERFMON must wait for a whole window, but not for ever. */
#define LONGEST_INTERVAL_NS	(2 * PCM_NS_PER_SEC)
#define PATIENCE_MS		5000

/* Starts a stream, and returns it past its header; or NULL. */
struct pcm_stream *trial_start(u64 groups, struct pcm_error *error)
{
	struct device_request request = { .config.groups = groups };
	struct pcm_stream *stream;
	int fd;

	device_close();
	fd = device_open(error);
	if (fd < 0 || device_start(&request, error))
		return NULL;
	stream = must(pcm_stream_new(fd));
	stream->after_header = buses_name_devices;
	read_header(stream, DEVICE_PATH);
	return stream;
}

static enum pcm_step next(struct pcm_rows *rows)
{
	enum pcm_step step = pcm_rows_next(rows);

	if (step == PCM_STEP_ERROR)
		errx(EXIT_FAILURE, "%s: %s", DEVICE_PATH, rows->stream->error.text);
	return step;
}

static void await_window(struct pcm_rows *rows)
{
	struct pollfd device = { .fd = rows->stream->source.fd, .events = POLLIN };
	enum pcm_step step;

	do {
		step = next(rows);
		if (step == PCM_STEP_DRAINED && poll(&device, 1, PATIENCE_MS) <= 0)
			return;
	} while (step != PCM_STEP_END && !rows->stream->nr_ticks);
}

static bool is_restricted(const struct pcm_stream *stream)
{
	return stream->header.flags & PCM_HEADER_RESTRICTED;
}

static void count(struct pcm_rows *rows, unsigned int length_ms)
{
	if (!is_restricted(rows->stream))
		usleep(length_ms * 1000);
	else if (rows->stream->header.interval_ns <= LONGEST_INTERVAL_NS)
		await_window(rows);
	device_stop();
	while (next(rows) != PCM_STEP_END)
		;
	pcm_rows_take(rows, true);
}

bool trial_has_values(const struct pcm_rows *rows)
{
	return rows->nr_rows && rows->rows[0]->taken;
}

static bool never_counted(const struct pcm_column *column)
{
	return !column->total && pcm_status_has_value(column->status);
}

/* Whether it has counted nothing since any sampler claimed its counters */
bool trial_is_silent(const struct pcm_instance *box)
{
	const struct pcm_column *column;

	for_each_column(column, box)
		if (!never_counted(column))
			return false;
	return box->node.nr_columns;
}

bool trial_all_silent(const struct pcm_stream *stream, unsigned int kind)
{
	bool any = false;
	unsigned int i;

	for (i = 0; i < stream->nr_instances; i++) {
		if (stream->instances[i]->node.kind != kind)
			continue;
		if (!trial_is_silent(stream->instances[i]))
			return false;
		any = true;
	}
	return any;
}

/*
 * An event that takes turns has a gap until its first turn. One that has not
 * moved may yet do so, or be logged as faulty; only SMIs are normally absent.
 */
static bool needs_longer(const struct pcm_instance *instance)
{
	const struct pcm_column *column;
	u8 kind = instance->node.kind;

	for_each_column(column, instance)
		if (column->status == PCM_STATUS_GAP ||
		    column->status == PCM_STATUS_FAULTY ||
		    (kind == PCM_KIND_CPU && column->quantity != PCM_Q_SMI &&
		     never_counted(column)))
			return true;
	return (kind == PCM_KIND_CHANNEL || kind == PCM_KIND_LINK) &&
	       trial_is_silent(instance);
}

static bool is_conclusive(const struct pcm_stream *stream)
{
	unsigned int i;

	for (i = 0; i < stream->nr_instances; i++)
		if (needs_longer(stream->instances[i]))
			return false;
	return true;
}

/**
 * trial_run() - count for a moment, and for longer if that leaves a doubt
 * @rows: with only its metrics set; gets a stream and the row of the total
 * @groups: those of the metrics
 * @error: why the module refuses them
 *
 * Return: 0, and then call trial_free(); or -1.
 */
int trial_run(struct pcm_rows *rows, u64 groups, struct pcm_error *error)
{
	size_t i;

	rows->kinds = BIT(PCM_KIND_TOTAL);
	rows->totals = true;
	for (i = 0;; i++) {
		rows->stream = trial_start(groups, error);
		if (!rows->stream)
			return -1;
		count(rows, lengths_ms[i]);
		if (i == ARRAY_SIZE(lengths_ms) - 1 ||
		    is_restricted(rows->stream) || is_conclusive(rows->stream))
			return 0;
		trial_free(rows);
	}
}

void trial_free(struct pcm_rows *rows)
{
	pcm_rows_free(rows);
	pcm_stream_free(rows->stream);
}
