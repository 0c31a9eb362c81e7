/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A sampler of /dev/pcm, or a recording, read with the code of tools/lib. A
 * stream that is corrupt ends the program. Step through its records or through
 * its rows, but not both.
 */
#ifndef LIB_READER_H
#define LIB_READER_H

#include "rows.h"

#define GROUP(name) BIT_ULL(PCM_GROUP_##name)

struct reader {
	int fd;
	struct pcm_stream *stream;
	struct pcm_rows rows;
};

/* NULL if refused, with errno and config->error. The header has been read. */
struct reader *reader_start(struct pcm_config *config);
/* The same for a request that must succeed. */
struct reader *reader_open(u64 interval_ns, u64 groups);
/* Takes over a descriptor, and reads the header. */
struct reader *reader_adopt(int fd);
/* Ends the last window. What is left can still be read. */
void reader_stop(struct reader *reader);
void reader_close(struct reader *reader);

/*
 * Gives PCM_STEP_TOTALS, _SAMPLE, _TICK or _END. The record is in
 * reader->stream->sample, and is about reader->stream->instance.
 */
enum pcm_step reader_record(struct reader *reader);

/* Evaluates the next tick that completes a row; false at the end. */
bool reader_tick(struct reader *reader);
/* NULL unless the latest tick completed that row. */
const struct pcm_row *reader_row(const struct reader *reader,
				 const char *instance);
/* NULL also if the instance lacks the metric. */
const struct pcm_result *reader_result(const struct reader *reader,
				       const char *instance,
				       const char *metric);
/* NAN also if the value is absent. */
double reader_value(const struct reader *reader, const char *instance,
		    const char *metric);
/* Whether it is within 1 % of the truth over its row's window; see is_true(). */
bool reader_is_true(const struct reader *reader, const char *instance,
		    const char *metric);

#endif
