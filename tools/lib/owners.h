/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Rows for cgroups and processes. They come and go, so unlike the rows of instances
 * they are made afresh for each window. &struct pcm_rows feeds and takes them.
 */
#ifndef PCM_OWNERS_H
#define PCM_OWNERS_H

#include "rows.h"

/* In one window; further owners go to "other". */
#define PCM_MAX_OWNERS		32768
#define PCM_MAX_OWNER_PATHS	(16 << 20)	/* bytes */
/* With running totals, an owner that has not run for this long is dropped. */
#define PCM_OWNER_KEPT_NS	(600 * PCM_NS_PER_SEC)

#define PCM_MAX_FILTERS		256

/* Beside PCM_USAGE_FULL and PCM_USAGE_THROTTLED: there were too many owners. */
#define PCM_OWNERS_CROWDED	0x100U

#define PCM_CGROUP_PREFIX	"cgroup:"
#define PCM_CGROUP_MOUNT	"/sys/fs/cgroup"

enum pcm_grouping { PCM_BY_NOTHING, PCM_BY_CGROUP, PCM_BY_PROCESS, PCM_BY_COMMAND };

/**
 * struct pcm_selection - which owners get rows; all zeros is each of them
 * @paths: only these cgroups, and what is below them; as "/" or "/a/b"
 * @nr_paths: entries in @paths
 * @pids: only these processes
 * @nr_pids: entries in @pids
 * @descendants: only those of the reader
 * @folds: a cgroup's row includes all below it, from @depth on
 * @depth: 0 is the root
 */
struct pcm_selection {
	char *paths[PCM_MAX_FILTERS];
	unsigned int nr_paths;
	u32 pids[PCM_MAX_FILTERS];
	unsigned int nr_pids;
	bool descendants;
	bool folds;
	u64 depth;
};

/**
 * struct pcm_owners - one way to add usages up; the caller sets the fields up to @next
 * @by: what a row stands for
 * @selection: or NULL
 * @limit: on the owners, if it is not PCM_MAX_OWNERS
 * @top: if not 0, only so many have rows, and the rest goes to "other"
 * @silent: it makes no rows, and adds up until pcm_owners_clear()
 * @next: in the list of a &struct pcm_rows
 * @rows: the owners that ran, the busiest first; then "idle" and "other"
 * @nr_rows: entries in @rows
 * @losses: each reason for which counts have gone to "other" unasked
 * @ledger: private
 */
struct pcm_owners {
	enum pcm_grouping by;
	const struct pcm_selection *selection;
	unsigned int limit;
	u64 top;
	bool silent;
	struct pcm_owners *next;
	struct pcm_row **rows;
	unsigned int nr_rows;
	unsigned int losses;
	struct pcm_ledger *ledger;
};

/**
 * struct pcm_culprit - the deepest cgroup that causes most of a socket's L3 misses
 * @name: its path, printable; free it
 * @miss_share: its part of those misses, with all below it, from 0 to 1
 * @time_share: its part of the time for which the socket's CPUs were not idle
 */
struct pcm_culprit {
	char *name;
	double miss_share;
	double time_share;
};

/* These rewrite @text, and add to what is there. They return 0, or -1. */
int pcm_select_cgroup(struct pcm_selection *selection, char *text, struct pcm_error *error);
int pcm_select_pids(struct pcm_selection *selection, char *text, struct pcm_error *error);
int pcm_select_depth(struct pcm_selection *selection, char *text, struct pcm_error *error);

enum pcm_grouping pcm_selection_implies(const struct pcm_selection *selection);
u32 pcm_selection_needs(const struct pcm_selection *selection, enum pcm_grouping by);
bool pcm_stream_splits(const struct pcm_stream *stream, u32 needs);

/* Those that allocate return -1, or NULL, if out of memory. */
int pcm_owners_have(struct pcm_owners *owners, const struct pcm_stream *stream,
		    const struct pcm_metric *metric);
int pcm_owners_blame(const struct pcm_owners *owners, const struct pcm_instance *socket,
		     double least_share, struct pcm_culprit *culprit);
char *pcm_escape(const char *prefix, const char *bytes, const char *suffix);

/* Forgets what has been added up. It can then go on, also with another stream. */
void pcm_owners_clear(struct pcm_owners *owners);

/* For rows.c */
int pcm_owners_step(struct pcm_owners *owners, const struct pcm_stream *stream,
		    enum pcm_step step);
bool pcm_owners_due(const struct pcm_owners *owners, u64 period);
bool pcm_owners_lag(const struct pcm_owners *owners);
int pcm_owners_take(struct pcm_owners *owners, const struct pcm_rows *rows, u64 period,
		    bool last);

#endif /* PCM_OWNERS_H */
