/* SPDX-License-Identifier: GPL-2.0 */
/* Makes frames from the device or a recording, without ever blocking. */
#ifndef PCMTOP_FEED_H
#define PCMTOP_FEED_H

#include "history.h"
#include "sampling.h"

#define NEWEST_FRAME		(~0ULL)
#define SHORTEST_LIVE_NS	100000000ULL

/**
 * struct feed - a stream, and how far it has been read
 * @name: of the recording or the device; printable
 * @fd: that file
 * @is_live: it is the device
 * @can_rewind: it is a recording that can be read again
 * @interval_ns: of the frames; a multiple of the stream's
 * @wanted: the number of the frame to show. A recording is read no further.
 * @skip_to: if not 0, the windows up to this number are being passed over
 * @number: that of the latest window
 * @end_ns: when that ended
 * @unfinished: its frame, if that waits for rows that are late
 * @ended: the stream is over
 * @failed: by an error, which @stream has
 * @stream: past its header
 * @rows: of @stream
 * @owners: likewise; by their kind, from KIND_CGROUP on
 * @selection: of those
 * @findings: of @stream
 * @sampling: if @is_live
 * @history: the frames
 */
struct feed {
	char *name;
	int fd;
	bool is_live;
	bool can_rewind;
	u64 interval_ns;
	u64 wanted;
	u64 skip_to;
	u64 number;
	u64 end_ns;
	struct frame *unfinished;
	bool ended;
	bool failed;
	struct pcm_stream *stream;
	struct pcm_rows rows;
	struct pcm_owners owners[NR_OWNER_KINDS];
	struct pcm_selection selection;
	struct pcm_findings findings;
	struct sampling sampling;
	struct history history;
};

/* These exit if they fail. */
void feed_open_device(struct feed *feed, u64 interval_ns);
void feed_open_recording(struct feed *feed, const char *path, u64 interval_ns);
void feed_resample(struct feed *feed);

bool feed_is_hungry(const struct feed *feed);
bool feed_would_wait(const struct feed *feed);
bool feed_read(struct feed *feed);

void feed_seek(struct feed *feed, u64 number);
u64 feed_nearest_interval(const struct feed *feed, u64 interval_ns);
void feed_set_interval(struct feed *feed, u64 interval_ns);

#endif /* PCMTOP_FEED_H */
