// SPDX-License-Identifier: GPL-2.0
/* The records in which a stream describes itself. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stream.h"

#define LOWER	"abcdefghijklmnopqrstuvwxyz"
#define UPPER	"ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS	"0123456789"

#define clean_text(field)	clean_field(field, sizeof(field))

static void clean_field(char *text, size_t size)
{
	text[size - 1] = '\0';
	pcm_make_printable(text);
}

/* Such a name needs no quoting in any format, and cannot start a formula. */
static bool name_valid(const char *name)
{
	return isalpha(name[0]) && !name[strspn(name, LOWER UPPER DIGITS "_.-")];
}

bool pcm_event_name_valid(const char *name)
{
	size_t length = strspn(name, LOWER DIGITS "_");

	return length && length <= PCM_MAX_EVENT_NAME && !name[length];
}

/* These return what is wrong with the record, or NULL. */

static const char *take_header(struct pcm_stream *stream, const void *record)
{
	struct pcm_header_record *header = &stream->header;

	if (header->head.type)
		return "a second header (were two recordings joined?)";
	memcpy(header, record, sizeof(*header));
	clean_text(header->vendor);
	clean_text(header->brand);
	clean_text(header->generation);
	clean_text(header->kernel);
	clean_text(header->version);
	/* A later module may sample faster, or slower, than today's. */
	return header->interval_ns ? NULL : "an interval of 0";
}

static const char *add_instance(struct pcm_stream *stream,
				const struct pcm_instance_record *about)
{
	struct pcm_instance *instance, *parent = NULL;

	if (stream->nr_instances) {
		if (about->parent >= stream->nr_instances)
			return "an instance whose parent is unknown";
		parent = stream->instances[about->parent];
		if (parent->depth + 1 >= PCM_MAX_DEPTH)
			return "instances nested over 8 deep";
	}
	instance = calloc(1, sizeof(*instance) +
			  about->nr_counters * sizeof(*instance->columns));
	if (!instance)
		return "an instance for which there is no memory";

	instance->about = *about;
	instance->node.kind = about->kind < PCM_NR_KINDS ? about->kind :
							   PCM_KIND_UNKNOWN;
	instance->node.incomplete = about->incomplete;
	instance->node.columns = instance->columns;
	if (parent) {
		instance->parent = parent;
		instance->depth = parent->depth + 1;
		instance->node.parent = &parent->node;
		instance->node.sibling = parent->node.child;
		parent->node.child = &instance->node;
	}
	stream->instances[stream->nr_instances++] = instance;
	stream->instance = instance;
	stream->counters_due = about->nr_counters;
	return NULL;
}

static const char *take_instance(struct pcm_stream *stream, const void *record)
{
	struct pcm_instance_record about;
	u32 id;

	memcpy(&about, record, sizeof(about));
	id = about.head.instance;
	if (id < stream->nr_instances) {
		stream->instances[id]->node.incomplete = about.incomplete;
		return NULL;
	}
	clean_text(about.name);
	clean_text(about.pmu);
	if (id >= PCM_MAX_INSTANCES)
		return "over 32768 instances";
	if (id != stream->nr_instances)
		return "an instance out of order";
	if (about.kind == PCM_KIND_TOTAL ? id : !id)
		return "a tree whose root is not the one total";
	if (about.nr_counters > PCM_MAX_COUNTERS)
		return "an instance with over 255 counters";
	if (!name_valid(about.name) || (*about.pmu && !name_valid(about.pmu)))
		return "an instance with an invalid name";
	return add_instance(stream, &about);
}

static const char *add_event(struct pcm_stream *stream,
			     struct pcm_counter_record *counter)
{
	unsigned int i = counter->quantity - PCM_Q_EVENT;

	clean_text(counter->name);
	if (!pcm_event_name_valid(counter->name))
		return "an event with an invalid name";
	if (stream->events[i].name)
		return NULL;
	snprintf(stream->event_names[i], PCM_EVENT_METRIC_NAME, "event_%.*s",
		 PCM_MAX_EVENT_NAME, counter->name);
	pcm_event_metric(&stream->events[i], stream->event_names[i],
			 counter->quantity);
	return NULL;
}

static const char *take_counter(struct pcm_stream *stream, const void *record)
{
	struct pcm_instance *instance = stream->instance;
	struct pcm_counter_record counter;

	memcpy(&counter, record, sizeof(counter));
	if (!stream->counters_due ||
	    counter.head.instance != instance->about.head.instance ||
	    counter.index != instance->node.nr_columns)
		return "a counter out of order";
	if (!counter.div)
		return "a counter whose scale divides by 0";

	instance->gauge[counter.index] = counter.flags & PCM_COUNTER_GAUGE;
	instance->split[counter.index] = counter.flags & PCM_COUNTER_SPLIT;
	instance->nr_split += instance->split[counter.index];
	instance->columns[instance->node.nr_columns++] = (struct pcm_column){
		.scale = pcm_scale(counter.mul, counter.div),
		.quantity = counter.quantity,
	};
	if (!--stream->counters_due)
		pcm_node_index(&instance->node);
	if (pcm_quantity_is_event(counter.quantity))
		return add_event(stream, &counter);
	return NULL;
}

static const char *take_missing(struct pcm_stream *stream, const void *record)
{
	struct pcm_missing_record *missing;

	if (stream->nr_missing == PCM_MAX_MISSING)
		return "over 1024 missing metrics";
	missing = &stream->missing[stream->nr_missing++];
	memcpy(missing, record, sizeof(*missing));
	clean_text(missing->metric);
	clean_text(missing->text);
	return NULL;
}

static const struct pcm_label_record *find_label(const struct pcm_stream *stream,
						 const char *name)
{
	for (unsigned int i = 0; i < stream->nr_labels; i++)
		if (!strcmp(stream->labels[i].name, name))
			return &stream->labels[i];
	return NULL;
}

/* The first label of a name holds. Returns what is wrong with it, or NULL. */
const char *pcm_stream_add_label(struct pcm_stream *stream, const void *record)
{
	struct pcm_label_record label;

	memcpy(&label, record, sizeof(label));
	label.head = (struct pcm_record){ PCM_RECORD_LABEL, sizeof(label) };
	clean_text(label.name);
	clean_text(label.scale);
	clean_text(label.unit);
	clean_text(label.label);
	if (find_label(stream, label.name))
		return NULL;
	if (stream->nr_labels == PCM_MAX_EVENTS)
		return "over 64 labels";
	stream->labels[stream->nr_labels++] = label;
	return NULL;
}

/* Returns NULL for any other metric than a raw event with a label. */
const struct pcm_label_record *pcm_stream_label(const struct pcm_stream *stream,
						const struct pcm_metric *event)
{
	return pcm_quantity_is_event(event->numerator[0]) ?
	       find_label(stream, event->name + strlen("event_")) : NULL;
}

/* Returns what is wrong with it, or NULL. */
const char *pcm_stream_add_devices(struct pcm_stream *stream, const void *record)
{
	struct pcm_devices_record *devices;

	if (stream->nr_devices == PCM_MAX_STACKS)
		return "the devices of over 256 stacks";
	devices = &stream->devices[stream->nr_devices++];
	memcpy(devices, record, sizeof(*devices));
	devices->head = (struct pcm_record){ PCM_RECORD_DEVICES, sizeof(*devices) };
	clean_text(devices->stack);
	clean_text(devices->bus);
	clean_text(devices->classes);
	clean_text(devices->devices);
	return NULL;
}

/* Returns NULL if they are unknown, or if @stack is another kind of instance. */
const struct pcm_devices_record *pcm_stream_devices(const struct pcm_stream *stream,
						    const struct pcm_instance *stack)
{
	for (unsigned int i = 0; stack->node.kind == PCM_KIND_STACK && i < stream->nr_devices; i++)
		if (!strcmp(stream->devices[i].stack, stack->about.name))
			return &stream->devices[i];
	return NULL;
}

/* For a hybrid's CPU or core, what follows "cpu_" in the name of its PMU; else NULL */
const char *pcm_core_type(const struct pcm_instance *instance)
{
	if (!instance)
		return NULL;
	/* An instance begins with its node. */
	if (instance->node.kind == PCM_KIND_CORE && instance->node.child)
		instance = (const struct pcm_instance *)instance->node.child;
	if (instance->node.kind != PCM_KIND_CPU || strncmp(instance->about.pmu, "cpu_", 4) != 0 ||
	    !name_valid(instance->about.pmu + 4))
		return NULL;
	return instance->about.pmu + 4;
}

/* Takes a HEADER, INSTANCE, COUNTER, LABEL, DEVICES or MISSING record. */
enum pcm_step pcm_stream_describe(struct pcm_stream *stream,
				  const struct pcm_record *record)
{
	const char *wrong = "a record too short for its type";
	size_t size = record->size;

	switch (record->type) {
	case PCM_RECORD_HEADER:
		if (size >= sizeof(struct pcm_header_record))
			wrong = take_header(stream, record);
		break;
	case PCM_RECORD_INSTANCE:
		if (size >= sizeof(struct pcm_instance_record))
			wrong = take_instance(stream, record);
		break;
	case PCM_RECORD_COUNTER:
		if (size >= sizeof(struct pcm_counter_record))
			wrong = take_counter(stream, record);
		break;
	case PCM_RECORD_LABEL:
		if (size >= sizeof(struct pcm_label_record))
			wrong = pcm_stream_add_label(stream, record);
		break;
	case PCM_RECORD_DEVICES:
		if (size >= sizeof(struct pcm_devices_record))
			wrong = pcm_stream_add_devices(stream, record);
		break;
	default:
		if (size >= sizeof(struct pcm_missing_record))
			wrong = take_missing(stream, record);
	}
	return wrong ? pcm_stream_corrupt(stream, record, wrong) : PCM_STEP_NONE;
}
