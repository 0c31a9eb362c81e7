/* SPDX-License-Identifier: GPL-2.0 */
/* What a trace remembers of rows that come and go, by their names. */
#ifndef PCMDUMP_TRACKS_H
#define PCMDUMP_TRACKS_H

#include "rows.h"

/**
 * struct track - one name
 * @name: its own copy
 * @next: among the open ones
 * @number: from 0, in the order of their coming
 * @is_open: its values hold until they are ended
 * @is_named: the trace has its name
 * @serial: the caller's; when it last had a row
 * @end_ns: of that row
 * @has_value: for each column, whether it has ever had one
 */
struct track {
	const char *name;
	struct track *next;
	u32 number;
	bool is_open;
	bool is_named;
	u64 serial;
	u64 end_ns;
	bool has_value[];
};

/**
 * struct tracks - starts as zeros
 * @tree: for tsearch()
 * @open: a list
 * @nr_numbers: given out so far
 * @bytes: that the tracks take
 */
struct tracks {
	void *tree;
	struct track *open;
	u32 nr_numbers;
	size_t bytes;
};

struct track *tracks_open(struct tracks *tracks, const char *name, unsigned int nr_columns);
void tracks_close(struct tracks *tracks, u64 serial,
		  void (*end)(const struct track *track, void *data), void *data);
void tracks_free(struct tracks *tracks);

#endif /* PCMDUMP_TRACKS_H */
