// SPDX-License-Identifier: GPL-2.0
/* Borrows the module for one run, if it is not loaded. */
#include <errno.h>
#include <libkmod.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "device.h"

static struct kmod_module *module;

static bool sysfs_sampler_runs(void)
{
	FILE *file = fopen("/sys/class/misc/pcm/enable", "re");
	bool runs = file && fgetc(file) != '0';

	if (file)
		fclose(file);
	return runs;
}

/* The kernel refuses this while anyone else has the device open. */
static void unload_if_idle(void)
{
	device_close();
	if (!sysfs_sampler_runs())
		kmod_module_remove_module(module, 0);
}

static int explain(int code, struct pcm_error *error)
{
	switch (code) {
	case ENOENT:
		return pcm_fail(error,
				"the pcm module is not installed for this kernel; install the kernel's headers and pcm-dkms, or run 'make install'");
	case EKEYREJECTED:
	case ENOKEY:
	case EPERM:
		return pcm_fail(error,
				"the kernel refuses the pcm module (%s); under Secure Boot or lockdown, enrol DKMS's key with 'mokutil --import /var/lib/dkms/mok.pub' and reboot; in a container, load it on the host",
				strerror(code));
	default:
		return pcm_fail(error,
				"cannot load the pcm module: %s; see dmesg",
				strerror(code));
	}
}

int module_load(struct pcm_error *error)
{
	struct kmod_ctx *context;
	int ret;

	if (!access("/sys/class/misc/pcm", F_OK))
		return 0;
	if (geteuid())
		return pcm_fail(error,
				"the pcm module is not loaded; run 'sudo modprobe pcm', or run pcmdump as root");

	context = must(kmod_new(NULL, NULL));
	kmod_set_log_priority(context, 0);
	ret = kmod_module_new_from_name(context, "pcm", &module);
	if (!ret && !kmod_module_get_path(module))
		ret = -ENOENT;
	if (!ret)
		ret = kmod_module_probe_insert_module(module,
						      KMOD_PROBE_FAIL_ON_LOADED,
						      "enable=0", NULL, NULL,
						      NULL);
	kmod_unref(context);
	if (!ret)
		atexit(unload_if_idle);
	return !ret || ret == -EEXIST ? 0 : explain(-ret, error);
}
