/* SPDX-License-Identifier: GPL-2.0 */
/* Writes clips from a thread, each as a new file that is complete or absent. */
#ifndef PCMDUMP_SAVER_H
#define PCMDUMP_SAVER_H

#include <pthread.h>

#include "past.h"
#include "triggers.h"

/**
 * struct saver - starts as zeros, but for @pattern
 * @pattern: of the names
 * @nr_saved: files
 * @failed: some clip could not be saved
 * @busy: the thread runs; until it is false, the fields above are the thread's
 * @started: @thread has yet to be joined
 * @thread: writes @clip
 * @clip: the latest
 * @cause: what fired
 * @realtime_ns: when
 * @offset_ns: the same, from the start of @clip
 * @number: the latest for %n
 */
struct saver {
	const char *pattern;
	u64 nr_saved;
	bool failed;
	atomic_bool busy;
	bool started;
	pthread_t thread;
	struct pcm_clip clip;
	char cause[FIRING_MAX];
	u64 realtime_ns;
	u64 offset_ns;
	u64 number;
};

bool saver_check(const char *pattern);
void saver_start(struct saver *saver);
void saver_wait(struct saver *saver);

#endif /* PCMDUMP_SAVER_H */
