// SPDX-License-Identifier: GPL-2.0
/* Finds the owner to which a usage belongs, among a bounded number of them. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "ledger.h"

static bool is_within(const char *path, const char *top)
{
	size_t length = strlen(top);

	return length == 1 || (!strncmp(path, top, length) && strchr("/", path[length]));
}

static bool is_selected(const struct pcm_selection *selection,
			const struct pcm_usage_record *usage, const char *path)
{
	bool has_path = !selection->nr_paths, has_pid = !selection->nr_pids;

	for (unsigned int i = 0; i < selection->nr_paths && !has_path; i++)
		has_path = is_within(path, selection->paths[i]);
	for (unsigned int i = 0; i < selection->nr_pids && !has_pid; i++)
		has_pid = usage->pid == selection->pids[i];
	return has_path && has_pid &&
	       (!selection->descendants || usage->flags & PCM_USAGE_DESCENDANT);
}

static size_t folded_length(const char *path, u64 depth)
{
	const char *end = path;

	for (; depth && *end; depth--)
		end = strchrnul(end + 1, '/');
	return end > path ? (size_t)(end - path) : strnlen(path, 1);
}

/* A cgroup goes by its path, so a service that is restarted keeps its row. */
static struct owner_key key_of(const struct pcm_owners *owners,
			       const struct pcm_usage_record *usage,
			       const struct pcm_cgroup_record *cgroup)
{
	struct owner_key key = { .path = "" };

	if (owners->by == PCM_BY_PROCESS) {
		key.pid = usage->pid;
		key.serial = usage->started_ns;
	} else if (owners->by == PCM_BY_CGROUP) {
		key.path = cgroup->path;
		key.length = owners->selection && owners->selection->folds ?
			     folded_length(key.path, owners->selection->depth) : strlen(key.path);
		if (cgroup->flags & PCM_CGROUP_CUT && !key.path[key.length])
			key.serial = cgroup->id;
	}
	return key;
}

#define COMPARE(a, b)	(((a) > (b)) - ((a) < (b)))

/* An owner begins with its key. */
static int compare_keys(const void *left, const void *right)
{
	const struct owner_key *a = left, *b = right;

	return COMPARE(a->pid, b->pid) ?: COMPARE(a->serial, b->serial) ?:
	       COMPARE(a->length, b->length) ?: memcmp(a->path, b->path, a->length);
}

static int compare_pids(const void *left, const void *right)
{
	const struct owner_key *a = left, *b = right;

	return COMPARE(a->pid, b->pid);
}

static struct owner *add_owner(struct pcm_ledger *ledger, struct owner_key key)
{
	struct owner *owner = calloc(1, sizeof(*owner) + key.length + 1);

	if (!owner)
		return NULL;
	owner->key = key;
	owner->key.path = memcpy(owner + 1, key.path, key.length);
	if (!tsearch(owner, &ledger->tree, compare_keys)) {
		free(owner);
		return NULL;
	}
	owner->next = ledger->first;
	ledger->first = owner;
	ledger->nr_owners++;
	ledger->path_bytes += key.length;
	return owner;
}

/* For the stream's latest usage */
struct owner *ledger_find(const struct pcm_owners *owners, const struct pcm_stream *stream)
{
	const struct pcm_usage_record *usage = stream->usage;
	struct pcm_ledger *ledger = owners->ledger;
	const struct pcm_cgroup_record *cgroup;
	struct owner_key key;
	struct owner **found;

	if (usage->owner == PCM_OWNER_IDLE)
		return &ledger->idle;
	if (usage->owner != PCM_OWNER_CGROUP && usage->owner != PCM_OWNER_PROCESS)
		return &ledger->other;
	cgroup = stream->cgroups[usage->cgroup];
	if (owners->selection && !is_selected(owners->selection, usage, cgroup->path))
		return &ledger->other;

	key = key_of(owners, usage, cgroup);
	/* A thread's last moments come without the start of its process. */
	found = tfind(&key, &ledger->tree, key.pid && !key.serial ? compare_pids : compare_keys);
	if (found)
		return *found;
	if (ledger->nr_owners < (owners->limit ?: PCM_MAX_OWNERS) &&
	    ledger->path_bytes + key.length <= PCM_MAX_OWNER_PATHS)
		return add_owner(ledger, key);
	ledger->losses |= PCM_OWNERS_CROWDED;
	return &ledger->other;
}

/* Keeps those that have run since then, and empties them. None may claim energy. */
void ledger_drop_owners(struct pcm_ledger *ledger, u64 ran_since_ns)
{
	struct owner *owner, **link = &ledger->first;

	while ((owner = *link)) {
		owner_reset(owner);
		if (owner->ran_ns > ran_since_ns) {
			link = &owner->next;
			continue;
		}
		*link = owner->next;
		tdelete(owner, &ledger->tree, compare_keys);
		ledger->nr_owners--;
		ledger->path_bytes -= owner->key.length;
		free(owner->totals);
		free(owner);
	}
	owner_reset(&ledger->idle);
	owner_reset(&ledger->other);
}
