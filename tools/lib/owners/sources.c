// SPDX-License-Identifier: GPL-2.0
/* The CPUs and packages whose samples the owners divide among them. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "ledger.h"

static struct layout *new_layout(const struct pcm_instance *cpu)
{
	size_t count = cpu->nr_split;
	struct layout *layout = calloc(1, sizeof(*layout) + 2 * count * sizeof(*layout->columns));

	if (!layout)
		return NULL;
	for (unsigned int i = 0; i < cpu->node.nr_columns; i++)
		if (cpu->split[i])
			layout->columns[layout->nr_columns++] = (struct pcm_column){
				.scale = cpu->columns[i].scale,
				.quantity = cpu->columns[i].quantity,
			};
	memcpy(&layout->columns[count], layout->columns, count * sizeof(*layout->columns));
	for (size_t i = 0; i < ARRAY_SIZE(layout->nodes); i++) {
		layout->nodes[i] = (struct pcm_node){
			.columns = &layout->columns[i * count], .nr_columns = count,
			.kind = PCM_KIND_CPU,
		};
		pcm_node_index(&layout->nodes[i]);
	}
	return layout;
}

static bool are_alike(const struct layout *a, const struct layout *b)
{
	for (unsigned int i = 0; i < a->nr_columns && a->nr_columns == b->nr_columns; i++)
		if (a->columns[i].quantity != b->columns[i].quantity ||
		    a->columns[i].scale != b->columns[i].scale)
			return false;
	return a->nr_columns == b->nr_columns;
}

static struct layout *find_layout(struct pcm_ledger *ledger, const struct pcm_instance *cpu)
{
	struct layout *layout = new_layout(cpu);
	unsigned int i = 0;

	if (!layout)
		return NULL;
	while (i < ledger->nr_layouts && !are_alike(ledger->layouts[i], layout))
		i++;
	if (i == ledger->nr_layouts && i < MAX_LAYOUTS)
		return ledger->layouts[ledger->nr_layouts++] = layout;
	free(layout);
	return i < MAX_LAYOUTS ? ledger->layouts[i] : NULL;
}

static u8 find_socket(struct pcm_ledger *ledger, const struct pcm_instance *instance)
{
	unsigned int i = 0;

	while (instance && instance->node.kind != PCM_KIND_SOCKET)
		instance = instance->parent;
	while (i < ledger->nr_sockets && ledger->sockets[i].instance != instance)
		i++;
	if (!instance || i == MAX_SOCKETS)
		return NO_SOCKET;
	ledger->sockets[i].instance = instance;
	ledger->nr_sockets = MAX(ledger->nr_sockets, i + 1);
	return i;
}

static int add_source(struct pcm_ledger *ledger, const struct pcm_instance *instance)
{
	struct source *source = &ledger->sources[ledger->nr_seen];

	*source = (struct source){
		.has_energy = instance->node.first[PCM_Q_PACKAGE_ENERGY],
		.socket = find_socket(ledger, instance),
	};
	if (instance->nr_split) {
		source->layout = find_layout(ledger, instance);
		if (!source->layout)
			return -1;
	}
	ledger->nr_sources += source->layout || source->has_energy;
	ledger->nr_seen++;
	return 0;
}

/* The work of a CPU that is not sampled would be paid for by the others. */
static bool can_share(const struct pcm_ledger *ledger, const struct source *package)
{
	return package->socket != NO_SOCKET &&
	       !(ledger->sockets[package->socket].instance->node.incomplete & BIT(PCM_KIND_CPU));
}

static bool can_share_energy(const struct pcm_ledger *ledger)
{
	bool any = false;

	for (unsigned int i = 0; i < ledger->nr_seen; i++) {
		if (ledger->sources[i].has_energy && !can_share(ledger, &ledger->sources[i]))
			return false;
		any |= ledger->sources[i].has_energy;
	}
	return any;
}

/* Makes the ledger if there is none, and looks at the instances that are new. */
int ledger_catch_up(struct pcm_owners *owners, const struct pcm_stream *stream)
{
	struct pcm_ledger *ledger = owners->ledger ?: calloc(1, sizeof(*ledger));
	bool first = !owners->ledger;
	struct source *grown;

	owners->ledger = ledger;
	if (!ledger)
		return -1;
	if (ledger->nr_seen == stream->nr_instances)
		return 0;
	ledger->cpu = NULL;
	grown = reallocarray(ledger->sources, stream->nr_instances, sizeof(*grown));
	if (!grown)
		return -1;
	ledger->sources = grown;
	while (ledger->nr_seen < stream->nr_instances)
		if (add_source(ledger, stream->instances[ledger->nr_seen]))
			return -1;
	if (first)
		ledger->has_energy = can_share_energy(ledger);
	return 0;
}

/* The usages that follow have its statuses. */
static void add_cpu_sample(struct pcm_ledger *ledger, struct source *source,
			   const struct pcm_stream *stream)
{
	const struct pcm_sample_record *sample = stream->sample;
	const u8 *status = pcm_sample_status(sample);
	unsigned int count = 0, nr_values = 0;

	for (unsigned int i = 0; i < sample->nr_values; i++) {
		if (!stream->instance->split[i])
			continue;
		ledger->status[count++] = MIN(status[i], PCM_STATUS_FAULTY);
		nr_values += pcm_status_has_value(status[i]);
	}
	ledger->cpu = source;
	ledger->spoiled = nr_values < count;
	ledger->sample_ns = sample->end_ns - sample->start_ns;
	ledger->end_ns = MAX(ledger->end_ns, sample->end_ns);
	source->window_ns += ledger->sample_ns;
	source->nr_samples++;
	ledger->has_counts = true;
	/* The first sample after a pause also has the time from just before it. */
	if (!nr_values && ledger->status[0] != PCM_STATUS_OFFLINE)
		ledger->time_status = PCM_STATUS_ESTIMATED;
}

void ledger_add_sample(struct pcm_ledger *ledger, const struct pcm_stream *stream)
{
	struct source *source = &ledger->sources[stream->sample->head.instance];

	if (!ledger->in_tick)
		ledger->nr_arrived = 0;
	ledger->in_tick = true;
	ledger->nr_arrived += source->layout || source->has_energy;
	ledger->cpu = NULL;
	if (source->layout)
		add_cpu_sample(ledger, source, stream);
	if (!source->has_energy)
		return;
	if (can_share(ledger, source))
		energy_add_sample(ledger, source, stream);
	else
		ledger->energy_status = PCM_STATUS_GAP;
}
