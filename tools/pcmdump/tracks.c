// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <string.h>

#include "pcmdump.h"
#include "tracks.h"

/* Beyond this, a name is forgotten when it closes, and gets a new track if it returns. */
#define MAX_BYTES	(8 << 20)

static int compare_names(const void *left, const void *right)
{
	return strcmp(((const struct track *)left)->name, ((const struct track *)right)->name);
}

static size_t bytes_of(const struct track *track)
{
	return strchr(track->name, '\0') + 1 - (const char *)track;
}

struct track *tracks_open(struct tracks *tracks, const char *name, unsigned int nr_columns)
{
	struct track **found = tfind(&(struct track){ name }, &tracks->tree, compare_names);
	struct track *track = found ? *found : NULL;

	if (!track) {
		track = must(calloc(1, sizeof(*track) + nr_columns + strlen(name) + 1));
		track->name = memcpy(&track->has_value[nr_columns], name, strlen(name) + 1);
		track->number = tracks->nr_numbers++;
		tracks->bytes += bytes_of(track);
		must(tsearch(track, &tracks->tree, compare_names));
	}
	if (!track->is_open) {
		track->is_open = true;
		track->next = tracks->open;
		tracks->open = track;
	}
	return track;
}

/* Calls @end for each open track that has another serial. */
void tracks_close(struct tracks *tracks, u64 serial,
		  void (*end)(const struct track *track, void *data), void *data)
{
	struct track *track, **link = &tracks->open;

	while ((track = *link)) {
		if (track->serial == serial) {
			link = &track->next;
			continue;
		}
		end(track, data);
		*link = track->next;
		track->is_open = false;
		if (tracks->bytes <= MAX_BYTES)
			continue;
		tracks->bytes -= bytes_of(track);
		tdelete(track, &tracks->tree, compare_names);
		free(track);
	}
}

void tracks_free(struct tracks *tracks)
{
	tdestroy(tracks->tree, free);
}
