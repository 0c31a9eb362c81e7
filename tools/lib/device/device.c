// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "device.h"
#include "module.h"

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

/* Until the unified hierarchy has been mounted, every task is in its root. */
bool device_sees_cgroups(void)
{
	FILE *file = fopen("/proc/self/cgroup", "re");
	char *line = NULL;
	bool found = !file;
	size_t size = 0;

	while (!found && getline(&line, &size, file) > 0)
		found = !strncmp(line, "0::", 3);
	free(line);
	if (file)
		fclose(file);
	return found;
}

static int start(struct pcm_config *config)
{
	return ioctl(device, PCM_IOC_START, config) ? errno : 0;
}

/* A module older than this program refuses the flag; the first reason then holds. */
static int start_with(struct pcm_config *config, u32 flag, int first_code)
{
	struct pcm_config refused = *config;
	int code;

	config->flags |= flag;
	code = start(config);
	rotates = !code && flag == PCM_CONFIG_ROTATE;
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

/* Returns 0, or a negative errno. After a refusal it may be called again. */
int device_start(const struct device_request *request, struct pcm_error *error)
{
	struct pcm_config config = request->config;
	int code;

	rotates = false;
	code = start(&config);
	if (code == EPERM && config.interval_ns && request->any_interval) {
		config.interval_ns = 0;
		code = start(&config);
	}
	if (code == EBUSY && request->trim)
		code = start_with(&config, PCM_CONFIG_TRIM, code);
	if (code == EBUSY)
		code = loan_start_alone(start, &config);
	if (code == EBUSY && !request->exact)
		code = start_with(&config, PCM_CONFIG_ROTATE, code);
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

/* Whether device_stop() has been called, perhaps before the start */
bool device_stopped(void)
{
	return stopped;
}

/* Before the next of several runs */
void device_forget_stop(void)
{
	stopped = false;
}
