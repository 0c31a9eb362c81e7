// SPDX-License-Identifier: GPL-2.0
/*
 * The sampler whose values sysfs shows, and its settings. A change starts a
 * second sampler, and hands over once that has a window to show, so a refusal
 * changes nothing.
 */
#include <linux/mm.h>
#include <linux/slab.h>

#include "base/lock.h"
#include "base/worker.h"
#include "compat/compat.h"
#include "sampler/defaults.h"
#include "sampler/recovery.h"
#include "sysfs/files.h"
#include "sysfs/sampler.h"
#include "sysfs/sysfs.h"

/* Snapshots kept of each instance, in which to find a window common to all */
#define HISTORY_TICKS	16

static const struct pcm_policy policy = {
	/* So that there are values to read as soon as modprobe returns */
	.early_window_ns = 100 * NSEC_PER_MSEC,
	/* More than all readers of the device together */
	.weight = PCM_MAX_SAMPLERS + 1,
	.may_claim = true,
	.overwrites = true,
	.takes_over = true,
};

/* Covers everything below, and the files. */
static DEFINE_MUTEX(settings_lock);

/* These are the defaults of all samplers, so a change needs pcm_mutex too. */
static struct pcm_settings settings = {
	.interval_ns = NSEC_PER_SEC,
	.groups = PCM_GROUPS_DEFAULT,
	.enable = true,
};

static struct kobject *parent_dir;
static struct pcm_sampler *sampler;	/* NULL while it is stopped */

static struct pcm_sampler *start_sampler(const struct pcm_settings *wanted,
					 struct pcm_error *error)
{
	struct pcm_sampler *new = pcm_sampler_alloc(&policy);
	int err;

	if (!new)
		return ERR_PTR(-ENOMEM);
	new->settings = *wanted;
	new->ring_ticks = HISTORY_TICKS;
	strscpy(new->owner, "sysfs", sizeof(new->owner));
	pcm_lock();
	err = pcm_sampler_start(new, error);
	pcm_unlock();
	if (err) {
		pcm_sampler_free(new);
		return ERR_PTR(err);
	}
	pcm_sampler_await_snapshots(new);
	return new;
}

/* Adds the files that @source needs. They have no values yet. */
static struct pcm_loader *prepare_files(const struct pcm_sampler *source)
{
	struct pcm_loader *loader = pcm_loader_create(source);
	int err = loader ? pcm_files_prepare(loader->tree, parent_dir) : -ENOMEM;

	if (!err)
		return loader;
	pcm_files_prune();
	pcm_loader_free(loader);
	return ERR_PTR(err);
}

/* Removes the files that only @old, which is no longer shown, needed. */
static void retire_files(struct pcm_loader *old)
{
	if (pcm_shown)
		pcm_log_missing(pcm_shown->tree, old ? old->tree : NULL);
	pcm_files_prune();
	pcm_loader_free(old);
}

/* Makes @new the sampler that is shown; with NULL, none is. */
static void show_sampler(struct pcm_sampler *new, struct pcm_loader *loader)
{
	struct pcm_loader *old = pcm_shown;

	mutex_lock(&pcm_values_lock);
	pcm_sampler_hand_over(sampler, new);
	pcm_files_switch(loader);
	mutex_unlock(&pcm_values_lock);

	retire_files(old);
	pcm_sampler_free(sampler);
	sampler = new;
}

static void commit(const struct pcm_settings *wanted, struct pcm_sampler *new,
		   struct pcm_loader *loader)
{
	pcm_lock();
	if (wanted != &settings)
		settings = *wanted;
	pcm_defaults_publish(&settings);
	pcm_unlock();
	show_sampler(new, loader);
}

static int apply(const struct pcm_settings *wanted, struct pcm_error *error)
{
	struct pcm_loader *loader;
	struct pcm_sampler *new;

	if (!wanted->enable) {
		commit(wanted, NULL, NULL);
		return 0;
	}

	new = start_sampler(wanted, error);
	loader = IS_ERR(new) ? ERR_CAST(new) : prepare_files(new);
	if (!IS_ERR(loader)) {
		pcm_sampler_await_first_window(new);
		commit(wanted, new, loader);
	} else if (!IS_ERR(new)) {
		pcm_sampler_free(new);
	}
	pcm_reclaim_lent_counters();
	return PTR_ERR_OR_ZERO(loader);
}

static int report(const char *what, int err, const struct pcm_error *error)
{
	if (err == -ENOMEM)
		pr_warn("%s refused: out of memory\n", what);
	else if (err)
		pr_warn("%s refused: %s\n", what, error->text);
	return err;
}

static void default_cpus(void)
{
	if (cpumask_empty(&settings.cpus))
		pcm_housekeeping_cpus(&settings.cpus);
}

/* Takes a module parameter, before the module is up. */
int pcm_sysfs_preset(const struct pcm_setting *setting, const char *text)
{
	struct pcm_error error = {};
	int err;

	mutex_lock(&settings_lock);
	default_cpus();
	err = pcm_setting_parse(setting, &settings, text, &error);
	mutex_unlock(&settings_lock);
	return report(setting->name, err, &error);
}

int pcm_sysfs_set(const struct pcm_setting *setting, const char *text)
{
	struct pcm_settings *wanted = kvmalloc(sizeof(*wanted), GFP_KERNEL);
	struct pcm_error error = {};
	int err;

	if (!wanted)
		return report(setting->name, -ENOMEM, &error);

	mutex_lock(&settings_lock);
	memcpy(wanted, &settings, sizeof(settings));
	if (pcm_defaults_exist())
		err = pcm_setting_parse(setting, wanted, text, &error);
	else
		err = pcm_refuse(&error, -ENODEV, "pcm is loading or unloading");
	if (!err && memcmp(wanted, &settings, sizeof(settings)))
		err = apply(wanted, &error);
	mutex_unlock(&settings_lock);

	kvfree(wanted);
	return report(setting->name, err, &error);
}

int pcm_sysfs_get(const struct pcm_setting *setting, char *page)
{
	int length;

	if (mutex_lock_killable(&settings_lock))
		return -EINTR;
	length = setting->show(&settings, page);
	mutex_unlock(&settings_lock);
	return length;
}

/* Shows the instances that the sampler has gained. */
static int show_new_instances(void)
{
	struct pcm_loader *old = pcm_shown, *loader = NULL;

	if (old && old->tree->generation != pcm_sampler_generation(sampler))
		loader = prepare_files(sampler);
	if (!IS_ERR_OR_NULL(loader)) {
		mutex_lock(&pcm_values_lock);
		pcm_files_switch(loader);
		mutex_unlock(&pcm_values_lock);
		retire_files(old);
	}
	return PTR_ERR_OR_ZERO(loader);
}

/*
 * Threads that went with SMT would keep every sum partial for good, and top-down
 * is counted differently without them. So that takes a new sampler; if one is
 * refused, the old one is still right.
 */
static bool follow_machine(bool rescan)
{
	struct pcm_error unused;
	int err;

	mutex_lock(&settings_lock);
	if (rescan && sampler && pcm_sampler_lost_smt(sampler))
		apply(&settings, &unused);
	err = show_new_instances();
	mutex_unlock(&settings_lock);
	return !err;
}

static struct pcm_job job = { .run = follow_machine };

int pcm_sysfs_init(struct kobject *parent)
{
	struct pcm_error error = {};
	int err;

	pcm_worker_add(&job);
	mutex_lock(&settings_lock);
	default_cpus();
	parent_dir = parent;
	err = apply(&settings, &error);
	if (err)
		pcm_files_exit();
	mutex_unlock(&settings_lock);
	if (err)
		pcm_worker_remove(&job);
	return report("groups or events", err, &error);
}

/* No file of the device is open, since each holds a reference to the module. */
void pcm_sysfs_exit(void)
{
	pcm_worker_remove(&job);
	mutex_lock(&settings_lock);
	pcm_lock();
	pcm_defaults_publish(NULL);
	pcm_unlock();
	show_sampler(NULL, NULL);
	pcm_files_exit();
	mutex_unlock(&settings_lock);
}
