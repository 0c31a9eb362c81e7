// SPDX-License-Identifier: GPL-2.0
/*
 * Only the latest frames are kept. To show an earlier one, a recording is read
 * again from its start, and the windows that are too early to matter are passed
 * over without being evaluated.
 */
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "device/buses.h"
#include "device/device.h"
#include "feed.h"
#include "must.h"

/* The frames that are made before the wanted one, for its trends */
#define LEAD_FRAMES	(MAX_FRAMES - 2)

/* The busiest in each window; the rest goes to "other". */
#define MAX_OWNER_ROWS	500

static u64 nearest_multiple(u64 ns, u64 step_ns)
{
	return MAX((ns + step_ns / 2) / step_ns, 1) * step_ns;
}

u64 feed_nearest_interval(const struct feed *feed, u64 interval_ns)
{
	if (feed->is_live)
		return nearest_multiple(MAX(interval_ns, SHORTEST_LIVE_NS), feed->sampling.step_ns);
	return nearest_multiple(interval_ns, feed->stream->header.interval_ns);
}

/* They can be made again, from the next sample on. */
static void drop_rows(struct feed *feed)
{
	pcm_rows_free(&feed->rows);
	for (struct pcm_owners *owners = feed->rows.owners; owners; owners = owners->next)
		pcm_owners_clear(owners);
}

static void add_owners(struct feed *feed, unsigned int kind, enum pcm_grouping by)
{
	struct pcm_owners *owners = &feed->owners[kind - KIND_CGROUP];

	if (!pcm_stream_splits(feed->stream, pcm_selection_needs(&feed->selection, by)) ||
	    (by == PCM_BY_CGROUP && feed->is_live && !device_sees_cgroups()))
		return;
	*owners = (struct pcm_owners){
		.by = by, .selection = &feed->selection, .top = MAX_OWNER_ROWS,
		.next = feed->rows.owners,
	};
	feed->rows.owners = owners;
	history_add_owners(&feed->history, kind, owners, feed->stream);
}

static void close_stream(struct feed *feed)
{
	frame_free(feed->unfinished);
	feed->unfinished = NULL;
	drop_rows(feed);
	pcm_findings_free(&feed->findings);
	history_end(&feed->history);
	pcm_stream_free(feed->stream);
}

static void open_stream(struct feed *feed)
{
	feed->stream = must(pcm_stream_new(feed->fd));
	if (feed->is_live)
		feed->stream->after_header = buses_name_devices;
	if (pcm_stream_read_header(feed->stream))
		die("%s: %s", feed->name, feed->stream->error.text);
	history_begin(&feed->history, feed->stream);
	feed->interval_ns = nearest_multiple(feed->interval_ns, feed->stream->header.interval_ns);
	feed->rows = (struct pcm_rows){
		.stream = feed->stream,
		.metrics = feed->history.metrics,
		.nr_metrics = feed->history.nr_metrics,
		.kinds = BIT(PCM_NR_KINDS) - 1,
		.merge_ns = feed->interval_ns,
	};
	add_owners(feed, KIND_CGROUP, PCM_BY_CGROUP);
	add_owners(feed, KIND_PROCESS, PCM_BY_PROCESS);
	pcm_findings_prepare(&feed->findings, &feed->rows);
	feed->end_ns = feed->stream->header.monotonic_ns;
	feed->number = 0;
	feed->skip_to = 0;
	feed->ended = false;
	feed->failed = false;
}

static void start_stream(struct feed *feed)
{
	if (feed->stream)
		close_stream(feed);
	feed->fd = sampling_start(&feed->sampling, feed->interval_ns);
	open_stream(feed);
}

/* Starts the device again, as @feed->sampling now says. The history starts again too. */
void feed_resample(struct feed *feed)
{
	start_stream(feed);
	if (sampling_refine(&feed->sampling, feed->stream))
		start_stream(feed);
	feed->wanted = NEWEST_FRAME;
}

/* The caller has set the choices of @feed->sampling. */
void feed_open_device(struct feed *feed, u64 interval_ns)
{
	feed->name = must(strdup(DEVICE_PATH));
	feed->is_live = true;
	sampling_begin(&feed->sampling);
	feed->interval_ns = feed_nearest_interval(feed, interval_ns);
	feed_resample(feed);
}

void feed_open_recording(struct feed *feed, const char *path, u64 interval_ns)
{
	bool is_stdin = !strcmp(path, "-");

	feed->name = must(strdup(is_stdin ? "standard input" : path));
	pcm_make_printable(feed->name);
	feed->fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	if (feed->fd < 0)
		err(EXIT_FAILURE, "%s", feed->name);
	feed->can_rewind = !lseek(feed->fd, 0, SEEK_CUR);
	feed->wanted = 1;
	feed->interval_ns = interval_ns;
	open_stream(feed);
}

static u64 lead_in(u64 number)
{
	return number > LEAD_FRAMES ? number - LEAD_FRAMES : 0;
}

static void rewind_for(struct feed *feed, u64 number)
{
	close_stream(feed);
	lseek(feed->fd, 0, SEEK_SET);
	open_stream(feed);
	feed->skip_to = lead_in(number);
}

static u64 ticks_per_frame(const struct feed *feed)
{
	return feed->interval_ns / feed->stream->header.interval_ns;
}

static u64 ticks_so_far(const struct feed *feed)
{
	const struct pcm_stream *stream = feed->stream;

	return stream->nr_ticks ? stream->tick - stream->first_tick + 1 : 0;
}

static void begin_frame(struct feed *feed, u64 number)
{
	struct frame *frame = frame_new(&feed->history, feed->stream);

	frame->number = number;
	frame->previous = feed->number;
	frame->end_ns = MAX(feed->stream->end_ns, feed->end_ns);
	frame->window_ns = frame->end_ns - feed->end_ns;
	feed->number = number;
	feed->end_ns = frame->end_ns;
	feed->unfinished = frame;
}

static bool take_rows(struct feed *feed, bool last)
{
	bool complete;

	pcm_rows_take(&feed->rows, last);
	if (feed->rows.failed || pcm_findings_observe(&feed->findings, &feed->rows))
		die("out of memory");
	complete = frame_fill(feed->unfinished, &feed->history);
	for (unsigned int kind = KIND_CGROUP; kind < NR_ROW_KINDS; kind++)
		complete &= frame_fill_owners(feed->unfinished, &feed->history, kind,
					      &feed->owners[kind - KIND_CGROUP]);
	return complete;
}

static void finish_frame(struct feed *feed)
{
	if (!feed->unfinished)
		return;
	if (pcm_findings_judge(&feed->findings, feed->stream))
		die("out of memory");
	frame_set_findings(feed->unfinished, &feed->findings);
	history_add(&feed->history, feed->unfinished, feed->wanted);
	feed->unfinished = NULL;
}

/* A stream seldom ends on the grid, and its last moment would say little. */
static bool is_sliver(const struct feed *feed)
{
	return feed->number && feed->stream->end_ns < feed->end_ns + feed->interval_ns / 2;
}

/* A row that is late may still join its frame, until the next one is due. */
static void take_tick(struct feed *feed)
{
	u64 number = ticks_so_far(feed) / ticks_per_frame(feed);

	if (number > feed->number && !(feed->stream->closing && is_sliver(feed))) {
		finish_frame(feed);
		begin_frame(feed, number);
	}
	if (feed->unfinished &&
	    (take_rows(feed, false) || (ticks_so_far(feed) + 1) % ticks_per_frame(feed) == 0))
		finish_frame(feed);
}

static void take_end(struct feed *feed, enum pcm_step step)
{
	finish_frame(feed);
	if (!feed->is_live && feed->stream->nr_ticks && !is_sliver(feed)) {
		begin_frame(feed, feed->number + 1);
		take_rows(feed, true);
		finish_frame(feed);
	}
	feed->ended = true;
	feed->failed = step == PCM_STEP_ERROR;
	/* The last window was the last to be passed over. */
	if (feed->number && !feed->history.nr_frames)
		rewind_for(feed, feed->number);
}

/* If the end or a hole in the stream comes too soon, it aims again. */
static void skip(struct feed *feed, enum pcm_step step)
{
	u64 number = ticks_so_far(feed) / ticks_per_frame(feed);

	if (step != PCM_STEP_TICK || number > feed->skip_to) {
		rewind_for(feed, feed->number);
	} else if (number > feed->number) {
		feed->number = number;
		feed->end_ns = feed->stream->end_ns;
		if (number >= feed->skip_to)
			feed->skip_to = 0;
	}
}

/* Whether there is more to read, and a reason to */
bool feed_is_hungry(const struct feed *feed)
{
	const struct history *history = &feed->history;

	return !feed->ended && (feed->is_live || !history->nr_frames ||
				history->frames[history->nr_frames - 1]->number < feed->wanted);
}

/* Whether feed_read() must not be called until @feed->fd is readable */
bool feed_would_wait(const struct feed *feed)
{
	return feed->stream->drained && !pcm_unpacker_has_more(feed->stream->source.unpacker);
}

/* Goes through at most one buffer. Returns whether a window, or the stream, has ended. */
bool feed_read(struct feed *feed)
{
	bool advanced = false;

	while (feed_is_hungry(feed)) {
		enum pcm_step step = feed->skip_to ? pcm_stream_next(feed->stream) :
						     pcm_rows_next(&feed->rows);
		u64 before = feed->number - !!feed->unfinished;

		if (step == PCM_STEP_DRAINED)
			break;
		if (step == PCM_STEP_SAMPLE || step == PCM_STEP_TOTALS || step == PCM_STEP_USAGE)
			continue;
		if (feed->skip_to)
			skip(feed, step);
		else if (step == PCM_STEP_TICK)
			take_tick(feed);
		else
			take_end(feed, step);
		advanced |= feed->ended || feed->number - !!feed->unfinished != before;
	}
	return advanced;
}

/* Where the frame cannot be had any more, the oldest stands in for it. */
void feed_seek(struct feed *feed, u64 number)
{
	struct history *history = &feed->history;
	u64 passed = history->nr_frames ? history->frames[0]->previous : feed->number;

	feed->wanted = number;
	if (!feed->can_rewind) {
		if (history->nr_frames)
			feed->wanted = MAX(number, history->frames[0]->number);
	} else if (number <= passed) {
		rewind_for(feed, number);
	} else if (feed->skip_to || (!feed->ended && lead_in(number) > feed->number)) {
		finish_frame(feed);
		history_drop_frames(history);
		drop_rows(feed);
		feed->skip_to = MAX(lead_in(number), feed->number + 1);
		if (feed->skip_to >= number)
			rewind_for(feed, number);
	}
}

/* For the device, or a recording that can be read again, which keeps its place */
void feed_set_interval(struct feed *feed, u64 interval_ns)
{
	u64 before_ns = feed->interval_ns;

	feed->interval_ns = interval_ns;
	if (feed->is_live) {
		feed_resample(feed);
		return;
	}
	if (feed->wanted != NEWEST_FRAME)
		feed->wanted = (u64)((pcm_u128)(feed->wanted - 1) * before_ns / interval_ns) + 1;
	rewind_for(feed, feed->wanted);
}
