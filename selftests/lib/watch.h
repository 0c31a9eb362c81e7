/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Follows sysfs and a stream side by side while a test breaks things. A metric
 * of each kind of counter is judged on every instance: a value that is shown
 * must be true, one that is not must have a reason, and a total must neither
 * fall nor outrun the hardware. The test then asks which words were shown.
 *
 * Patterns match INSTANCE/METRIC as in ksh: "cpu[23]/ipc", "!(total)/cycles".
 * A question is about all that match, in both interfaces, and fails with a
 * message if one differs or none matches.
 */
#ifndef LIB_WATCH_H
#define LIB_WATCH_H

#include <limits.h>
#include "fault.h"
#include "module.h"

#define ALL		"*/*"
#define CORE_EVENTS	"@(instructions|l3_misses|ipc)"
#define MEMORY		"mem_*"
#define LINKS		"link_*"

/* Loads pcm with these further parameters, and judges its first windows. */
void watch_start(int64_t interval, const char *parameters);
/* Lets that many windows end. The stream is judged whole, sysfs after each. */
void watch_windows(unsigned int count);
/* Likewise while pcm takes up boxes, but longer if kernel_claims_slowly(). */
void watch_recovery(unsigned int count);
/* Likewise for a time, with a look at sysfs only at the end. */
void watch_for(int64_t ns);
/* Judges what the stream has, without waiting. */
void watch_stream(void);
/* Lets these values be wrong until the next call. NULL excuses none. */
void watch_excuse(const char *pattern);
/* Stops the stream. Returns whether no number was wrong. */
bool watch_end(void);

/* Whether the latest window has the word; "ok" is the lack of any other. */
bool shows(const char *pattern, const char *word);
/* Whether every window was ok, since the start or watch_forget(). */
bool stayed_ok(const char *pattern);
/* Whether that many windows had the word, since then. */
bool showed(const char *pattern, const char *word, unsigned int least,
	    unsigned int most);
void watch_forget(void);
/* Whether neither interface has any of them. */
bool lacks(const char *pattern);
/* Whether the stream's header and one line of the log give that reason. */
bool explains(const char *metric, const char *regex);
/* Whether the totals have grown by the truth, to within that share of it. */
bool totals_within(const char *pattern, double share);
/* The ticks that the stream says an instance has skipped */
uint64_t watch_skipped(const char *instance);

#endif
