// SPDX-License-Identifier: GPL-2.0
/*
 * The sysfs sampler and its settings. A change starts a second sampler, and
 * hands over once that has a window to show, so a refusal changes nothing.
 */
#include <linux/hrtimer.h>
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "compat/compat.h"
#include "base/lock.h"
#include "sysfs/sysfs.h"
#include "sampler/recovery.h"
#include "sysfs/files.h"
#include "engine/set.h"

static DEFINE_MUTEX(monitor_lock);

/* Changed under both monitor_lock and pcm_mutex */
static struct pcm_settings settings = {
	.interval_ns = NSEC_PER_SEC,
	.groups = PCM_GROUPS_DEFAULT,
	.enable = true,
};

static bool is_up;			/* neither loading nor unloading */
static struct kobject *sysfs_parent;
static struct pcm_sampler *sampler;	/* NULL while it is stopped */

/* The caller holds pcm_mutex. */
const struct pcm_settings *pcm_monitor_settings(void)
{
	lockdep_assert_held(&pcm_mutex);
	return &settings;
}

bool pcm_monitor_is_up(void)
{
	return READ_ONCE(is_up);
}

/* Takes back the slots that were lent to new settings, and are still needed. */
static void reclaim_counters(void)
{
	struct pcm_counter *counter;
	struct pcm_unit *unit;

	pcm_lock();
	list_for_each_entry(unit, &pcm_units, node) {
		list_for_each_entry(counter, &unit->counters, node) {
			if (!counter->lent)
				continue;
			counter->lent = false;
			if (unit->cpu == PCM_NO_CPU || pcm_counter_arm(counter))
				pcm_repair_counters();
		}
	}
	pcm_unlock();
}

static struct pcm_sampler *start_sampler(const struct pcm_settings *wanted,
					 struct pcm_error *error)
{
	struct pcm_sampler *new = pcm_sampler_alloc(PCM_ROLE_SYSFS);
	int err;

	if (!new)
		return ERR_PTR(-ENOMEM);
	new->settings = *wanted;
	pcm_lock();
	err = pcm_sampler_start(new, error);
	pcm_unlock();
	if (err) {
		pcm_sampler_free(new);
		return ERR_PTR(err);
	}
	return new;
}

static struct pcm_view *prepare_view(const struct pcm_sampler *source)
{
	struct pcm_view *view = pcm_view_create(source);
	int err = view ? pcm_sysfs_prepare(view, sysfs_parent) : -ENOMEM;

	if (!err)
		return view;
	pcm_sysfs_prune();
	pcm_view_free(view);
	return ERR_PTR(err);
}

static void retire_view(struct pcm_view *old)
{
	if (pcm_shown_view)
		pcm_view_log_missing(pcm_shown_view, old);
	pcm_sysfs_prune();
	pcm_view_free(old);
}

static void sleep_until(u64 ns)
{
	ktime_t expires = ns;

	do {
		set_current_state(TASK_UNINTERRUPTIBLE);
	} while (schedule_hrtimeout(&expires, HRTIMER_MODE_ABS));
}

/* What a reader without CAP_PERFMON was given, it keeps only while sysfs does. */
static void stop_uncovered_readers(void)
{
	struct pcm_sampler *reader;
	struct pcm_error unused;

	list_for_each_entry(reader, &pcm_samplers, node)
		if (reader->role == PCM_ROLE_RESTRICTED &&
		    pcm_settings_cover(&settings, &reader->settings, &unused))
			pcm_sampler_stop(reader);
}

static void commit(const struct pcm_settings *wanted, struct pcm_sampler *new,
		   struct pcm_view *view)
{
	struct pcm_view *old_view = pcm_shown_view;

	mutex_lock(&pcm_sysfs_lock);
	pcm_lock();
	pcm_sampler_hand_over(sampler, new);
	if (wanted != &settings)
		settings = *wanted;
	stop_uncovered_readers();
	pcm_unlock();
	pcm_sysfs_switch(view);
	mutex_unlock(&pcm_sysfs_lock);

	retire_view(old_view);
	pcm_sampler_free(sampler);
	sampler = new;
}

static int apply(const struct pcm_settings *wanted, struct pcm_error *error)
{
	struct pcm_sampler *new;
	struct pcm_view *view;

	if (!wanted->enable) {
		commit(wanted, NULL, NULL);
		return 0;
	}

	new = start_sampler(wanted, error);
	view = IS_ERR(new) ? ERR_CAST(new) : prepare_view(new);
	if (!IS_ERR(view)) {
		sleep_until(pcm_sampler_first_window_ns(new));
		commit(wanted, new, view);
	} else if (!IS_ERR(new)) {
		pcm_sampler_free(new);
	}
	reclaim_counters();
	return PTR_ERR_OR_ZERO(view);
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
int pcm_monitor_preset(const struct pcm_setting *setting, const char *text)
{
	struct pcm_error error = {};
	int err;

	mutex_lock(&monitor_lock);
	default_cpus();
	err = pcm_setting_parse(setting, &settings, text, &error);
	mutex_unlock(&monitor_lock);
	return report(setting->name, err, &error);
}

int pcm_monitor_set(const struct pcm_setting *setting, const char *text)
{
	struct pcm_settings *wanted = kvmalloc(sizeof(*wanted), GFP_KERNEL);
	struct pcm_error error = {};
	int err;

	if (!wanted)
		return report(setting->name, -ENOMEM, &error);

	mutex_lock(&monitor_lock);
	memcpy(wanted, &settings, sizeof(settings));
	if (is_up)
		err = pcm_setting_parse(setting, wanted, text, &error);
	else
		err = pcm_refuse(&error, -ENODEV, "pcm is loading or unloading");
	if (!err && memcmp(wanted, &settings, sizeof(settings)))
		err = apply(wanted, &error);
	mutex_unlock(&monitor_lock);

	kvfree(wanted);
	return report(setting->name, err, &error);
}

int pcm_monitor_show(const struct pcm_setting *setting, char *page)
{
	int length;

	if (mutex_lock_killable(&monitor_lock))
		return -EINTR;
	length = setting->show(&settings, page);
	mutex_unlock(&monitor_lock);
	return length;
}

/* Shows the instances that the sampler has gained. */
int pcm_monitor_refresh(void)
{
	struct pcm_view *old, *view = NULL;

	mutex_lock(&monitor_lock);
	old = pcm_shown_view;
	if (old && old->generation != pcm_sampler_generation(sampler))
		view = prepare_view(sampler);
	if (!IS_ERR_OR_NULL(view)) {
		mutex_lock(&pcm_sysfs_lock);
		pcm_sysfs_switch(view);
		mutex_unlock(&pcm_sysfs_lock);
		retire_view(old);
	}
	mutex_unlock(&monitor_lock);
	return PTR_ERR_OR_ZERO(view);
}

int pcm_monitor_init(struct kobject *parent)
{
	struct pcm_error error = {};
	int err;

	mutex_lock(&monitor_lock);
	default_cpus();
	sysfs_parent = parent;
	err = apply(&settings, &error);
	if (err)
		pcm_sysfs_exit();
	WRITE_ONCE(is_up, !err);
	mutex_unlock(&monitor_lock);
	return report("groups or events", err, &error);
}

void pcm_monitor_exit(void)
{
	mutex_lock(&monitor_lock);
	WRITE_ONCE(is_up, false);
	commit(&settings, NULL, NULL);
	pcm_sysfs_exit();
	mutex_unlock(&monitor_lock);
}
