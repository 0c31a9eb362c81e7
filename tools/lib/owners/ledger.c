// SPDX-License-Identifier: GPL-2.0
/* Adds usages to their owners. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "ledger.h"

static struct part *part_of(struct owner *owner, struct layout *layout, bool spoiled)
{
	struct part *part;

	for (part = owner->parts; part; part = part->next)
		if (part->layout == layout && part->spoiled == spoiled)
			return part;
	part = calloc(1, sizeof(*part) + layout->nr_columns * (sizeof(u64) + sizeof(u8)));
	if (!part)
		return NULL;
	part->next = owner->parts;
	part->layout = layout;
	part->spoiled = spoiled;
	part->status = (u8 *)&part->counts[layout->nr_columns];
	owner->parts = part;
	return part;
}

static int add_counts(struct owner *owner, const struct part *like, const u64 *counts)
{
	struct part *part = part_of(owner, like->layout, like->spoiled);

	if (!part)
		return -1;
	part->run_ns += like->run_ns;
	for (unsigned int i = 0; i < part->layout->nr_columns; i++) {
		part->counts[i] += counts[i];
		part->status[i] = MAX(part->status[i], like->status[i]);
	}
	return 0;
}

/* For an owner that gets no row of its own */
int owner_add(struct owner *sum, const struct owner *owner)
{
	for (const struct part *part = owner->parts; part; part = part->next)
		if (add_counts(sum, part, part->counts))
			return -1;
	sum->run_ns += owner->run_ns;
	sum->busy += owner->busy;
	sum->switches += owner->switches;
	sum->energy += owner->energy;
	return 0;
}

/* Begins its next window. */
void owner_reset(struct owner *owner)
{
	struct part *part;

	while ((part = owner->parts)) {
		owner->parts = part->next;
		free(part);
	}
	memset(&owner->parts, 0, sizeof(*owner) - offsetof(struct owner, parts));
}

/* Of the latest usage; 0 if it has no value */
static double amount_of(const struct pcm_ledger *ledger, const u64 *counts, unsigned int quantity)
{
	const struct pcm_node *node = ledger->cpu->layout->nodes;
	double amount = 0;

	for (unsigned int i = node->first[quantity]; i; i = node->columns[i - 1].next) {
		if (!pcm_status_has_value(ledger->status[i - 1]))
			return 0;
		amount += (double)counts[i - 1] * (double)node->columns[i - 1].scale;
	}
	return MIN(MAX(amount / (double)BIT_ULL(PCM_FRACTION_BITS), 0), 1e18);
}

static int add_usage(struct pcm_owners *owners, const struct pcm_stream *stream)
{
	const struct pcm_usage_record *usage = stream->usage;
	struct owner *owner = ledger_find(owners, stream);
	struct pcm_ledger *ledger = owners->ledger;
	const struct part like = {
		.layout = ledger->cpu->layout, .spoiled = ledger->spoiled,
		.run_ns = usage->run_ns, .status = ledger->status,
	};
	struct on_socket *on_socket;

	if (!owner || add_counts(owner, &like, usage->values))
		return -1;
	/* An exec often moves a process, and the CPUs' records are in no order of time. */
	if (!*owner->name || (usage->started_ns && usage->execs >= owner->execs)) {
		memcpy(owner->name, usage->name, sizeof(owner->name) - 1);
		owner->execs = usage->execs;
	}
	owner->ran_ns = ledger->end_ns;
	owner->run_ns += usage->run_ns;
	owner->busy += (double)usage->run_ns / (double)(ledger->sample_ns ?: 1);
	owner->switches += usage->switches;
	on_socket = &owner->sockets[ledger->cpu->socket];
	on_socket->run_ns += usage->run_ns;
	on_socket->misses += amount_of(ledger, usage->values, PCM_Q_L3_MISSES);
	energy_claim(ledger, owner, usage->run_ns,
		     (u64)amount_of(ledger, usage->values, PCM_Q_CYCLES));
	ledger->losses |= usage->flags & (PCM_USAGE_FULL | PCM_USAGE_THROTTLED);
	return 0;
}

/* For each SAMPLE, USAGE and TICK */
int pcm_owners_step(struct pcm_owners *owners, const struct pcm_stream *stream,
		    enum pcm_step step)
{
	struct pcm_ledger *ledger;

	if (ledger_catch_up(owners, stream))
		return -1;
	ledger = owners->ledger;
	if (step == PCM_STEP_USAGE)
		return ledger->cpu == &ledger->sources[stream->usage->head.instance] ?
		       add_usage(owners, stream) : 0;
	if (step == PCM_STEP_SAMPLE) {
		ledger_add_sample(ledger, stream);
	} else if (ledger->in_tick) {
		ledger->in_tick = false;
		if (!pcm_owners_lag(owners))
			energy_share(ledger);
	}
	return 0;
}

/* Whether rows taken now would lack the latest counts of some CPU or package */
bool pcm_owners_lag(const struct pcm_owners *owners)
{
	const struct pcm_ledger *ledger = owners->ledger;

	return ledger && ledger->has_counts &&
	       (ledger->in_tick || ledger->nr_arrived < ledger->nr_sources);
}

bool pcm_owners_due(const struct pcm_owners *owners, u64 period)
{
	const struct pcm_ledger *ledger = owners->ledger;

	return !owners->silent && ledger && ledger->has_counts && period != ledger->period &&
	       !pcm_owners_lag(owners);
}

void ledger_free_rows(struct pcm_owners *owners)
{
	while (owners->nr_rows)
		pcm_row_free(owners->rows[--owners->nr_rows]);
	free(owners->rows);
	owners->rows = NULL;
}

void pcm_owners_clear(struct pcm_owners *owners)
{
	struct pcm_ledger *ledger = owners->ledger;

	ledger_free_rows(owners);
	if (!ledger)
		return;
	ledger_drop_owners(ledger, ~0ULL);
	free(ledger->idle.totals);
	free(ledger->other.totals);
	while (ledger->nr_layouts)
		free(ledger->layouts[--ledger->nr_layouts]);
	free(ledger->sources);
	free(ledger);
	owners->ledger = NULL;
}
