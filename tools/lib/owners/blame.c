// SPDX-License-Identifier: GPL-2.0
/* Finds the cgroup behind most of a socket's L3 misses. */
#include <stdlib.h>
#include <string.h>

#include "ledger.h"

/* The start of some owner's path, which ends at a "/" or with it; empty for the root */
struct subtree {
	const char *path;
	size_t length;
};

static bool holds(struct subtree tree, const char *path)
{
	return !strncmp(path, tree.path, tree.length) && strchr("/", path[tree.length]);
}

/* Boyer and Moore's vote: if one child of @tree has over half, it is the one left. */
static struct subtree leading_child(const struct pcm_ledger *ledger, unsigned int socket,
				    struct subtree tree)
{
	struct subtree leader = tree;
	const struct owner *owner;
	double lead = 0;

	for_each_owner(owner, ledger) {
		const char *path = owner->key.path;
		double misses = owner->sockets[socket].misses;

		if (!holds(tree, path) || owner->key.length <= tree.length + 1)
			continue;
		if (leader.length > tree.length && holds(leader, path)) {
			lead += misses;
		} else if (misses > lead) {
			leader.path = path;
			leader.length = strchrnul(path + tree.length + 1, '/') - path;
			lead = misses - lead;
		} else {
			lead -= misses;
		}
	}
	return leader;
}

static struct on_socket work_of(const struct pcm_ledger *ledger, unsigned int socket,
				struct subtree tree)
{
	struct on_socket sum = {};
	const struct owner *owner;

	for_each_owner(owner, ledger) {
		if (!holds(tree, owner->key.path))
			continue;
		sum.misses += owner->sockets[socket].misses;
		sum.run_ns += owner->sockets[socket].run_ns;
	}
	return sum;
}

/**
 * pcm_owners_blame() - find a socket's culprit
 * @owners: silent, and by cgroup
 * @socket: an instance
 * @least_share: of the misses; over a half
 * @culprit: all zeros if no cgroup but the root has as much
 *
 * Return: 0, or -1 if out of memory.
 */
int pcm_owners_blame(const struct pcm_owners *owners, const struct pcm_instance *socket,
		     double least_share, struct pcm_culprit *culprit)
{
	const struct pcm_ledger *ledger = owners->ledger;
	struct subtree tree = { "" }, child;
	struct on_socket all, work;
	unsigned int i = 0;
	char *path;

	*culprit = (struct pcm_culprit){};
	while (ledger && i < ledger->nr_sockets && ledger->sockets[i].instance != socket)
		i++;
	if (!ledger || i == ledger->nr_sockets)
		return 0;
	all = work_of(ledger, i, tree);
	all.misses += ledger->idle.sockets[i].misses + ledger->other.sockets[i].misses;
	all.run_ns += ledger->other.sockets[i].run_ns;

	for (; (child = leading_child(ledger, i, tree)).length > tree.length; tree = child) {
		work = work_of(ledger, i, child);
		if (work.misses < least_share * all.misses || !work.run_ns || !all.run_ns)
			break;
		culprit->miss_share = work.misses / all.misses;
		culprit->time_share = (double)work.run_ns / (double)all.run_ns;
	}
	if (!tree.length)
		return 0;
	path = strndup(tree.path + 1, tree.length - 1);
	culprit->name = path ? pcm_escape("", path, "") : NULL;
	free(path);
	return culprit->name ? 0 : -1;
}
