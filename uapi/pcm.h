/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The binary interface of /dev/pcm, which is also the format of a recording.
 * Documentation/stream.rst tells how the pieces fit together.
 *
 * Everything is little-endian and laid out alike for 32- and 64-bit programs.
 * Strings are NUL-terminated and NUL-padded. No number here ever changes its
 * meaning; later versions add numbers, record types and trailing fields.
 */
#ifndef _UAPI_PCM_H
#define _UAPI_PCM_H

#include <linux/const.h>
#include <linux/ioctl.h>
#include <linux/types.h>

#define PCM_MAGIC		"PCMDATA"
#define PCM_FORMAT_MAJOR	1	/* a newer major cannot be read */
#define PCM_FORMAT_MINOR	1	/* a newer minor only adds */

#define PCM_MIN_INTERVAL_NS	100000ULL
#define PCM_MIN_FULL_INTERVAL_NS 20000ULL	/* for a stream with CAP_PERFMON */
#define PCM_MAX_INTERVAL_NS	3600000000000ULL
#define PCM_DEFAULT_BUDGET	10	/* percent of a CPU */
#define PCM_MAX_BUDGET		50
#define PCM_MAX_SAMPLERS	32
#define PCM_MAX_EVENTS		64
#define PCM_MAX_EVENT_NAME	32	/* without the NUL */
#define PCM_MAX_RING_BYTES	(256U << 20)	/* of all samplers together */
#define PCM_MIN_RING_TICKS	16
#define PCM_MAX_CPUS		8192
#define PCM_MAX_INSTANCES	32768	/* in a stream */
#define PCM_MAX_COUNTERS	255	/* of an instance */
#define PCM_MAX_RECORD		4096	/* bytes */
#define PCM_MAX_SPLITTING	4	/* samplers with cgroups or processes */
#define PCM_CGROUP_SLOTS	4096
#define PCM_MAX_MARK_NAME	103	/* without the NUL */

/* What to collect. The numbers are bit positions in a mask of groups. */
enum pcm_group {
	PCM_GROUP_CORE			= 0,
	PCM_GROUP_SOCKET		= 1,
	PCM_GROUP_LINK			= 2,
	PCM_GROUP_CACHE			= 3,
	PCM_GROUP_TOPDOWN		= 4,
	PCM_GROUP_L3_HITS		= 5,
	PCM_GROUP_L3_MISSES		= 6,
	PCM_GROUP_L3_WRITEBACKS		= 7,
	PCM_GROUP_L3_BOUNCES		= 8,
	PCM_GROUP_L3_INGRESS		= 9,
	PCM_GROUP_L3_READ_LATENCY	= 10,
	PCM_GROUP_L3_MISS_LATENCY	= 11,
	PCM_GROUP_L3_REQUESTS		= 12,
	PCM_GROUP_POWER			= 13,
	PCM_GROUP_MEMORY		= 14,
	PCM_GROUP_NUMA			= 15,
	PCM_GROUP_LINK_USE		= 16,
	PCM_GROUP_IO			= 17,
	PCM_GROUP_DDIO			= 18,
	PCM_GROUP_BRANCH		= 19,
	PCM_GROUP_TLB			= 20,
	PCM_GROUP_FLOPS			= 21,
};

#define PCM_GROUPS_DEFAULT	(_BITULL(PCM_GROUP_CORE) |	\
				 _BITULL(PCM_GROUP_SOCKET) |	\
				 _BITULL(PCM_GROUP_LINK))

/* Instances form a tree: total, sockets, their parts, the CPUs of a core. */
enum pcm_kind {
	PCM_KIND_TOTAL		= 0,
	PCM_KIND_SOCKET		= 1,
	PCM_KIND_CORE		= 2,
	PCM_KIND_CPU		= 3,
	PCM_KIND_CHANNEL	= 4,
	PCM_KIND_LINK		= 5,
	PCM_KIND_SLICE		= 6,
	PCM_KIND_PMU		= 7,	/* any other uncore box */
	PCM_KIND_DIE		= 8,	/* where package MSRs are per die */
	PCM_KIND_STACK		= 9,	/* a group of PCIe root ports */
};

/* What a counter contributes to. The unit is events unless it is given. */
enum pcm_quantity {
	PCM_Q_NONE			= 0,
	PCM_Q_TSC			= 1,
	PCM_Q_CYCLES			= 2,
	PCM_Q_REF_CYCLES		= 3,	/* TSC ticks while busy */
	PCM_Q_INSTRUCTIONS		= 4,
	PCM_Q_L2_MISSES			= 5,
	PCM_Q_L3_MISSES			= 6,
	PCM_Q_L2_HITS			= 7,
	PCM_Q_L3_HITS			= 8,
	PCM_Q_L2_REQUESTS		= 9,	/* if not hits plus misses */
	PCM_Q_SMI			= 10,
	PCM_Q_THERMAL_HEADROOM		= 11,	/* degrees Celsius; a gauge */

	/* Residency, in TSC ticks */
	PCM_Q_CORE_C3			= 12,
	PCM_Q_CORE_C6			= 13,
	PCM_Q_CORE_C7			= 14,
	PCM_Q_PKG_C2			= 15,
	PCM_Q_PKG_C3			= 16,
	PCM_Q_PKG_C6			= 17,
	PCM_Q_PKG_C7			= 18,
	PCM_Q_PKG_C8			= 19,
	PCM_Q_PKG_C9			= 20,
	PCM_Q_PKG_C10			= 21,

	/* Joules */
	PCM_Q_PACKAGE_ENERGY		= 22,
	PCM_Q_DRAM_ENERGY		= 23,
	PCM_Q_CORE_ENERGY		= 24,

	/* Bytes */
	PCM_Q_MEM_READ			= 25,
	PCM_Q_MEM_WRITE			= 26,
	PCM_Q_MEM_UNSPLIT		= 27,	/* reads and writes as one */
	PCM_Q_LINK_IN			= 28,
	PCM_Q_LINK_OUT			= 29,

	/* Pipeline slots */
	PCM_Q_SLOTS			= 30,
	PCM_Q_SLOTS_RETIRING		= 31,
	PCM_Q_SLOTS_BAD_SPECULATION	= 32,
	PCM_Q_SLOTS_FRONTEND		= 33,
	PCM_Q_SLOTS_BACKEND		= 34,

	/* L3 slices. Ring use, occupancy and busy time are in slice clocks. */
	PCM_Q_SLICE_CLOCKS		= 35,
	PCM_Q_SLICE_LOOKUPS		= 36,
	PCM_Q_SLICE_HITS		= 37,
	PCM_Q_SLICE_MISSES		= 38,
	PCM_Q_SLICE_WRITEBACKS		= 39,
	PCM_Q_SLICE_BOUNCES		= 40,
	PCM_Q_DATA_RING_UP		= 41,
	PCM_Q_DATA_RING_DOWN		= 42,
	PCM_Q_ADDRESS_RING_UP		= 43,
	PCM_Q_ADDRESS_RING_DOWN		= 44,
	PCM_Q_INVALIDATE_RING_ODD	= 45,
	PCM_Q_INVALIDATE_RING_EVEN	= 46,
	PCM_Q_ACK_RING_UP		= 47,
	PCM_Q_ACK_RING_DOWN		= 48,
	PCM_Q_INGRESS_OCCUPANCY		= 49,
	PCM_Q_INGRESS_INSERTS		= 50,
	PCM_Q_INGRESS_BUSY		= 51,
	PCM_Q_READ_OCCUPANCY		= 52,
	PCM_Q_READ_INSERTS		= 53,
	PCM_Q_READ_BUSY			= 54,
	PCM_Q_MISS_OCCUPANCY		= 55,
	PCM_Q_MISS_INSERTS		= 56,
	PCM_Q_MISS_BUSY			= 57,
	PCM_Q_REQUEST_OCCUPANCY		= 58,
	PCM_Q_REQUEST_INSERTS		= 59,
	PCM_Q_REQUEST_BUSY		= 60,
	PCM_Q_MISS_SAMPLED_WAIT		= 61,	/* nanoseconds */
	PCM_Q_MISS_SAMPLES		= 62,

	/* In place of SLOTS: an equal share of those of the whole core */
	PCM_Q_SHARED_SLOTS		= 63,

	/* Gauges: degrees Celsius, and watts */
	PCM_Q_TEMPERATURE		= 64,
	PCM_Q_POWER_LIMIT		= 65,
	PCM_Q_POWER_LIMIT_SHORT		= 66,

	/* Seconds for which a power limit held the package or its memory back */
	PCM_Q_THROTTLED			= 67,
	PCM_Q_DRAM_THROTTLED		= 68,

	/* Clocks, and those of them in which the frequency was limited */
	PCM_Q_LIMIT_CLOCKS		= 69,
	PCM_Q_LIMIT_THERMAL		= 70,
	PCM_Q_LIMIT_POWER		= 71,
	PCM_Q_LIMIT_CURRENT		= 72,
	PCM_Q_LIMIT_PROCHOT		= 73,
	PCM_Q_UNCORE_CLOCKS		= 74,

	/* Joules */
	PCM_Q_PLATFORM_ENERGY		= 75,
	PCM_Q_GRAPHICS_ENERGY		= 76,

	/* DRAM. Use of the bus and occupancy are in its clocks. */
	PCM_Q_MEM_CLOCKS		= 77,
	PCM_Q_MEM_BUS_USED		= 78,
	PCM_Q_MEM_READ_OCCUPANCY	= 79,
	PCM_Q_MEM_READ_INSERTS		= 80,
	PCM_Q_MEM_ACCESSES		= 81,
	PCM_Q_MEM_ACTIVATES		= 82,
	PCM_Q_MEM_CONFLICTS		= 83,

	/* Bytes */
	PCM_Q_HBM_READ			= 84,
	PCM_Q_HBM_WRITE			= 85,
	PCM_Q_CXL_READ			= 86,
	PCM_Q_CXL_WRITE			= 87,
	PCM_Q_MEM_LOCAL			= 88,
	PCM_Q_MEM_REMOTE		= 89,
	PCM_Q_IO_READ			= 90,
	PCM_Q_IO_WRITE			= 91,
	PCM_Q_MMIO_READ			= 92,
	PCM_Q_MMIO_WRITE		= 93,

	/* Clocks of a link */
	PCM_Q_LINK_CLOCKS		= 94,
	PCM_Q_LINK_BUSY			= 95,
	PCM_Q_LINK_L0P			= 96,
	PCM_Q_LINK_L1			= 97,

	/* Devices' requests to the L3 */
	PCM_Q_DDIO_READ_HITS		= 98,
	PCM_Q_DDIO_READ_MISSES		= 99,
	PCM_Q_DDIO_WRITE_HITS		= 100,
	PCM_Q_DDIO_WRITE_MISSES		= 101,

	PCM_Q_BRANCHES			= 102,
	PCM_Q_BRANCH_MISSES		= 103,
	PCM_Q_DTLB_WALKS		= 104,
	PCM_Q_ITLB_WALKS		= 105,
	PCM_Q_FLOPS			= 106,

	/* Raw events: this plus the index of the first event of that name */
	PCM_Q_EVENT			= 128,
};

/*
 * How far one value can be trusted. Only OK and ESTIMATED, and no status that
 * a reader does not know, cover the whole window. The other deltas hold what
 * was counted all the same, so deltas always add up to the totals.
 */
enum pcm_status {
	PCM_STATUS_OK		= 0,
	PCM_STATUS_ESTIMATED	= 1,	/* scaled up, or timed only roughly */
	PCM_STATUS_GAP		= 2,	/* counting was interrupted */
	PCM_STATUS_OFFLINE	= 3,	/* no CPU can read it, or it is gone */
	PCM_STATUS_TAKEN	= 4,	/* someone else has the counter */
	PCM_STATUS_FAULTY	= 5,	/* the hardware gave nonsense */
};

/* Why a metric is missing */
enum pcm_reason {
	PCM_REASON_NOT_ON_MODEL		= 0,
	PCM_REASON_UNKNOWN_MODEL	= 1,
	PCM_REASON_NO_PMU		= 2,
	PCM_REASON_PMU_STUCK		= 3,
	PCM_REASON_HYPERVISOR		= 4,
	PCM_REASON_NO_DRIVER		= 5,
	PCM_REASON_NO_DEVICE		= 6,
	PCM_REASON_NO_REGISTER		= 7,
	PCM_REASON_LEFT_FOR_PERF	= 8,
	PCM_REASON_CPU_EXCLUDED		= 9,
	PCM_REASON_BOX_FULL		= 10,
	PCM_REASON_NOT_FITTED		= 11,
};

#define PCM_EVENT_EXCLUDE_USER		0x1U
#define PCM_EVENT_EXCLUDE_KERNEL	0x2U
#define PCM_EVENT_EXCLUDE_GUEST		0x4U
/* The config is one of PERF_TYPE_HW_CACHE, which the driver translates. */
#define PCM_EVENT_HW_CACHE		0x8U

/**
 * struct pcm_event - a raw event
 * @pmu: a core or uncore PMU as named in /sys/bus/event_source/devices; a name
 *	without its "_N" stands for every box of that type
 * @name: [a-z0-9_]{1,32}, and not another's with "_total" after it; events on
 *	different core PMUs, or different uncore ones, may share one, and add up
 * @config: config, config1 and config2, as in struct perf_event_attr
 * @flags: PCM_EVENT_*, for core PMUs only
 * @reserved: zero
 */
struct pcm_event {
	char pmu[32];
	char name[40];
	__aligned_u64 config[3];
	__u32 flags;
	__u32 reserved[7];
};

/* Events that do not fit on the counters take turns, and are estimates. */
#define PCM_CONFIG_ROTATE		0x1U
/* What the groups ask of a box that is full is missing, and takes no turns. */
#define PCM_CONFIG_TRIM			0x2U
/* Each CPU's samples are split among cgroups; or among processes, with theirs. */
#define PCM_CONFIG_CGROUPS		0x4U
#define PCM_CONFIG_PROCESSES		0x8U

/**
 * struct pcm_config - the argument of PCM_IOC_START
 * @interval_ns: the sampling interval; 0 takes the sysfs setting
 * @groups: a mask of &enum pcm_group; if it and @nr_events are both 0, the
 *	sysfs settings give the groups and the events
 * @cpus: the address of a bitmap, in which CPU n is bit n % 8 of byte n / 8
 * @events: the address of an array of &struct pcm_event
 * @cpus_size: the bytes at @cpus; 0 takes the sysfs setting
 * @nr_events: the entries at @events
 * @ring_ticks: how many ticks may wait for the reader, rounded up to a power
 *	of two; 0 lets the module choose
 * @flags: PCM_CONFIG_*; a module that does not know one fails with EINVAL
 * @batch_us: how long ticks gather before the reader gets them; 0 is 50 ms. A
 *	batch is at least one tick, and at most a quarter of the ring.
 * @budget_percent: the share of each of its CPUs that sampling may take, from
 *	PCM_DEFAULT_BUDGET to PCM_MAX_BUDGET; 0 is the former, and more needs
 *	CAP_PERFMON. The highest on a CPU holds for all samplers there.
 * @reserved: zero
 * @error: ignored on entry; after a refusal, what was wrong and the remedy
 */
struct pcm_config {
	__aligned_u64 interval_ns;
	__aligned_u64 groups;
	__aligned_u64 cpus;
	__aligned_u64 events;
	__u32 cpus_size;
	__u32 nr_events;
	__u32 ring_ticks;
	__u32 flags;
	__u32 batch_us;
	__u32 budget_percent;
	__u32 reserved[18];
	char error[384];
};

#define PCM_IOC_TYPE	0xBC

/* Configure this file's sampler and start it. The first window begins now. */
#define PCM_IOC_START	_IOWR(PCM_IOC_TYPE, 0x40, struct pcm_config)
/* End the last window now. read() returns what is left, then 0. */
#define PCM_IOC_STOP	_IO(PCM_IOC_TYPE, 0x41)

enum pcm_record_type {
	PCM_RECORD_HEADER	= 1,
	PCM_RECORD_INSTANCE	= 2,
	PCM_RECORD_COUNTER	= 3,
	PCM_RECORD_MISSING	= 4,
	PCM_RECORD_HEADER_END	= 5,	/* a bare &struct pcm_record */
	PCM_RECORD_TOTALS	= 6,
	PCM_RECORD_SAMPLE	= 7,
	PCM_RECORD_TICK		= 8,
	PCM_RECORD_LABEL	= 9,
	PCM_RECORD_DEVICES	= 10,
	PCM_RECORD_CGROUP	= 11,
	PCM_RECORD_USAGE	= 12,
	PCM_RECORD_MARK		= 13,
};

/**
 * struct pcm_record - the start of every record
 * @type: &enum pcm_record_type; skip those that you do not know
 * @size: bytes in the whole record, a multiple of 8 up to PCM_MAX_RECORD;
 *	skip what lies beyond the fields that you know
 * @instance: the instance that it is about, else 0
 */
struct pcm_record {
	__u16 type;
	__u16 size;
	__u32 instance;
};

/* The reader lacks CAP_PERFMON, and gets whole windows only. */
#define PCM_HEADER_RESTRICTED	0x1U
#define PCM_HEADER_HYPERVISOR	0x2U
/* There are USAGE records; with both flags, they are those of processes. */
#define PCM_HEADER_CGROUPS	0x4U
#define PCM_HEADER_PROCESSES	0x8U

/**
 * struct pcm_header_record - the first record
 * @head: PCM_RECORD_HEADER
 * @magic: PCM_MAGIC
 * @major: PCM_FORMAT_MAJOR
 * @minor: PCM_FORMAT_MINOR
 * @flags: PCM_HEADER_*
 * @interval_ns: tick n is due at n * @interval_ns on CLOCK_MONOTONIC
 * @groups: the groups asked for
 * @monotonic_ns: CLOCK_MONOTONIC, the clock of all samples, at the start
 * @realtime_ns: CLOCK_REALTIME at the same moment
 * @tsc_khz: the kernel's figure for the TSC frequency
 * @family: from CPUID
 * @model: from CPUID
 * @stepping: from CPUID
 * @vendor: from CPUID
 * @brand: from CPUID
 * @generation: the row of the CPU tables; empty for an unknown model
 * @kernel: the kernel's release
 * @version: the module's version
 */
struct pcm_header_record {
	struct pcm_record head;
	char magic[8];
	__u16 major;
	__u16 minor;
	__u32 flags;
	__aligned_u64 interval_ns;
	__aligned_u64 groups;
	__aligned_u64 monotonic_ns;
	__aligned_u64 realtime_ns;
	__u32 tsc_khz;
	__u32 family;
	__u32 model;
	__u32 stepping;
	char vendor[16];
	char brand[64];
	char generation[48];
	char kernel[72];
	char version[24];
};

/**
 * struct pcm_instance_record - introduces an instance
 * @head: PCM_RECORD_INSTANCE; instances are numbered as they are introduced,
 *	from 0, which is the total
 * @parent: an earlier instance; 0 for the total itself
 * @kind: &enum pcm_kind
 * @nr_counters: how many COUNTER records follow; with none, it has no samples
 * @socket: the kernel's physical package id
 * @die: the die within the package, from 0
 * @index: the number of the CPU, socket, die, core, channel, link, slice or stack
 * @incomplete: a mask of the kinds of which some below it are not sampled
 * @name: as in sysfs
 * @pmu: its PMU, if any; for a hybrid CPU this tells the type of core
 *
 * Instances that appear later are introduced between two ticks. So is a change
 * of @incomplete: the record is then repeated, without its COUNTER records.
 */
struct pcm_instance_record {
	struct pcm_record head;
	__u32 parent;
	__u16 kind;
	__u16 nr_counters;
	__u32 socket;
	__u32 die;
	__u32 index;
	__u32 incomplete;
	char name[64];
	char pmu[32];
};

/* The values are readings, not deltas. */
#define PCM_COUNTER_GAUGE	0x1U
/* It has a value in USAGE records. */
#define PCM_COUNTER_SPLIT	0x2U

/**
 * struct pcm_counter_record - describes one value in an instance's samples
 * @head: PCM_RECORD_COUNTER
 * @index: the position among the values, counting up from 0
 * @quantity: &enum pcm_quantity; the quantity is the sum, over all counters of
 *	the instance that name it, of value * @mul / @div
 * @flags: PCM_COUNTER_*
 * @mul: may be negative
 * @div: never 0
 * @epoch: totals can be compared, across streams too, while this is the same
 * @config: the event's config, or the address of the MSR
 * @name: of the quantity or the raw event
 * @unit: of the quantity
 */
struct pcm_counter_record {
	struct pcm_record head;
	__u16 index;
	__u16 quantity;
	__u32 flags;
	__s32 mul;
	__u32 div;
	__aligned_u64 epoch;
	__aligned_u64 config;
	char name[40];
	char unit[16];
};

/**
 * struct pcm_missing_record - a metric that was asked for and that no instance has
 * @head: PCM_RECORD_MISSING
 * @group: &enum pcm_group
 * @reason: &enum pcm_reason
 * @metric: its name
 * @text: the reason and the remedy, for people
 */
struct pcm_missing_record {
	struct pcm_record head;
	__u32 group;
	__u32 reason;
	char metric[48];
	char text[192];
};

/**
 * struct pcm_label_record - how to show a raw event to people
 * @head: PCM_RECORD_LABEL
 * @name: as in its COUNTER records
 * @scale: a decimal number, as for strtod(), that a count is worth; or empty
 * @unit: of that; may be empty
 * @label: the event as its user typed it; any text
 *
 * The module never makes one. A recorder may add them after the HEADER record.
 */
struct pcm_label_record {
	struct pcm_record head;
	char name[40];
	char scale[32];
	char unit[32];
	char label[512];
};

/**
 * struct pcm_devices_record - the PCI devices behind a stack
 * @head: PCM_RECORD_DEVICES
 * @stack: as in its INSTANCE record
 * @bus: its root bus, as in "0000:17"
 * @classes: a few words, as in "NVMe, Ethernet"; empty if it has no device
 * @devices: their addresses and names; any text
 *
 * The module never makes one. A recorder may add them after the HEADER record.
 * The devices of a stack that has none of these records are unknown.
 */
struct pcm_devices_record {
	struct pcm_record head;
	char stack[64];
	char bus[16];
	char classes[64];
	char devices[1024];
};

/* The window began at PCM_IOC_START; on TOTALS, these are the opening ones. */
#define PCM_SAMPLE_FIRST	0x1U
/* The window ended at PCM_IOC_STOP; on TOTALS, these are the closing ones. */
#define PCM_SAMPLE_LAST		0x2U

/**
 * struct pcm_sample_record - the deltas of one instance over one window
 * @head: PCM_RECORD_SAMPLE; or PCM_RECORD_TOTALS, whose values are the running
 *	totals at @end_ns, before an instance's first sample and after its last
 * @tick: the grid point at which the window ends; never falls in a stream
 * @start_ns: the @end_ns of the instance's previous record
 * @end_ns: when the counters were read
 * @skipped: grid points inside the window that were not sampled
 * @flags: PCM_SAMPLE_*
 * @nr_values: the instance's nr_counters
 * @values: followed by one byte of &enum pcm_status for each
 */
struct pcm_sample_record {
	struct pcm_record head;
	__aligned_u64 tick;
	__aligned_u64 start_ns;
	__aligned_u64 end_ns;
	__u32 skipped;
	__u16 flags;
	__u16 nr_values;
	__aligned_u64 values[];
};

#define PCM_SAMPLE_SIZE(nr_values)				\
	((sizeof(struct pcm_sample_record) +			\
	  (sizeof(__u64) + sizeof(__u8)) * (nr_values) + 7) / 8 * 8)

static inline const __u8 *pcm_sample_status(const struct pcm_sample_record *s)
{
	return (const __u8 *)&s->values[s->nr_values];
}

/* The path goes on beyond what the record holds. */
#define PCM_CGROUP_CUT		0x1U

/**
 * struct pcm_cgroup_record - names a cgroup for the USAGE records that follow
 * @head: PCM_RECORD_CGROUP
 * @slot: below PCM_CGROUP_SLOTS; it no longer stands for any earlier cgroup
 * @flags: PCM_CGROUP_*
 * @id: the inode number of its directory
 * @path: from the root of the unified hierarchy; any bytes
 */
struct pcm_cgroup_record {
	struct pcm_record head;
	__u32 slot;
	__u32 flags;
	__aligned_u64 id;
	char path[];
};

enum pcm_owner {
	PCM_OWNER_IDLE		= 0,
	PCM_OWNER_OTHER		= 1,	/* tasks that were not told apart */
	PCM_OWNER_CGROUP	= 2,
	PCM_OWNER_PROCESS	= 3,
};

/* Why counts went to PCM_OWNER_OTHER: no room, or the limit on sampling's cost */
#define PCM_USAGE_FULL		0x1U
#define PCM_USAGE_THROTTLED	0x2U
/* The process descends from the one that started the sampler, all since the start. */
#define PCM_USAGE_DESCENDANT	0x4U

/**
 * struct pcm_usage_record - one owner's part of the CPU's SAMPLE before it
 * @head: PCM_RECORD_USAGE
 * @owner: &enum pcm_owner; one may have several records, which add up
 * @flags: PCM_USAGE_*
 * @nr_values: how many of the CPU's counters have PCM_COUNTER_SPLIT
 * @cgroup: for a cgroup or a process, the slot of a CGROUP record
 * @run_ns: the time for which it had the CPU
 * @switches: how often one of its tasks left the CPU
 * @started_ns: of a process, on CLOCK_MONOTONIC; 0 for a thread that has exited
 * @pid: of a process, in the first PID namespace
 * @execs: of a process; of its records, one with the most has its latest name
 * @name: of a process; any bytes
 * @values: in the order of those counters; their statuses are the sample's
 */
struct pcm_usage_record {
	struct pcm_record head;
	__u8 owner;
	__u8 flags;
	__u16 nr_values;
	__u32 cgroup;
	__aligned_u64 run_ns;
	__aligned_u64 switches;
	__aligned_u64 started_ns;
	__u32 pid;
	__u32 execs;
	char name[16];
	__aligned_u64 values[];
};

enum pcm_mark {
	PCM_MARK_BEGIN		= 0,	/* of a phase */
	PCM_MARK_END		= 1,
	PCM_MARK_TRIGGER	= 2,	/* what made a flight recorder save the file */
};

/**
 * struct pcm_mark_record - a moment that has a name
 * @head: PCM_RECORD_MARK
 * @ns: on the clock of the samples
 * @kind: &enum pcm_mark
 * @reserved: zero
 * @name: any bytes
 *
 * The module never makes one. A recorder may add them after HEADER_END, ahead of
 * the samples that cover their time.
 */
struct pcm_mark_record {
	struct pcm_record head;
	__aligned_u64 ns;
	__u32 kind;
	__u32 reserved;
	char name[PCM_MAX_MARK_NAME + 1];
};

/**
 * struct pcm_tick_record - says that every record of a tick has been given
 * @head: PCM_RECORD_TICK
 * @tick: that tick
 * @cost_ns: the time that all CPUs together have spent in reading this
 *	sampler's counters, from its start until this record was made
 */
struct pcm_tick_record {
	struct pcm_record head;
	__aligned_u64 tick;
	__aligned_u64 cost_ns;
};

#endif /* _UAPI_PCM_H */
