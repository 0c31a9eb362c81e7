/* SPDX-License-Identifier: GPL-2.0 */
/* Adds the USAGE records of a stream up against their samples, by uapi/pcm.h alone. */
#ifndef LIB_PARTS_H
#define LIB_PARTS_H

#include "ledger.h"

/**
 * struct parts - starts as zeros
 * @samples: of CPUs that are split
 * @faults: samples whose parts do not add up, and usages that are out of place
 * @mistimed: samples without a gap whose parts' times are not their window
 * @flags: of all usages together
 * @skipped: ticks that the CPUs skipped
 * @run_ns: by &enum pcm_owner
 * @see: if not NULL, is called for each usage of a cgroup or a process
 * @instance: private from here on: that of the open sample, or 0
 * @left: what its usages have yet to cover
 * @left_ns: likewise
 * @timed: that must come to 0 too
 * @split: which counters are
 * @paths: by slot
 */
struct parts {
	unsigned int samples, faults, mistimed, flags;
	__u64 skipped;
	__u64 run_ns[PCM_OWNER_PROCESS + 1];
	void (*see)(struct parts *parts, const struct pcm_usage_record *usage, const char *path);

	unsigned int instance;
	__u64 left[LEDGER_COUNTERS];
	__u64 left_ns;
	bool timed;
	bool split[LEDGER_INSTANCES][LEDGER_COUNTERS];
	char *paths[PCM_CGROUP_SLOTS];
};

/* Takes what one read() returned, which must be whole records. */
void parts_add(struct parts *parts, const void *data, long size);
/* Leaves it as zeros. */
void parts_free(struct parts *parts);

#endif
