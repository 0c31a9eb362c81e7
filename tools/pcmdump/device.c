// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "device.h"
#include "module.h"
#include "names.h"

/* Signal handlers use these. */
static _Atomic int device = -1;
static _Atomic bool stopped;

static bool rotates;

static void give_back(void)
{
	device_close();
	loan_end();
}

/* Loads the module if need be. Returns the descriptor, or -1. */
int device_open(struct pcm_error *error)
{
	bool loaded = !loan_begin(error);
	static bool registered;

	registered = registered || !atexit(give_back);
	/* A container may have the device, and no sysfs to show the module. */
	device = open(DEVICE_PATH, O_RDONLY | O_CLOEXEC);
	if (device >= 0)
		return device;

	if (errno == EACCES || errno == EPERM)
		return pcm_fail(error,
				"no permission to read %s; run as root, or join the group that the module's reader_gid parameter names",
				DEVICE_PATH);
	if (!loaded)
		return -1;
	if (errno == ENOENT)
		return pcm_fail(error,
				"the module is loaded but %s is missing; in a container, pass the device in",
				DEVICE_PATH);
	return pcm_fail(error, "%s: %s", DEVICE_PATH, strerror(errno));
}

void device_close(void)
{
	if (device >= 0)
		close(device);
	device = -1;
}

static int start(struct pcm_config *config)
{
	return ioctl(device, PCM_IOC_START, config) ? errno : 0;
}

/* A module older than this program refuses the flag; the first reason then holds. */
static int start_rotating(struct pcm_config *config, int first_code)
{
	struct pcm_config refused = *config;
	int code;

	config->flags = PCM_CONFIG_ROTATE;
	code = start(config);
	rotates = !code;
	if (code != EINVAL || !strstr(config->error, "unknown flags"))
		return code;
	*config = refused;
	return first_code;
}

/* Whether the latest start had to let events take turns */
bool device_rotates(void)
{
	return rotates;
}

/**
 * device_start() - start sampling
 * @options: what to collect
 * @wanted_interval_ns: for when there is no -i; if it is 0, or more than this
 *	reader may have, the module's setting holds
 * @error: why not
 *
 * Return: 0, or a negative errno.
 */
int device_start(const struct options *options, u64 wanted_interval_ns,
		 struct pcm_error *error)
{
	struct pcm_config config = {
		.interval_ns = options->interval_ns ?: wanted_interval_ns,
		.groups = needed_groups(options),
		.cpus_size = options->cpus.size,
		.nr_events = options->events.count,
		.batch_us = options->batch_us,
	};
	int code;

	if (config.cpus_size)
		config.cpus = (uintptr_t)options->cpus.bits;
	if (config.nr_events)
		config.events = (uintptr_t)options->events.events;
	rotates = false;
	code = start(&config);
	if (code == EPERM && config.interval_ns != options->interval_ns) {
		config.interval_ns = 0;
		code = start(&config);
	}
	if (code == EBUSY)
		code = loan_start_alone(start, &config);
	if (code == EBUSY && !options->exact)
		code = start_rotating(&config, code);
	if (code)
		pcm_set_error(error, "%.*s", (int)sizeof(config.error),
			      *config.error ? config.error : strerror(code));
	return -code;
}

/* Ends the last window; the stream then runs dry. Safe in a signal handler. */
void device_stop(void)
{
	int saved = errno;

	stopped = true;
	ioctl(device, PCM_IOC_STOP);
	errno = saved;
}

static void stop_handler(int signal_number)
{
	device_stop();
}

/* The second such signal kills, in case the output is blocked. */
void device_stop_on(int signal_number)
{
	struct sigaction old, action = {
		.sa_handler = stop_handler,
		.sa_flags = SA_RESTART | SA_RESETHAND,
	};

	sigaction(signal_number, NULL, &old);
	if (signal_number != SIGHUP || old.sa_handler != SIG_IGN)
		sigaction(signal_number, &action, NULL);
}

/* Starts a stream that a signal ends cleanly, or exits. */
struct pcm_stream *device_sample(const struct options *options,
				 u64 wanted_interval_ns)
{
	struct pcm_stream *stream;
	struct pcm_error error;
	int ret;

	if (options->interval_ns &&
	    (options->interval_ns < PCM_MIN_INTERVAL_NS ||
	     options->interval_ns > PCM_MAX_INTERVAL_NS))
		errx(EXIT_USAGE, "--interval: it must be from 100us to 1h");

	if (!options->command) {
		device_stop_on(SIGINT);
		device_stop_on(SIGTERM);
		device_stop_on(SIGHUP);
	}
	if (device_open(&error) < 0)
		errx(EXIT_FAILURE, "%s", error.text);
	ret = device_start(options, wanted_interval_ns, &error);
	if (ret)
		errx(ret == -EINVAL ? EXIT_USAGE : EXIT_FAILURE, "%s",
		     error.text);
	if (stopped)
		device_stop();
	stream = must(pcm_stream_new(device));
	for (unsigned int i = 0; i < options->events.count; i++)
		pcm_stream_add_label(stream, &options->events.labels[i]);
	return stream;
}

/* After PCM_STEP_END: returns the exit status. */
int device_check_end(const struct pcm_stream *stream)
{
	if (stopped)
		return EXIT_SUCCESS;
	if (stream->serial == 1)
		warnx("nothing can be counted; see 'pcmdump check'");
	else
		warnx("the module ended the stream: its settings no longer cover this reader");
	return EXIT_FAILURE;
}
