// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: records DEVICE
 *
 * A reader that is compiled against the header of a release, and so may use
 * nothing newer than the first. It starts a sampler, stops it, and prints what
 * it has understood as lines of "SUBJECT FACT...".
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/pcm.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define INTERVAL_NS	20000000
#define TICKS		3

static struct instance {
	struct pcm_instance_record about;
	__u64 end_ns;
	__u64 balance[PCM_MAX_COUNTERS];
	bool gauge[PCM_MAX_COUNTERS];
} *instances;

static void show_header(const struct pcm_header_record *header)
{
	printf("header magic=%s major=%u flags=%u interval_ns=%llu groups=%llu\n",
	       header->magic, header->major, header->flags, header->interval_ns,
	       header->groups);
	printf("header vendor=%s family=%u model=%u stepping=%u tsc_khz=%u\n",
	       header->vendor, header->family, header->model, header->stepping,
	       header->tsc_khz);
}

static void show_instance(struct instance *instance,
			  const struct pcm_instance_record *about)
{
	instance->about = *about;
	printf("%s kind=%u parent=%s socket=%u die=%u index=%u pmu=%s\n",
	       about->name, about->kind, instances[about->parent].about.name,
	       about->socket, about->die, about->index, about->pmu);
}

static void show_counter(struct instance *instance,
			 const struct pcm_counter_record *counter)
{
	if (counter->index >= PCM_MAX_COUNTERS || !counter->div)
		errx(1, "%s has a bad counter", instance->about.name);
	instance->gauge[counter->index] = counter->flags & PCM_COUNTER_GAUGE;
	printf("%s %u=%s:%s%s\n", instance->about.name, counter->quantity,
	       counter->name, counter->unit,
	       instance->gauge[counter->index] ? ":gauge" : "");
}

/* Windows must follow one another, and lead from total to total. */
static void add_sample(struct instance *instance,
		       const struct pcm_sample_record *sample)
{
	const char *name = instance->about.name;
	bool totals = sample->head.type == PCM_RECORD_TOTALS;
	bool closing = totals && sample->flags & PCM_SAMPLE_LAST;

	if (sample->nr_values != instance->about.nr_counters ||
	    sample->nr_values > PCM_MAX_COUNTERS ||
	    sample->head.size < PCM_SAMPLE_SIZE(sample->nr_values))
		errx(1, "%s has a sample of the wrong size", name);
	if (!totals && sample->start_ns != instance->end_ns)
		errx(1, "%s has a hole between two windows", name);
	instance->end_ns = sample->end_ns;

	for (unsigned int i = 0; i < sample->nr_values; i++) {
		if (!closing)
			instance->balance[i] += sample->values[i];
		else if (!instance->gauge[i] &&
			 instance->balance[i] != sample->values[i])
			errx(1, "the deltas of %s do not add up", name);
		if (!totals && pcm_sample_status(sample)[i] == PCM_STATUS_OK)
			printf("%s ok\n", name);
	}
	if (closing)
		printf("%s closed\n", name);
	else if (!totals && sample->end_ns / INTERVAL_NS == sample->tick)
		printf("%s on_the_grid\n", name);
}

static void show_missing(const struct pcm_missing_record *missing)
{
	/* What a model lacks today it may have later. */
	if (missing->reason == PCM_REASON_NO_DRIVER)
		printf("missing %s:group=%u\n", missing->metric, missing->group);
}

static void show_record(const void *record)
{
	const struct pcm_record *head = record;
	struct instance *instance = &instances[head->instance];

	printf("records type=%u\n", head->type);
	if (head->type == PCM_RECORD_HEADER)
		show_header(record);
	else if (head->type == PCM_RECORD_INSTANCE)
		show_instance(instance, record);
	else if (head->type == PCM_RECORD_COUNTER)
		show_counter(instance, record);
	else if (head->type == PCM_RECORD_MISSING)
		show_missing(record);
	else if (head->type == PCM_RECORD_SAMPLE || head->type == PCM_RECORD_TOTALS)
		add_sample(instance, record);
}

static void control(int fd, const char *name, unsigned long request, void *argument)
{
	printf("ioctl %s=%d\n", name, ioctl(fd, request, argument) ? errno : 0);
}

static void start(int fd)
{
	static const __u8 cpus = 0xff;
	struct pcm_event event = {
		.pmu = "cpu",
		.name = "mine",
		.config = { 0xc4 },
		.flags = PCM_EVENT_EXCLUDE_KERNEL,
	};
	struct pcm_config config = {
		.interval_ns = PCM_MIN_INTERVAL_NS / 10,
		.groups = PCM_GROUPS_DEFAULT,
		.cpus = (unsigned long)&cpus,
		.cpus_size = sizeof(cpus),
		.events = (unsigned long)&event,
		.nr_events = 1,
		.ring_ticks = 64,
		.batch_us = 1000,
	};

	if (!access("/sys/bus/event_source/devices/cpu_core", F_OK))
		snprintf(event.pmu, sizeof(event.pmu), "cpu_core");
	control(fd, "stop_too_soon", PCM_IOC_STOP, NULL);
	control(fd, "start_too_fast", PCM_IOC_START, &config);
	printf("ioctl explained=%d\n", !!config.error[0]);
	config.interval_ns = INTERVAL_NS;
	control(fd, "start", PCM_IOC_START, &config);
	control(fd, "start_again", PCM_IOC_START, &config);
}

int main(int argc, char **argv)
{
	static _Alignas(8) char buffer[PCM_MAX_RECORD];
	int fd = argc == 2 ? open(argv[1], O_RDONLY) : -1;
	const struct pcm_record *head;
	unsigned int ticks = 0;
	ssize_t size;

	instances = calloc(PCM_MAX_INSTANCES, sizeof(*instances));
	if (fd < 0 || !instances)
		err(1, "cannot open the device");
	start(fd);
	while ((size = read(fd, buffer, sizeof(buffer))) > 0) {
		for (ssize_t at = 0; at < size; at += head->size) {
			head = (void *)&buffer[at];
			if (!head->size || head->size % 8 || head->size > size - at ||
			    head->instance >= PCM_MAX_INSTANCES)
				errx(1, "a read did not give whole records");
			show_record(head);
			if (head->type == PCM_RECORD_TICK && ++ticks == TICKS)
				control(fd, "stop", PCM_IOC_STOP, NULL);
		}
	}
	if (size)
		err(1, "cannot read");
	return 0;
}
