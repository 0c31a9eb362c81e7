// SPDX-License-Identifier: GPL-2.0
/* For diagnosis only: nothing here is a stable interface. */
#include <linux/capability.h>
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/seq_file.h>

#include "base/lock.h"
#include "debugfs/debugfs.h"
#include "hw/machine.h"
#include "sampler/sampler.h"

static struct dentry *directory;

static void show_sampler(struct seq_file *seq, const struct pcm_sampler *sampler)
{
	u64 snapshots = 0, skipped = 0, cost_ns = 0;
	const struct pcm_target *target;

	pcm_for_each_target(target, sampler) {
		snapshots += pcm_ring_head(&target->sub.ring);
		skipped += READ_ONCE(target->sub.skipped);
		cost_ns += READ_ONCE(target->sub.cost_ns);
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
	pcm_for_each_sampler(sampler)
		show_sampler(seq, sampler);
	pcm_unlock();
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(samplers);

struct control_request {
	const struct perf_event *event;
	struct pcm_control control;
	int err;
};

static void read_control_locally(void *data)
{
	struct control_request *request = data;

	request->err = pcm_control_read(&request->control, request->event);
}

/* Describes the hardware counter of an armed event. */
static void show_control(struct seq_file *seq, const struct pcm_counter *counter)
{
	const struct perf_event *event = counter->event;
	struct control_request request = { .event = event };
	struct pcm_readback readback;

	if (!pcm_readback_init(&readback, counter->set->instance, event)) {
		seq_printf(seq, " slot=%d perf_config=0x%llx (not read back)",
			   READ_ONCE(event->hw.idx), event->hw.config);
		return;
	}
	pcm_counter_set_call(counter->set, read_control_locally, &request);
	if (request.err)
		seq_puts(seq, " slot=none");
	else
		pcm_control_show(seq, &request.control, &readback);
}

static void show_counter(struct seq_file *seq, const struct pcm_counter *counter)
{
	const struct pcm_instance *instance = counter->set->instance;
	const struct pcm_spec *spec = &counter->spec;

	seq_printf(seq, "%s: cpu=%d", instance->name, counter->set->cpu);
	if (pcm_counter_is_event(counter))
		seq_printf(seq, " pmu=%s config=0x%llx config1=0x%llx",
			   instance->pmu, spec->config[0], spec->config[1]);
	else
		pcm_register_show(seq, spec);
	seq_printf(seq, " users=%u status=%s", counter->users,
		   pcm_status_names[READ_ONCE(counter->reading.status)]);
	if (counter->event)
		show_control(seq, counter);
	seq_putc(seq, '\n');
}

static int counters_show(struct seq_file *seq, void *unused)
{
	const struct pcm_counter *counter;
	const struct pcm_counter_set *set;

	if (!perfmon_capable())
		return -EPERM;
	pcm_lock();
	pcm_for_each_counter_set(set)
		pcm_for_each_counter(counter, set)
			if (!seq_has_overflowed(seq))
				show_counter(seq, counter);
	pcm_unlock();
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(counters);

int pcm_debugfs_init(void)
{
	directory = debugfs_create_dir(KBUILD_MODNAME, NULL);
	debugfs_create_file("samplers", 0400, directory, NULL, &samplers_fops);
	debugfs_create_file("counters", 0400, directory, NULL, &counters_fops);
	return 0;
}

void pcm_debugfs_exit(void)
{
	debugfs_remove_recursive(directory);
}
