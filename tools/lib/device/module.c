// SPDX-License-Identifier: GPL-2.0
/* Loads and unloads the module. */
#include <errno.h>
#include <libkmod.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "module.h"

#define SETTLE_STEP_US	10000
#define SETTLE_STEPS	1000

static bool is_coming_or_going(void)
{
	FILE *file = fopen("/sys/module/pcm/initstate", "re");
	bool busy = file && fgetc(file) != 'l';	/* "live" */

	if (file)
		fclose(file);
	return busy;
}

/* Waits for a modprobe or rmmod that is under way. */
bool module_is_loaded(void)
{
	int steps = SETTLE_STEPS;

	while (is_coming_or_going() && steps--)
		usleep(SETTLE_STEP_US);
	return !access(MODULE_SETTINGS, F_OK);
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

static int find_module(struct kmod_module **module)
{
	struct kmod_ctx *context = kmod_new(NULL, NULL);
	int ret;

	if (!context)
		return -ENOMEM;
	kmod_set_log_priority(context, 0);
	ret = kmod_module_new_from_name(context, "pcm", module);
	kmod_unref(context);
	return ret;
}

/* As modprobe does. Returns 0, 1 if someone else was quicker, or -1. */
int module_load(struct pcm_error *error)
{
	struct kmod_module *module = NULL;
	int ret = find_module(&module);

	if (!ret && !kmod_module_get_path(module))
		ret = -ENOENT;
	if (!ret)
		ret = kmod_module_probe_insert_module(module,
						      KMOD_PROBE_FAIL_ON_LOADED,
						      NULL, NULL, NULL, NULL);
	kmod_module_unref(module);
	if (!ret)
		return 0;
	return module_is_loaded() ? 1 : explain(-ret, error);
}

/*
 * As rmmod does, so perf keeps the uncore's drivers. The kernel refuses while
 * anyone has the device open.
 */
bool module_unload(void)
{
	struct kmod_module *module = NULL;
	int ret = find_module(&module) ?: kmod_module_remove_module(module, 0);

	kmod_module_unref(module);
	return !ret;
}
