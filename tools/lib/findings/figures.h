/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Figures are the numbers that rules test and quote: the means of metrics over
 * the time observed, and what is derived from those.
 */
#ifndef PCM_FIGURES_H
#define PCM_FIGURES_H

#include "findings.h"

/* A figure comes after those that it is weighted by, or derived from. */
enum figure_id {
	NO_FIGURE,

	BUSY, CYCLES, INSTRUCTIONS, FREQUENCY, FREQUENCY_SHARE,
	RETIRING, BACKEND, FRONTEND, SPECULATION, BRANCH_MPKI, DTLB_MPKI, ITLB_MPKI, SMIS,
	L3_MISSES,
	HEADROOM, TEMPERATURE, WATTS, POWER_LIMIT, THROTTLED, DRAM_THROTTLED,
	LIMIT_THERMAL, LIMIT_POWER, LIMIT_CURRENT, LIMIT_PROCHOT,
	PKG_C3, PKG_C6, PKG_C7, PKG_C8, PKG_C9, PKG_C10,
	MEM_TRAFFIC, MEM_BUSY, MEM_LOCAL, MEM_REMOTE, LINK_BUSY, IO_WRITES, DDIO_HITS,

	FIRST_DERIVED,
	CLOCK_SHARE = FIRST_DERIVED, BUSIEST_CPU, ALL_CPUS_BUSY, SMI_RATE,
	CAPPED, CAP_WATTS, DEEP_IDLE, INTERVAL,
	CHANNELS_IN_USE, CHANNEL_SHARE, CHANNEL_LEAD, NUMA_TRAFFIC, REMOTE_SHARE,
	STACK_SHARE, DDIO_MISSES, MISS_RATE, CULPRIT_MISSES, CULPRIT_TIME, CULPRIT_LEAD,

	NR_FIGURES
};

/* From the worst to the best */
enum figure_state {
	FIGURE_ABSENT,		/* the instance has no such metric */
	FIGURE_UNKNOWN,		/* it had a value for too little of the time */
	FIGURE_KNOWN,
};

/**
 * struct figure - one figure of one instance
 * @value: if it is known
 * @weight: of @value, in a mean over several instances
 * @status: a bit for each status that cost it a window
 * @state: &enum figure_state
 * @estimated: as in &struct pcm_evidence
 * @varied: its windows did not all have the same value
 */
struct figure {
	double value;
	double weight;
	u32 status;
	u8 state;
	bool estimated;
	bool varied;
};

/**
 * struct sum - the windows of one metric on one instance
 * @weighted: the sum of their values, each times its weight
 * @weight: the sum of their weights
 * @latest: the last of those values
 * @known_ns: the time that they cover
 * @exact_ns: the part of that with no estimate
 * @pending_ns: time that the next value will cover too
 */
struct sum {
	double weighted;
	double weight;
	double latest;
	u64 known_ns;
	u64 exact_ns;
	u64 pending_ns;
};

/**
 * struct subject - an instance that rules can be about
 * @instance: that instance
 * @above: its socket; for a socket, the total
 * @first_below: the first of those that it is above
 * @next: the next with the same @above
 * @observed_ns: the time that its rows have covered
 * @meets: a mask of the rules that it meets
 * @parts_meet: a mask of those that its boxes meet
 * @culprit: for a socket, once the figures are settled
 * @sums: for each figure that is a metric
 * @figures: valid after figures_settle()
 */
struct subject {
	const struct pcm_instance *instance;
	struct subject *above;
	struct subject *first_below;
	struct subject *next;
	u64 observed_ns;
	u32 meets;
	u32 parts_meet;
	struct pcm_culprit culprit;
	struct sum sums[FIRST_DERIVED];
	struct figure figures[NR_FIGURES];
};

#define for_each_below(part, subject, of_kind)					\
	for ((part) = (subject)->first_below; (part); (part) = (part)->next)	\
		if ((part)->instance->node.kind == (of_kind))

/**
 * struct pcm_observed - what has been seen of a stream
 * @stream: that stream
 * @subjects: by the number of their instance; NULL for other kinds of instance
 * @nr_instances: entries in @subjects
 * @splits_misses: the stream tells the L3 misses of each cgroup
 * @metrics: for each figure that is one
 */
struct pcm_observed {
	const struct pcm_stream *stream;
	struct subject **subjects;
	unsigned int nr_instances;
	bool splits_misses;
	const struct pcm_metric *metrics[FIRST_DERIVED];
};

/* Of a socket's L3 misses, in percent: what makes a cgroup its culprit */
#define CULPRIT_SHARE	60

#define FIGURE_PARTIAL_OK	BIT(0)	/* of some members, it misleads no rule */
#define FIGURE_PER_SECOND	BIT(1)	/* a count, to be taken as a rate */
#define FIGURE_SUMMED		BIT(2)	/* a count, to be added up */
#define FIGURE_NEVER_IDLE	BIT(3)	/* its clock runs if its box works at all */

/**
 * struct figure_info - one row of the table of figures
 * @name: that of its metric, unless it is derived
 * @unit: if it is derived
 * @derive: if so, how; it is given @source, which may be unknown
 * @notable: a finding mentions it in passing only from this value up
 * @kinds: a mask of the kinds of instance that have it; others use the one above
 * @source: if it is derived, the figure that it cannot do without
 * @weighted_by: for a ratio, what its denominator goes with; else time is the weight
 * @flags: FIGURE_*
 */
struct figure_info {
	const char *name;
	const char *unit;
	struct figure (*derive)(const struct pcm_observed *observed,
				const struct subject *subject, struct figure source);
	double notable;
	u32 kinds;
	u8 source;
	u8 weighted_by;
	u8 flags;
};

extern const struct figure_info figure_table[NR_FIGURES];

static inline bool has_figure(const struct subject *subject, unsigned int id)
{
	return figure_table[id].kinds & BIT(subject->instance->node.kind);
}

/* The subject at or above @subject that has the figure, or else the total */
static inline const struct subject *owner_of(const struct subject *subject, unsigned int id)
{
	while (subject->above && !has_figure(subject, id))
		subject = subject->above;
	return subject;
}

static inline struct figure figure_of(const struct subject *subject, unsigned int id)
{
	return owner_of(subject, id)->figures[id];
}

static inline unsigned int count_sockets(const struct pcm_observed *observed)
{
	const struct subject *socket;
	unsigned int count = 0;

	for_each_below(socket, observed->subjects[0], PCM_KIND_SOCKET)
		count++;
	return count;
}

static inline bool has_every_socket(const struct pcm_observed *observed)
{
	return !(observed->stream->instances[0]->node.incomplete & BIT(PCM_KIND_SOCKET));
}

/* observe.c */
int figures_settle(struct pcm_findings *findings, const struct pcm_stream *stream);
void figures_forget(struct pcm_observed *observed);
void figures_free(struct pcm_observed *observed);

#endif /* PCM_FIGURES_H */
