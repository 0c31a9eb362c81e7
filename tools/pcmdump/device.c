// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>
#include <stdint.h>

#include "device.h"
#include "device/buses.h"
#include "names.h"

static struct device_request request_of(const struct options *options, u64 groups,
					u64 wanted_interval_ns)
{
	struct device_request request = {
		.config = {
			.interval_ns = options->interval_ns ?: wanted_interval_ns,
			.groups = groups,
			.cpus_size = options->cpus.size,
			.nr_events = options->events.count,
			.flags = pcm_selection_needs(&options->selection, options->by),
			.batch_us = options->batch_us,
			.budget_percent = options->budget,
		},
		.any_interval = !options->interval_ns,
		.exact = options->exact,
	};

	if (options->cpus.size)
		request.config.cpus = (uintptr_t)options->cpus.bits;
	if (options->events.count)
		request.config.events = (uintptr_t)options->events.events;
	return request;
}

static void before_start(const struct options *options)
{
	if (options->interval_ns &&
	    (options->interval_ns < PCM_MIN_FULL_INTERVAL_NS ||
	     options->interval_ns > PCM_MAX_INTERVAL_NS))
		errx(EXIT_USAGE, "--interval: it must be from 20us to 1h");

	if (!options->command) {
		device_stop_on(SIGINT);
		device_stop_on(SIGTERM);
		device_stop_on(SIGHUP);
	}
}

/* @fd is a negative errno if the start failed. */
static struct pcm_stream *after_start(const struct options *options, int fd,
				      const struct pcm_error *error)
{
	struct pcm_stream *stream;

	if (fd < 0)
		errx(fd == -EINVAL ? EXIT_USAGE : EXIT_FAILURE, "%s", error->text);
	if (device_stopped())
		device_stop();
	stream = must(pcm_stream_new(fd));
	stream->after_header = buses_name_devices;
	for (unsigned int i = 0; i < options->events.count; i++)
		pcm_stream_add_label(stream, &options->events.labels[i]);
	return stream;
}

/*
 * Starts a stream that a signal ends cleanly, or exits. @wanted_interval_ns is
 * for when there is no -i; if it is 0, or more than this reader may have, the
 * module's setting holds.
 */
struct pcm_stream *device_sample(const struct options *options,
				 u64 wanted_interval_ns)
{
	struct device_request request;
	struct pcm_error error;
	int fd;

	before_start(options);
	fd = device_open(&error);
	if (fd < 0)
		errx(EXIT_FAILURE, "%s", error.text);
	request = request_of(options, needed_groups(options), wanted_interval_ns);
	return after_start(options, device_start(&request, &error) ?: fd, &error);
}

/* As device_sample(), but it takes what can be had of @groups, and of cgroups. */
struct pcm_stream *device_sample_what_fits(const struct options *options, u64 groups,
					   u64 wanted_interval_ns)
{
	struct device_request request = request_of(options, groups, wanted_interval_ns);
	struct pcm_error error;
	int fd;

	before_start(options);
	request.config.flags = device_sees_cgroups() ? PCM_CONFIG_CGROUPS : 0;
	fd = device_start_what_fits(request, &error);
	if (fd >= 0 && *error.text)
		warnx("some groups are left out: %s", error.text);
	return after_start(options, fd, &error);
}

/* After PCM_STEP_END: returns the exit status. */
int device_check_end(const struct pcm_stream *stream)
{
	if (device_stopped())
		return EXIT_SUCCESS;
	if (stream->serial == 1)
		warnx("nothing can be counted; see 'pcmdump check'");
	else
		warnx("the module ended the stream: its settings no longer cover this reader");
	return EXIT_FAILURE;
}
