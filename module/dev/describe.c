// SPDX-License-Identifier: GPL-2.0
/* The records by which a stream describes itself. */
#include <linux/string.h>
#include <linux/utsname.h>

#include "dev/stream.h"
#include "hw/machine.h"

#define PUT_STRING(field, text)	strscpy(field, text, sizeof(field))

static void *add_zeroed(struct pcm_stream *stream, u16 type, size_t size,
			u32 instance)
{
	memset(stream->buffer + stream->end, 0, size);
	return pcm_stream_add(stream, type, size, instance);
}

void pcm_describe_machine(struct pcm_stream *stream)
{
	const struct pcm_sampler *sampler = stream->sampler;
	struct pcm_header_record *header;

	header = add_zeroed(stream, PCM_RECORD_HEADER, sizeof(*header), 0);
	PUT_STRING(header->magic, PCM_MAGIC);
	header->major = PCM_FORMAT_MAJOR;
	header->minor = PCM_FORMAT_MINOR;
	if (sampler->policy->within_defaults)
		header->flags |= PCM_HEADER_RESTRICTED;
	if (sampler->settings.split)
		header->flags |= PCM_HEADER_CGROUPS;
	if (sampler->settings.split == PCM_SPLIT_PROCESSES)
		header->flags |= PCM_HEADER_PROCESSES;
	header->interval_ns = sampler->settings.interval_ns;
	header->groups = sampler->settings.groups;
	header->monotonic_ns = sampler->start_ns;
	header->realtime_ns = sampler->start_real_ns;
	pcm_machine_describe(header);
	PUT_STRING(header->kernel, init_utsname()->release);
	PUT_STRING(header->version, PCM_VERSION);
}

void pcm_describe_instance(struct pcm_stream *stream, struct pcm_cursor *cursor)
{
	const struct pcm_target *target = cursor->target;
	const struct pcm_instance *instance = target->instance;
	struct pcm_instance_record *record;

	cursor->announced = READ_ONCE(target->incomplete);

	record = add_zeroed(stream, PCM_RECORD_INSTANCE, sizeof(*record),
			    target->id);
	record->parent = target->parent ? target->parent->id : 0;
	record->kind = instance->kind;
	record->nr_counters = target->sub.nr_counters;
	record->socket = instance->domain ? instance->domain->package->id : 0;
	record->die = pcm_instance_die(instance);
	record->index = instance->index;
	record->incomplete = cursor->announced;
	PUT_STRING(record->name, instance->name);
	PUT_STRING(record->pmu, instance->pmu);
}

void pcm_describe_counters(struct pcm_stream *stream,
			   const struct pcm_target *target)
{
	const struct pcm_event *events = stream->sampler->settings.events;
	struct pcm_counter_record *record;
	unsigned int i;

	for (i = 0; i < target->sub.nr_counters; i++) {
		const struct pcm_target_column *column = &target->columns[i];
		unsigned int quantity = column->quantity;

		record = add_zeroed(stream, PCM_RECORD_COUNTER, sizeof(*record),
				    target->id);
		record->index = i;
		record->quantity = quantity;
		record->flags = pcm_quantities[quantity].gauge ? PCM_COUNTER_GAUGE : 0;
		if (column->split)
			record->flags |= PCM_COUNTER_SPLIT;
		record->mul = column->mul;
		record->div = column->div;
		record->epoch = column->epoch;
		record->config = column->config;
		if (pcm_quantity_is_event(quantity)) {
			PUT_STRING(record->name,
				   events[quantity - PCM_Q_EVENT].name);
			PUT_STRING(record->unit, "events");
		} else {
			PUT_STRING(record->name, pcm_quantities[quantity].name);
			PUT_STRING(record->unit, pcm_quantities[quantity].unit);
		}
	}
}

/* Adds nothing if the metric is there. */
void pcm_describe_missing(struct pcm_stream *stream,
			  const struct pcm_metric *metric)
{
	int reason = pcm_tree_missing(stream->tree, metric);
	struct pcm_missing_record *record;

	if (reason < 0)
		return;
	record = add_zeroed(stream, PCM_RECORD_MISSING, sizeof(*record), 0);
	record->group = metric->group;
	record->reason = reason;
	PUT_STRING(record->metric, metric->name);
	PUT_STRING(record->text, pcm_reason_text(reason));
}
