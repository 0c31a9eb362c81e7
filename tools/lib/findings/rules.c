// SPDX-License-Identifier: GPL-2.0
/* Every rule. Documentation/explain.rst gives the reasons for the thresholds. */
#include "rules.h"

#define AT_LEAST(id, value, ...) { .figure = (id), .threshold = (value), __VA_ARGS__ }
#define AT_MOST(id, value, ...)	AT_LEAST(id, value, .at_most = true, __VA_ARGS__)

#define GB_PER_SEC	1e9
#define CPU_IS_BUSY	AT_LEAST(BUSY, 25)

const struct rule rule_table[NR_RULES] = {
	[RULE_PROCHOT] = {
		"prochot", .kind = PCM_KIND_SOCKET, .weight = 100, .worst = 50,
		.conditions = { AT_LEAST(LIMIT_PROCHOT, 5) },
		.text =
			"{name} was slowed by the board's PROCHOT signal for {limit_prochot_percent} of the time[, and ran at {freq_mhz}]",
		.advice = "Look in the BMC's log for a failed power supply or a hot regulator.",
	},
	[RULE_HEAT] = {
		"heat", .kind = PCM_KIND_SOCKET, .weight = 95, .worst = 100,
		.conditions = { AT_LEAST(LIMIT_THERMAL, 5) },
		.text =
			"{name} was slowed by heat for {limit_thermal_percent} of the time[, at {temperature_celsius}][, and ran at {freq_mhz}]",
		.advice = "Check the fans, the heat sink and the air that comes in.",
	},
	[RULE_HOT] = {
		"hot", .kind = PCM_KIND_SOCKET, .weight = 60, .worst = 0,
		.conditions = { AT_MOST(HEADROOM, 3) },
		.explained_by = BIT(RULE_HEAT),
		.text =
			"{name} ran[ at {temperature_celsius},] [only {thermal_headroom_celsius} below|right] where it throttles",
		.advice = "Check the fans, the heat sink and the air that comes in.",
	},
	[RULE_POWER_LIMIT] = {
		"power-limit", .kind = PCM_KIND_SOCKET, .weight = 90, .worst = 100,
		.conditions = { AT_LEAST(CAPPED, 10) },
		.text =
			"{name} was held [at its {cap_watts} limit|back by a power limit] for {capped_percent} of the time[, and ran at {freq_mhz}]",
		.advice = "See the limits in /sys/class/powercap, the BIOS and the BMC.",
	},
	[RULE_CURRENT_LIMIT] = {
		"current-limit", .kind = PCM_KIND_SOCKET, .weight = 70, .worst = 100,
		.conditions = { AT_LEAST(LIMIT_CURRENT, 10),
				AT_LEAST(BUSIEST_CPU, 25, .if_known = true) },
		.text =
			"{name} was held back by a limit on current for {limit_current_percent} of the time[, and ran at {freq_mhz}]",
		.advice = "Wide vector code draws the most; the BIOS sets the limit (IccMax).",
	},
	[RULE_SLOW_CLOCK] = {
		"slow-clock", .kind = PCM_KIND_CPU, .weight = 80, .worst = 25, .folds = true,
		.conditions = { AT_MOST(CLOCK_SHARE, 50), AT_LEAST(BUSY, 50) },
		.explained_by = BIT(RULE_PROCHOT) | BIT(RULE_HEAT) | BIT(RULE_HOT) |
				BIT(RULE_POWER_LIMIT) | BIT(RULE_CURRENT_LIMIT),
		.text =
			"{name} ran at[ {freq_mhz},] {busy_freq_percent} of nominal, though {c0_percent} busy",
		.advice =
			"See the cpufreq governor, scaling_max_freq and the BIOS's power profile.",
	},
	[RULE_DRAM_THROTTLED] = {
		"dram-throttled", .kind = PCM_KIND_SOCKET, .weight = 85, .worst = 100,
		.conditions = { AT_LEAST(DRAM_THROTTLED, 5) },
		.text =
			"{name}'s memory was held back by its power limit for {dram_throttled_percent} of the time",
		.advice = "See the dram zone in /sys/class/powercap, and the BMC's power cap.",
	},
	[RULE_MEMORY_BUSY] = {
		"memory-busy", .kind = PCM_KIND_SOCKET, .weight = 85, .worst = 90,
		.conditions = { AT_LEAST(MEM_BUSY, 65) },
		.text =
			"{name}'s memory ran at {mem_busy_percent} of peak[ ({mem_bytes_per_sec})][, {mem_remote_percent} of it for {others}]",
		.advice = "More threads will not help: move less data, or use more channels.",
	},
	[RULE_ONE_CHANNEL] = {
		"one-channel", .kind = PCM_KIND_CHANNEL, .weight = 60, .worst = 5,
		.conditions = { AT_LEAST(CHANNEL_LEAD, 2), AT_LEAST(MEM_TRAFFIC, 2 * GB_PER_SEC),
				AT_LEAST(CHANNELS_IN_USE, 3) },
		.text =
			"{name} carried {channel_share_percent} of the traffic of {channels_in_use} channels ({mem_bytes_per_sec}[, {mem_busy_percent} of its peak])",
		.advice = "Look for DIMMs of unequal size, or a stride that defeats interleaving.",
	},
	[RULE_LINK_BUSY] = {
		"link-busy", .kind = PCM_KIND_LINK, .weight = 80, .worst = 95, .folds = true,
		.between_sockets = true,
		.conditions = { AT_LEAST(LINK_BUSY, 70) },
		.text =
			"{name} sent at {link_busy_percent} of peak[, and {mem_remote_percent} of {socket}'s memory traffic was for {others}]",
		.advice = "Keep threads, their memory and their devices on one socket (numactl).",
	},
	[RULE_REMOTE_MEMORY] = {
		"remote-memory", .kind = PCM_KIND_SOCKET, .weight = 60, .worst = 100,
		.between_sockets = true,
		.conditions = { AT_LEAST(REMOTE_SHARE, 30),
				AT_LEAST(NUMA_TRAFFIC, 2 * GB_PER_SEC) },
		.explained_by = BIT(RULE_MEMORY_BUSY) | BIT(RULE_LINK_BUSY),
		.text =
			"{name}'s memory served {mem_served_bytes_per_sec}, {mem_remote_percent} of it for {others}",
		.advice = "Keep threads and their memory on one socket (numactl, numastat -p).",
	},
	[RULE_NOISY_CGROUP] = {
		"noisy-cgroup", .kind = PCM_KIND_SOCKET, .weight = 65, .worst = 95,
		.conditions = { AT_LEAST(CULPRIT_MISSES, CULPRIT_SHARE),
				AT_LEAST(CULPRIT_LEAD, 1.25), AT_LEAST(MISS_RATE, 1e7) },
		.text =
			"{cgroup} causes {cgroup_miss_percent} of {name}'s L3 misses, in {cgroup_time_percent} of its busy time",
		.advice = "Give it a socket or a part of the L3 (resctrl); see --per cgroup.",
	},
	/* Misses are counted for a whole socket, so only its main writer can be named. */
	[RULE_STACK_MISSES] = {
		"stack-misses", .kind = PCM_KIND_STACK, .weight = 50, .worst = 100,
		.conditions = { AT_LEAST(DDIO_MISSES, 50), AT_LEAST(IO_WRITES, GB_PER_SEC),
				AT_LEAST(STACK_SHARE, 80) },
		.text =
			"{name}[ ({devices})] wrote {io_write_bytes_per_sec}, and {ddio_write_miss_percent} of {socket}'s device writes missed the L3",
		.advice = "Smaller rings, and buffers that are reused sooner, stay in the L3.",
	},
	[RULE_IO_MISSES] = {
		"io-misses", .kind = PCM_KIND_SOCKET, .weight = 50, .worst = 100,
		.conditions = { AT_LEAST(DDIO_MISSES, 50), AT_LEAST(IO_WRITES, GB_PER_SEC) },
		.explained_by = BIT(RULE_STACK_MISSES),
		.text =
			"{name}'s devices wrote {io_write_bytes_per_sec}, and {ddio_write_miss_percent} of their writes missed the L3",
		.advice = "Smaller rings, and buffers that are reused sooner, stay in the L3.",
	},
	[RULE_DTLB] = {
		"dtlb", .kind = PCM_KIND_CPU, .weight = 55, .worst = 25, .folds = true,
		.conditions = { AT_LEAST(DTLB_MPKI, 5), CPU_IS_BUSY },
		.text = "{name} made {dtlb_mpki} page walks for data per 1000 instructions",
		.advice = "Put the data in huge pages.",
	},
	[RULE_ITLB] = {
		"itlb", .kind = PCM_KIND_CPU, .weight = 50, .worst = 5, .folds = true,
		.conditions = { AT_LEAST(ITLB_MPKI, 1), CPU_IS_BUSY },
		.text = "{name} made {itlb_mpki} page walks for code per 1000 instructions",
		.advice = "Put the code in huge pages, or its hot parts together.",
	},
	/* It is what the other shares leave, and so is 100 % if their events do not count. */
	[RULE_BACKEND] = {
		"backend-bound", .kind = PCM_KIND_CPU, .weight = 50, .worst = 90, .folds = true,
		.conditions = { AT_LEAST(BACKEND, 60), CPU_IS_BUSY, AT_LEAST(RETIRING, 0.1) },
		.explained_by = BIT(RULE_DRAM_THROTTLED) | BIT(RULE_MEMORY_BUSY) |
				BIT(RULE_ONE_CHANNEL) | BIT(RULE_LINK_BUSY) | BIT(RULE_DTLB),
		.explained_from_afar = BIT(RULE_REMOTE_MEMORY) | BIT(RULE_LINK_BUSY),
		.text = "{name} {was} {backend_bound_percent} back-end bound",
		.advice = "The code waits for data or for slow operations; see pcmdump -g cache.",
	},
	[RULE_FRONTEND] = {
		"frontend-bound", .kind = PCM_KIND_CPU, .weight = 45, .worst = 70, .folds = true,
		.conditions = { AT_LEAST(FRONTEND, 40), CPU_IS_BUSY },
		.explained_by = BIT(RULE_ITLB) | BIT(RULE_SPECULATION),
		.text = "{name} {was} {frontend_bound_percent} front-end bound",
		.advice = "The hot code is large or scattered; try profile-guided optimisation.",
	},
	[RULE_SPECULATION] = {
		"bad-speculation", .kind = PCM_KIND_CPU, .weight = 45, .worst = 50, .folds = true,
		.conditions = { AT_LEAST(SPECULATION, 25), CPU_IS_BUSY },
		.text =
			"{name} lost {bad_speculation_percent} of the pipeline to wrong guesses[, with {branch_mpki} mispredicted branches per 1000 instructions]",
		.advice = "Find the branches with perf record -e branch-misses.",
	},
	[RULE_SMI] = {
		"smi", .kind = PCM_KIND_TOTAL, .weight = 40, .worst = 100,
		.conditions = { AT_LEAST(SMI_RATE, 1), AT_LEAST(SMIS, 3) },
		.text = "the firmware stopped the CPUs {smi} times, {smi_per_sec} a second (SMIs)",
		.advice = "Look for corrected memory errors, and the BIOS's low-latency settings.",
	},
	/* Any CPU, a busy device, or the sampling itself can keep every package awake. */
	[RULE_SHALLOW_IDLE] = {
		"shallow-idle", .kind = PCM_KIND_SOCKET, .weight = 20, .worst = 0,
		.conditions = { AT_MOST(DEEP_IDLE, 1), AT_MOST(ALL_CPUS_BUSY, 25),
				AT_MOST(MEM_TRAFFIC, GB_PER_SEC, .if_known = true),
				AT_LEAST(INTERVAL, 10) },
		.text =
			"{name} was idle, but [got below C2 for only {pkg_deep_percent} of the time|never got below C2][, and drew {package_watts}]",
		.advice =
			"That costs power, not speed; see the BIOS's C-state limit, and powertop.",
	},
};
