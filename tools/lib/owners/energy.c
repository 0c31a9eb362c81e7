// SPDX-License-Identifier: GPL-2.0
/*
 * Shares each socket's energy out, tick by tick. Idle gets as much of it as the
 * socket's CPUs were idle, and the owners get the rest by their cycles there.
 */
#include <sys/param.h>

#include "ledger.h"

void energy_add_sample(struct pcm_ledger *ledger, const struct source *source,
		       const struct pcm_stream *stream)
{
	const struct pcm_sample_record *sample = stream->sample;
	const struct pcm_column *columns = stream->instance->columns;

	for (unsigned int i = 0; i < sample->nr_values; i++) {
		u8 status = MIN(pcm_sample_status(sample)[i], PCM_STATUS_FAULTY);

		if (columns[i].quantity != PCM_Q_PACKAGE_ENERGY)
			continue;
		ledger->sockets[source->socket].energy += (u64)columns[i].scale * sample->values[i];
		ledger->energy_status = MAX(ledger->energy_status, status);
	}
}

/* For a usage of the latest CPU. Where no cycles are counted, time stands in for them. */
void energy_claim(struct pcm_ledger *ledger, struct owner *owner, u64 run_ns, u64 cycles)
{
	struct socket_ledger *socket = &ledger->sockets[ledger->cpu->socket];

	socket->run_ns += run_ns;
	if (owner == &ledger->idle) {
		socket->idle_ns += run_ns;
		return;
	}
	socket->weight += cycles ?: run_ns;
	owner->sockets[ledger->cpu->socket].weight += cycles ?: run_ns;
	if (owner->claims)
		return;
	owner->claims = true;
	owner->next_claimant = ledger->claimants;
	ledger->claimants = owner;
}

static u64 part_of(u64 amount, u64 part, u64 whole)
{
	return whole ? (u64)pcm_divide((pcm_u128)amount * part, whole) : 0;
}

/* Call it when every source has arrived. What rounding leaves goes to idle. */
void energy_share(struct pcm_ledger *ledger)
{
	struct owner *owner;

	for (unsigned int i = 0; i < ledger->nr_sockets; i++) {
		struct socket_ledger *socket = &ledger->sockets[i];
		u64 busy = part_of(socket->energy, socket->run_ns - socket->idle_ns,
				   socket->run_ns);

		for (owner = ledger->claimants; owner; owner = owner->next_claimant) {
			u64 share = part_of(busy, owner->sockets[i].weight, socket->weight);

			owner->energy += share;
			owner->sockets[i].weight = 0;
			socket->energy -= share;
		}
		ledger->idle.energy += socket->energy;
		*socket = (struct socket_ledger){ .instance = socket->instance };
	}
	for (owner = ledger->claimants; owner; owner = owner->next_claimant)
		owner->claims = false;
	ledger->claimants = NULL;
}
