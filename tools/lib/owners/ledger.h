/* SPDX-License-Identifier: GPL-2.0 */
/* What has been added up for each owner. Only the files of this folder include this. */
#ifndef PCM_LEDGER_H
#define PCM_LEDGER_H

#include "owners.h"

#define MAX_LAYOUTS	8
#define MAX_SOCKETS	16	/* on further ones, there is no energy and no blame */
#define NO_SOCKET	MAX_SOCKETS

/**
 * struct layout - the split counters that one type of CPU has
 * @nr_columns: how many
 * @nodes: for evaluating the parts of an owner; indexed by &part.spoiled
 * @columns: those of each of @nodes in turn
 */
struct layout {
	unsigned int nr_columns;
	struct pcm_node nodes[2];
	struct pcm_column columns[];
};

/**
 * struct part - what an owner has counted on one type of CPU
 * @next: of the same owner
 * @layout: that type
 * @spoiled: in these samples some counter had no value. They are kept apart, so
 *	that they cost the owner only that counter's counts, and only theirs.
 * @run_ns: its time there
 * @status: follows @counts; the worst that each has had
 * @counts: one for each column of @layout
 */
struct part {
	struct part *next;
	struct layout *layout;
	bool spoiled;
	u64 run_ns;
	u8 *status;
	u64 counts[];
};

/**
 * struct on_socket - an owner's work on one socket
 * @weight: its claim on the energy that has yet to be shared
 * @run_ns: its time there
 * @misses: of the L3
 */
struct on_socket {
	u64 weight;
	u64 run_ns;
	double misses;
};

/**
 * struct owner_key - tells owners apart
 * @pid: of a process, else 0
 * @serial: when a process started; or the id of a cgroup whose path is cut
 * @path: of a cgroup, else empty
 * @length: of @path, which need not end there
 */
struct owner_key {
	u32 pid;
	u64 serial;
	const char *path;
	size_t length;
};

/**
 * struct owner - one row to be
 * @key: its path is its own copy
 * @next: in the ledger's list
 * @next_claimant: among those with a claim on energy
 * @claims: it is one of them
 * @name: of a process
 * @execs: that it had made under that name
 * @ran_ns: when it last ran
 * @totals: if the rows have running totals, one for each metric; else NULL
 * @parts: from here on, all is for the present window
 * @run_ns: its time
 * @busy: the sum of that time's shares of the CPUs' samples
 * @switches: out of its tasks
 * @energy: its share, in joules with PCM_FRACTION_BITS
 * @sockets: the last stands for NO_SOCKET
 */
struct owner {
	struct owner_key key;
	struct owner *next;
	struct owner *next_claimant;
	bool claims;
	char name[16];
	u32 execs;
	u64 ran_ns;
	pcm_u128 *totals;
	struct part *parts;
	u64 run_ns;
	double busy;
	u64 switches;
	u64 energy;
	struct on_socket sockets[MAX_SOCKETS + 1];
};

/**
 * struct source - an instance whose samples the rows wait for
 * @layout: if it is a CPU with split counters
 * @has_energy: it measures a package
 * @socket: an index into the ledger's
 * @nr_samples: in the present window
 * @window_ns: the time that they cover
 */
struct source {
	struct layout *layout;
	bool has_energy;
	u8 socket;
	u64 nr_samples;
	u64 window_ns;
};

/**
 * struct socket_ledger - what has yet to be shared of one socket's energy
 * @instance: that socket
 * @energy: as in &struct owner
 * @run_ns: the time of its CPUs
 * @idle_ns: the idle part of that
 * @weight: the sum of the claims
 */
struct socket_ledger {
	const struct pcm_instance *instance;
	u64 energy;
	u64 run_ns;
	u64 idle_ns;
	u64 weight;
};

/**
 * struct pcm_ledger - all that is private
 * @sources: by the number of their instance
 * @nr_seen: entries in @sources
 * @nr_sources: those that have a layout or energy
 * @nr_arrived: of those, in the tick that is being read, or else in the last
 * @in_tick: one is being read
 * @layouts: the types of CPU
 * @nr_layouts: entries in @layouts
 * @sockets: the last stands for NO_SOCKET
 * @nr_sockets: entries in @sockets before that
 * @has_energy: every package that is measured has all of its CPUs sampled
 * @cpu: the source of the latest sample
 * @sample_ns: its length
 * @spoiled: as in &struct part
 * @status: of its split counters
 * @tree: the owners, for tsearch()
 * @first: and as a list
 * @nr_owners: their number
 * @path_bytes: the length of their paths
 * @claimants: those with a claim on energy
 * @idle: not among them
 * @other: likewise
 * @period: the merged window in which rows were last taken
 * @has_counts: from here on, all is for the present window
 * @end_ns: the latest time that a CPU has reached
 * @losses: as in &struct pcm_owners
 * @energy_status: &enum pcm_status
 * @time_status: likewise
 */
struct pcm_ledger {
	struct source *sources;
	unsigned int nr_seen;
	unsigned int nr_sources;
	unsigned int nr_arrived;
	bool in_tick;
	struct layout *layouts[MAX_LAYOUTS];
	unsigned int nr_layouts;
	struct socket_ledger sockets[MAX_SOCKETS + 1];
	unsigned int nr_sockets;
	bool has_energy;
	const struct source *cpu;
	u64 sample_ns;
	bool spoiled;
	u8 status[PCM_MAX_COUNTERS];
	void *tree;
	struct owner *first;
	unsigned int nr_owners;
	size_t path_bytes;
	struct owner *claimants;
	struct owner idle;
	struct owner other;
	u64 period;
	bool has_counts;
	u64 end_ns;
	unsigned int losses;
	u8 energy_status;
	u8 time_status;
};

#define for_each_owner(owner, ledger) \
	for ((owner) = (ledger)->first; (owner); (owner) = (owner)->next)

/* sources.c; this and others that allocate return -1, or NULL, if out of memory. */
int ledger_catch_up(struct pcm_owners *owners, const struct pcm_stream *stream);
void ledger_add_sample(struct pcm_ledger *ledger, const struct pcm_stream *stream);

/* select.c */
struct owner *ledger_find(const struct pcm_owners *owners, const struct pcm_stream *stream);
void ledger_drop_owners(struct pcm_ledger *ledger, u64 ran_since_ns);

/* ledger.c */
int owner_add(struct owner *sum, const struct owner *owner);
void owner_reset(struct owner *owner);
void ledger_free_rows(struct pcm_owners *owners);

/* energy.c */
void energy_add_sample(struct pcm_ledger *ledger, const struct source *source,
		       const struct pcm_stream *stream);
void energy_claim(struct pcm_ledger *ledger, struct owner *owner, u64 run_ns, u64 cycles);
void energy_share(struct pcm_ledger *ledger);

#endif /* PCM_LEDGER_H */
