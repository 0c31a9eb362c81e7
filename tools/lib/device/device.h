/* SPDX-License-Identifier: GPL-2.0 */
/* /dev/pcm, and the module behind it. One sampler is open at a time. */
#ifndef PCM_DEVICE_H
#define PCM_DEVICE_H

#include "error.h"
#include "metrics.h"

#define DEVICE_PATH	"/dev/pcm"
#define DEVICE_NO_CGROUPS \
	"this machine has only cgroup v1, or none; mount cgroup2, or boot with systemd.unified_cgroup_hierarchy=1"

/**
 * struct device_request - what to sample
 * @config: for PCM_IOC_START; its flags may only ask for cgroups or processes
 * @any_interval: if this reader may not have the interval, take the module's setting
 * @exact: fail rather than let events take turns
 * @trim: before either, do without the metrics that do not fit on a box
 */
struct device_request {
	struct pcm_config config;
	bool any_interval;
	bool exact;
	bool trim;
};

int device_open(struct pcm_error *error);
int device_start(const struct device_request *request, struct pcm_error *error);
int device_start_what_fits(struct device_request request, struct pcm_error *error);
bool device_sees_cgroups(void);
bool device_rotates(void);
void device_stop(void);
void device_stop_on(int signal_number);
bool device_stopped(void);
void device_forget_stop(void);
void device_close(void);

#endif /* PCM_DEVICE_H */
