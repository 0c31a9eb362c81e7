// SPDX-License-Identifier: GPL-2.0
/* The layout of uapi/pcm.h is released: it must never move. */
#include <linux/build_bug.h>
#include <linux/stddef.h>

#include "../../uapi/pcm.h"

#define SIZE(type, size)	static_assert(sizeof(struct type) == (size))
#define AT(type, field, offset) \
	static_assert(offsetof(struct type, field) == (offset))

SIZE(pcm_event, 128);
AT(pcm_event, name, 32);
AT(pcm_event, config, 72);
AT(pcm_event, flags, 96);
AT(pcm_event, reserved, 100);

SIZE(pcm_config, 512);
AT(pcm_config, groups, 8);
AT(pcm_config, cpus, 16);
AT(pcm_config, events, 24);
AT(pcm_config, cpus_size, 32);
AT(pcm_config, nr_events, 36);
AT(pcm_config, ring_ticks, 40);
AT(pcm_config, flags, 44);
AT(pcm_config, batch_us, 48);
AT(pcm_config, budget_percent, 52);
AT(pcm_config, reserved, 56);
AT(pcm_config, error, 128);

SIZE(pcm_record, 8);
AT(pcm_record, size, 2);
AT(pcm_record, instance, 4);

SIZE(pcm_header_record, 296);
AT(pcm_header_record, magic, 8);
AT(pcm_header_record, major, 16);
AT(pcm_header_record, minor, 18);
AT(pcm_header_record, flags, 20);
AT(pcm_header_record, interval_ns, 24);
AT(pcm_header_record, groups, 32);
AT(pcm_header_record, monotonic_ns, 40);
AT(pcm_header_record, realtime_ns, 48);
AT(pcm_header_record, tsc_khz, 56);
AT(pcm_header_record, family, 60);
AT(pcm_header_record, model, 64);
AT(pcm_header_record, stepping, 68);
AT(pcm_header_record, vendor, 72);
AT(pcm_header_record, brand, 88);
AT(pcm_header_record, generation, 152);
AT(pcm_header_record, kernel, 200);
AT(pcm_header_record, version, 272);

SIZE(pcm_instance_record, 128);
AT(pcm_instance_record, parent, 8);
AT(pcm_instance_record, kind, 12);
AT(pcm_instance_record, nr_counters, 14);
AT(pcm_instance_record, socket, 16);
AT(pcm_instance_record, die, 20);
AT(pcm_instance_record, index, 24);
AT(pcm_instance_record, incomplete, 28);
AT(pcm_instance_record, name, 32);
AT(pcm_instance_record, pmu, 96);

SIZE(pcm_counter_record, 96);
AT(pcm_counter_record, index, 8);
AT(pcm_counter_record, quantity, 10);
AT(pcm_counter_record, flags, 12);
AT(pcm_counter_record, mul, 16);
AT(pcm_counter_record, div, 20);
AT(pcm_counter_record, epoch, 24);
AT(pcm_counter_record, config, 32);
AT(pcm_counter_record, name, 40);
AT(pcm_counter_record, unit, 80);

SIZE(pcm_missing_record, 256);
AT(pcm_missing_record, group, 8);
AT(pcm_missing_record, reason, 12);
AT(pcm_missing_record, metric, 16);
AT(pcm_missing_record, text, 64);

SIZE(pcm_label_record, 624);
AT(pcm_label_record, name, 8);
AT(pcm_label_record, scale, 48);
AT(pcm_label_record, unit, 80);
AT(pcm_label_record, label, 112);

SIZE(pcm_devices_record, 1176);
AT(pcm_devices_record, stack, 8);
AT(pcm_devices_record, bus, 72);
AT(pcm_devices_record, classes, 88);
AT(pcm_devices_record, devices, 152);

SIZE(pcm_sample_record, 40);
AT(pcm_sample_record, tick, 8);
AT(pcm_sample_record, start_ns, 16);
AT(pcm_sample_record, end_ns, 24);
AT(pcm_sample_record, skipped, 32);
AT(pcm_sample_record, flags, 36);
AT(pcm_sample_record, nr_values, 38);
AT(pcm_sample_record, values, 40);

SIZE(pcm_cgroup_record, 24);
AT(pcm_cgroup_record, slot, 8);
AT(pcm_cgroup_record, flags, 12);
AT(pcm_cgroup_record, id, 16);
AT(pcm_cgroup_record, path, 24);

SIZE(pcm_usage_record, 64);
AT(pcm_usage_record, owner, 8);
AT(pcm_usage_record, flags, 9);
AT(pcm_usage_record, nr_values, 10);
AT(pcm_usage_record, cgroup, 12);
AT(pcm_usage_record, run_ns, 16);
AT(pcm_usage_record, switches, 24);
AT(pcm_usage_record, started_ns, 32);
AT(pcm_usage_record, pid, 40);
AT(pcm_usage_record, execs, 44);
AT(pcm_usage_record, name, 48);
AT(pcm_usage_record, values, 64);

SIZE(pcm_tick_record, 24);
AT(pcm_tick_record, tick, 8);
AT(pcm_tick_record, cost_ns, 16);

/* For clang, _IOWR() is constant enough for an enum, but not for an assert. */
enum { IOC_START = PCM_IOC_START };
static_assert(IOC_START == 0xc200bc40);
static_assert(PCM_IOC_STOP == 0xbc41);
static_assert(PCM_SAMPLE_SIZE(PCM_MAX_COUNTERS) <= PCM_MAX_RECORD);
