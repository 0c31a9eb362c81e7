// SPDX-License-Identifier: GPL-2.0
/* For diagnosis only: nothing here is a stable interface. */
#include <linux/capability.h>
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/seq_file.h>

#include "hw/readback.h"
#include "debugfs/debugfs.h"
#include "base/lock.h"
#include "sampler/sampler.h"
#include "engine/set.h"

static struct dentry *directory;

static void show_sampler(struct seq_file *seq, const struct pcm_sampler *sampler)
{
	u64 snapshots = 0, skipped = 0, cost_ns = 0;
	const struct pcm_tap *tap;

	pcm_for_each_tap(tap, sampler) {
		snapshots += pcm_tap_head(tap);
		skipped += READ_ONCE(tap->skipped);
		cost_ns += READ_ONCE(tap->cost_ns);
	}
	seq_printf(seq, "%s: interval_ns=%llu groups=%#llx events=%u cpus=%*pbl",
		   sampler->owner, sampler->settings.interval_ns,
		   sampler->settings.groups, sampler->settings.nr_events,
		   cpumask_pr_args(&sampler->settings.cpus));
	seq_printf(seq, " ring_bytes=%zu snapshots=%llu skipped=%llu cost_ns=%llu%s\n",
		   sampler->ring_bytes, snapshots, skipped, cost_ns,
		   sampler->stopped ? " stopped" : "");
}

static int samplers_show(struct seq_file *seq, void *unused)
{
	const struct pcm_sampler *sampler;

	if (!perfmon_capable())
		return -EPERM;
	pcm_lock();
	list_for_each_entry(sampler, &pcm_samplers, node)
		show_sampler(seq, sampler);
	pcm_unlock();
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(samplers);

static void show_counter(struct seq_file *seq, const struct pcm_counter *counter)
{
	const struct pcm_instance *instance = counter->unit->instance;
	const struct pcm_spec *spec = &counter->spec;

	seq_printf(seq, "%s: cpu=%d", instance->name, counter->unit->cpu);
	if (pcm_counter_is_event(counter))
		seq_printf(seq, " pmu=%s config=0x%llx config1=0x%llx",
			   instance->pmu, spec->config[0], spec->config[1]);
	else if (spec->source == PCM_SOURCE_CLOCK)
		seq_puts(seq, " tsc");
	else
		seq_printf(seq, " msr=0x%llx", spec->config[0]);
	seq_printf(seq, " users=%u status=%s", counter->users,
		   pcm_status_names[READ_ONCE(counter->reading.status)]);
	if (counter->event)
		pcm_control_show(seq, counter);
	seq_putc(seq, '\n');
}

static int counters_show(struct seq_file *seq, void *unused)
{
	const struct pcm_counter *counter;
	const struct pcm_unit *unit;

	if (!perfmon_capable())
		return -EPERM;
	pcm_lock();
	list_for_each_entry(unit, &pcm_units, node)
		list_for_each_entry(counter, &unit->counters, node)
			if (!seq_has_overflowed(seq))
				show_counter(seq, counter);
	pcm_unlock();
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(counters);

void pcm_debugfs_init(void)
{
	directory = debugfs_create_dir(KBUILD_MODNAME, NULL);
	debugfs_create_file("samplers", 0400, directory, NULL, &samplers_fops);
	debugfs_create_file("counters", 0400, directory, NULL, &counters_fops);
}

void pcm_debugfs_exit(void)
{
	debugfs_remove_recursive(directory);
}
