// SPDX-License-Identifier: GPL-2.0
/* Starts as many of the groups asked for as this reader can have. */
#include <errno.h>

#include "device.h"

/* Those that every release of the module knows */
#define FIRST_GROUPS	(BIT_ULL(PCM_GROUP_POWER) - 1)

/* A file can be started only once, so each trial has its own. */
static int start_anew(const struct device_request *request, struct pcm_error *error)
{
	int fd;

	device_close();
	fd = device_open(error);
	return fd < 0 ? -ENODEV : device_start(request, error) ?: fd;
}

/* Adds one group after another. A refusal does not say which group was at fault. */
static int start_free_groups(struct device_request *request, struct pcm_error *error)
{
	u64 wanted = request->config.groups, granted = 0;

	for (unsigned int group = 0; group < PCM_NR_GROUPS; group++) {
		request->config.groups = granted | BIT_ULL(group);
		if (wanted & BIT_ULL(group) && start_anew(request, error) >= 0)
			granted |= BIT_ULL(group);
	}
	request->config.groups = granted;
	return granted ? start_anew(request, error) : -EBUSY;
}

/* Leaves in @request the groups that it got. */
static int fit_groups(struct device_request *request, struct pcm_error *error)
{
	struct pcm_error note = {};
	int ret = start_anew(request, error);

	if (ret == -EINVAL && request->config.groups & ~FIRST_GROUPS) {
		pcm_set_error(&note, "the loaded module is older than this program");
		request->config.groups &= FIRST_GROUPS;
		ret = start_anew(request, error);
	}
	if (ret == -EPERM) {
		request->config.groups = 0;
		ret = start_anew(request, error);
	} else if (ret == -EBUSY) {
		if (!*note.text)
			note = *error;
		ret = start_free_groups(request, error);
	}
	if (ret >= 0)
		*error = note;
	return ret;
}

/**
 * device_start_what_fits() - open the device, and start what can be had
 * @request: without events
 * @error: why it failed; after a success, why groups were left out, or else empty
 *
 * The stream's header tells which groups it got, and whether cgroups or processes.
 * A restricted reader gets the groups of the sysfs settings.
 *
 * Return: the descriptor, or a negative errno.
 */
int device_start_what_fits(struct device_request request, struct pcm_error *error)
{
	struct device_request plain = request;
	struct pcm_error unused;
	int ret;

	*error = (struct pcm_error){};
	ret = request.config.flags ? start_anew(&request, &unused) : -1;
	if (ret >= 0)
		return ret;
	plain.config.flags = 0;
	ret = fit_groups(&plain, error);
	if (ret < 0 || !request.config.flags || !plain.config.groups ||
	    plain.config.groups == request.config.groups)
		return ret;
	request.config.groups = plain.config.groups;
	ret = start_anew(&request, &unused);
	return ret >= 0 ? ret : start_anew(&plain, error);
}
