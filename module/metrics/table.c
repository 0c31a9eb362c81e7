// SPDX-License-Identifier: GPL-2.0
/* Every metric: its name, unit, formula and aggregation. */
#include "metrics.h"

#define Q(name)		PCM_Q_##name
#define MINUS(name)	(Q(name) | PCM_OPERAND_MINUS)
#define ANY(name)	(Q(name) | PCM_OPERAND_OPTIONAL)
#define MINUS_ANY(name)	(MINUS(name) | PCM_OPERAND_OPTIONAL)

#define SOCKETS		(BIT(PCM_KIND_TOTAL) | BIT(PCM_KIND_SOCKET))
#define PACKAGES	(SOCKETS | BIT(PCM_KIND_DIE))
#define CORES		(SOCKETS | BIT(PCM_KIND_CORE))
#define CPUS		(CORES | BIT(PCM_KIND_CPU))
#define CHANNELS	(SOCKETS | BIT(PCM_KIND_CHANNEL))
#define LINKS		(SOCKETS | BIT(PCM_KIND_LINK))
#define SLICES		(SOCKETS | BIT(PCM_KIND_SLICE))
#define STACKS		(SOCKETS | BIT(PCM_KIND_STACK))

#define ROW(_group, _kinds, _name, _unit, _help)			\
	.group = PCM_GROUP_##_group, .kinds = (_kinds), .name = _name,	\
	.unit = _unit, .help = _help

#define COUNT(...)							\
	.formula = PCM_SUM, .factor = 1, .numerator = { __VA_ARGS__ }
#define RATE(_factor, ...)						\
	.formula = PCM_RATE, .factor = (_factor), .numerator = { __VA_ARGS__ }
#define RATIO(_formula, _factor, over, ...)				\
	.formula = (_formula), .factor = (_factor), .decimals = 3,	\
	.denominator = { Q(over) }, .numerator = { __VA_ARGS__ }
#define SHARE(of, ...)							\
	RATIO(PCM_RATIO, 100, of, __VA_ARGS__), .flags = PCM_METRIC_CAPPED
#define HIT_SHARE(hits, misses)						\
	.formula = PCM_RATIO, .factor = 100, .decimals = 3,		\
	.numerator = { Q(hits) }, .denominator = { Q(hits), Q(misses) }

#define BYTES(group, kinds, name, what, ...)				\
	{ ROW(group, kinds, name "_bytes", "bytes", what),		\
	  COUNT(__VA_ARGS__), .flags = PCM_METRIC_HAS_RATE },		\
	{ ROW(group, kinds, name "_bytes_per_sec", "bytes/s",		\
	      what ", per second"),					\
	  RATE(1, __VA_ARGS__) }

#define ENERGY(group, kinds, name, what, quantity, more_flags)		\
	{ ROW(group, kinds, name "_joules", "joules",			\
	      "Energy used by " what),					\
	  COUNT(Q(quantity)), .decimals = 6,				\
	  .flags = PCM_METRIC_HAS_RATE | PCM_METRIC_STEPPED | (more_flags) }, \
	{ ROW(group, kinds, name "_watts", "watts", "Power of " what),	\
	  RATE(1, Q(quantity)), .decimals = 3,				\
	  .flags = PCM_METRIC_STEPPED | (more_flags) }

#define READING(_formula, quantity)					\
	.formula = (_formula), .factor = 1, .numerator = { Q(quantity) }

#define THROTTLED(name, what, quantity)					\
	{ ROW(POWER, PACKAGES, name "_percent", "percent",		\
	      "Time with " what " held back by its power limit"),	\
	  .formula = PCM_MEAN_RATE, .factor = 100, .decimals = 3,	\
	  .flags = PCM_METRIC_CAPPED | PCM_METRIC_STEPPED,		\
	  .numerator = { Q(quantity) } }

#define LIMIT(name, what, quantity)					\
	{ ROW(POWER, PACKAGES, "limit_" name "_percent", "percent",	\
	      "Time with the frequency limited by " what),		\
	  SHARE(LIMIT_CLOCKS, Q(quantity)) }

#define LINK_SHARE(name, what, quantity)				\
	{ ROW(LINK_USE, LINKS, "link_" name "_percent", "percent", what), \
	  SHARE(LINK_CLOCKS, Q(quantity)) }

#define MPKI(group, name, what, quantity)				\
	{ ROW(group, CPUS, name "_mpki", "ratio",			\
	      what " per thousand instructions"),			\
	  RATIO(PCM_RATIO, 1000, INSTRUCTIONS, Q(quantity)) }

#define CORE_STATE(n)							\
	{ ROW(CORE, CPUS, "c" #n "_percent", "percent",			\
	      "Time with the core in C" #n),				\
	  SHARE(TSC, Q(CORE_C##n)) }

#define PACKAGE_STATE(n)						\
	{ ROW(SOCKET, PACKAGES, "pkg_c" #n "_percent", "percent",	\
	      "Time with the package in C" #n),				\
	  SHARE(TSC, Q(PKG_C##n)) }

#define SLOT_SHARE(name, what, quantity)				\
	{ ROW(TOPDOWN, CPUS, name "_percent", "percent",		\
	      "Pipeline slots " what),					\
	  .formula = PCM_RATIO, .factor = 100, .decimals = 3,		\
	  .flags = PCM_METRIC_CAPPED | PCM_METRIC_SLOTS,		\
	  .numerator = { Q(quantity) },					\
	  .denominator = { ANY(SLOTS), ANY(SHARED_SLOTS) } }

/* Not capped: an event can count two rings in the same clock. */
#define RING_USE(group, name, what, quantity)				\
	{ ROW(group, SLICES, "l3_" name "_percent", "percent",		\
	      "Slice clocks with " what " in use"),			\
	  RATIO(PCM_RATIO, 100, SLICE_CLOCKS, Q(quantity)) }

/* The busy event watches the occupancy counter, and is no good without it. */
#define QUEUE(group, name, what, queue, in_ns)				\
	{ ROW(group, SLICES, "l3_" name "_latency_ns", "nanoseconds",	\
	      "Mean wait of " what),					\
	  RATIO(PCM_RATIO_IN_NS, 1, queue##_INSERTS,			\
		Q(queue##_OCCUPANCY)),					\
	  .clock = { Q(SLICE_CLOCKS) }, .alternative = (in_ns) },	\
	{ ROW(group, SLICES, "l3_" name "_latency_clocks", "clocks",	\
	      "Mean wait of " what ", in clocks"),			\
	  RATIO(PCM_RATIO, 1, queue##_INSERTS, Q(queue##_OCCUPANCY)) },	\
	{ ROW(group, SLICES, "l3_" name "_depth", "entries",		\
	      "Mean number of " what " waiting in a slice"),		\
	  RATIO(PCM_RATIO, 1, SLICE_CLOCKS, Q(queue##_OCCUPANCY)) },	\
	{ ROW(group, SLICES, "l3_" name "_busy_percent", "percent",	\
	      "Slice clocks with " what " waiting"),			\
	  SHARE(SLICE_CLOCKS, Q(queue##_BUSY)),				\
	  .clock = { Q(queue##_OCCUPANCY) } },				\
	{ ROW(group, SLICES, "l3_" name "_inserts_per_sec", "1/s",	\
	      "Arrivals of " what ", per second"),			\
	  RATE(1, Q(queue##_INSERTS)) }

static const struct pcm_metric l2_hits_of_hits_and_misses = {
	HIT_SHARE(L2_HITS, L2_MISSES)
};

static const struct pcm_metric sampled_miss_latency = {
	RATIO(PCM_RATIO, 1, MISS_SAMPLES, Q(MISS_SAMPLED_WAIT))
};

const struct pcm_metric pcm_metrics[] = {
	{ ROW(CORE, CPUS, "cycles", "cycles", "Clock cycles while busy"),
	  COUNT(Q(CYCLES)) },
	{ ROW(CORE, CPUS, "instructions", "instructions",
	      "Instructions retired"),
	  COUNT(Q(INSTRUCTIONS)) },
	{ ROW(CORE, CPUS, "ipc", "ratio", "Instructions per busy cycle"),
	  RATIO(PCM_RATIO, 1, CYCLES, Q(INSTRUCTIONS)) },
	{ ROW(CORE, CPUS, "l2_misses", "misses", "L2 cache misses"),
	  COUNT(Q(L2_MISSES)) },
	{ ROW(CORE, CPUS, "l3_misses", "misses", "L3 cache misses"),
	  COUNT(Q(L3_MISSES)) },
	{ ROW(CORE, CPUS, "smi", "interrupts", "System management interrupts"),
	  .formula = PCM_MAXIMUM, .factor = 1, .numerator = { Q(SMI) } },
	{ ROW(CORE, CPUS, "freq_percent", "percent",
	      "Frequency against nominal, idle time included"),
	  RATIO(PCM_RATIO, 100, TSC, Q(CYCLES)) },
	{ ROW(CORE, CPUS, "freq_mhz", "MHz", "Frequency while busy"),
	  RATIO(PCM_RATIO_IN_MHZ, 1, REF_CYCLES, Q(CYCLES)),
	  .clock = { Q(TSC) } },
	{ ROW(CORE, CPUS, "c0_percent", "percent", "Time busy"),
	  SHARE(TSC, Q(REF_CYCLES)) },
	{ ROW(CORE, CPUS, "c1_percent", "percent",
	      "Time idle with the core in no deeper state"),
	  SHARE(TSC, Q(TSC), MINUS(REF_CYCLES), MINUS_ANY(CORE_C3),
		MINUS(CORE_C6), MINUS_ANY(CORE_C7)) },
	CORE_STATE(3),
	CORE_STATE(6),
	CORE_STATE(7),
	{ ROW(CORE, CPUS | PACKAGES, "thermal_headroom_celsius", "celsius",
	      "Degrees below the throttling temperature"),
	  .formula = PCM_MINIMUM, .factor = 1,
	  .numerator = { Q(THERMAL_HEADROOM) } },

	BYTES(SOCKET, CHANNELS, "mem_read", "Bytes read from memory",
	      Q(MEM_READ)),
	BYTES(SOCKET, CHANNELS, "mem_write", "Bytes written to memory",
	      Q(MEM_WRITE)),
	BYTES(SOCKET, CHANNELS, "mem", "Bytes to and from memory",
	      ANY(MEM_READ), ANY(MEM_WRITE), ANY(MEM_UNSPLIT)),
	ENERGY(SOCKET, PACKAGES, "package", "the package", PACKAGE_ENERGY, 0),
	ENERGY(SOCKET, PACKAGES, "dram", "the memory", DRAM_ENERGY, 0),
	ENERGY(SOCKET, PACKAGES | CORES, "core", "the cores", CORE_ENERGY, 0),
	{ ROW(SOCKET, PACKAGES, "pkg_c0_percent", "percent",
	      "Time with the package in no idle state"),
	  SHARE(TSC, Q(TSC), MINUS_ANY(PKG_C2), MINUS_ANY(PKG_C3),
		MINUS(PKG_C6), MINUS_ANY(PKG_C7), MINUS_ANY(PKG_C8),
		MINUS_ANY(PKG_C9), MINUS_ANY(PKG_C10)) },
	PACKAGE_STATE(2),
	PACKAGE_STATE(3),
	PACKAGE_STATE(6),
	PACKAGE_STATE(7),
	PACKAGE_STATE(8),
	PACKAGE_STATE(9),
	PACKAGE_STATE(10),

	BYTES(LINK, LINKS, "link_in", "Payload received from other sockets",
	      Q(LINK_IN)),
	BYTES(LINK, LINKS, "link_out", "Payload sent to other sockets",
	      Q(LINK_OUT)),

	{ ROW(CACHE, CPUS, "l2_hit_percent", "percent", "L2 requests that hit"),
	  SHARE(L2_REQUESTS, Q(L2_HITS)),
	  .alternative = &l2_hits_of_hits_and_misses },
	{ ROW(CACHE, CPUS, "l3_hit_percent", "percent", "L3 requests that hit"),
	  HIT_SHARE(L3_HITS, L3_MISSES) },
	MPKI(CACHE, "l2", "L2 misses", L2_MISSES),
	MPKI(CACHE, "l3", "L3 misses", L3_MISSES),

	SLOT_SHARE("retiring", "that did useful work", SLOTS_RETIRING),
	SLOT_SHARE("bad_speculation", "lost to wrong guesses",
		   SLOTS_BAD_SPECULATION),
	SLOT_SHARE("frontend_bound", "that the front end left empty",
		   SLOTS_FRONTEND),
	SLOT_SHARE("backend_bound", "that the back end could not take",
		   SLOTS_BACKEND),

	/* One request can look a line up more than once. */
	{ ROW(L3_HITS, SLICES, "l3_hits_bytes_per_sec", "bytes/s",
	      "Lookups that hit, as bytes per second"),
	  RATE(64, Q(SLICE_HITS)), .flags = PCM_METRIC_ESTIMATE },
	{ ROW(L3_HITS, SLICES, "l3_lookup_hit_percent", "percent",
	      "Lookups that hit"),
	  SHARE(SLICE_LOOKUPS, Q(SLICE_HITS)) },
	{ ROW(L3_HITS, SLICES, "l3_data_ring_bytes_per_sec", "bytes/s",
	      "Traffic on the data ring"),
	  RATE(32, Q(DATA_RING_UP), Q(DATA_RING_DOWN)) },
	RING_USE(L3_HITS, "data_ring_up", "the upward data ring", DATA_RING_UP),
	RING_USE(L3_HITS, "data_ring_down", "the downward data ring",
		 DATA_RING_DOWN),

	{ ROW(L3_MISSES, SLICES, "l3_misses_bytes_per_sec", "bytes/s",
	      "Lookups that missed, as bytes per second"),
	  RATE(64, Q(SLICE_MISSES)), .flags = PCM_METRIC_ESTIMATE },
	{ ROW(L3_MISSES, SLICES, "l3_address_ring_per_sec", "1/s",
	      "Traffic on the address ring"),
	  RATE(1, Q(ADDRESS_RING_UP), Q(ADDRESS_RING_DOWN)) },
	RING_USE(L3_MISSES, "address_ring_up", "the upward address ring",
		 ADDRESS_RING_UP),
	RING_USE(L3_MISSES, "address_ring_down", "the downward address ring",
		 ADDRESS_RING_DOWN),

	{ ROW(L3_WRITEBACKS, SLICES, "l3_writeback_bytes_per_sec", "bytes/s",
	      "Modified lines evicted, as bytes per second"),
	  RATE(64, Q(SLICE_WRITEBACKS)) },
	{ ROW(L3_WRITEBACKS, SLICES, "l3_invalidate_ring_per_sec", "1/s",
	      "Traffic on the invalidate ring"),
	  RATE(1, Q(INVALIDATE_RING_ODD), Q(INVALIDATE_RING_EVEN)) },
	RING_USE(L3_WRITEBACKS, "invalidate_ring_odd",
		 "the odd invalidate ring", INVALIDATE_RING_ODD),
	RING_USE(L3_WRITEBACKS, "invalidate_ring_even",
		 "the even invalidate ring", INVALIDATE_RING_EVEN),

	{ ROW(L3_BOUNCES, SLICES, "l3_bounces_per_sec", "1/s",
	      "Responses that bounced on the ring, per second"),
	  RATE(1, Q(SLICE_BOUNCES)) },
	{ ROW(L3_BOUNCES, SLICES, "l3_ack_ring_per_sec", "1/s",
	      "Traffic on the acknowledge ring"),
	  RATE(1, Q(ACK_RING_UP), Q(ACK_RING_DOWN)) },
	RING_USE(L3_BOUNCES, "ack_ring_up", "the upward acknowledge ring",
		 ACK_RING_UP),
	RING_USE(L3_BOUNCES, "ack_ring_down", "the downward acknowledge ring",
		 ACK_RING_DOWN),

	QUEUE(L3_INGRESS, "ingress", "incoming requests", INGRESS, NULL),
	QUEUE(L3_READ_LATENCY, "read", "data reads", READ, NULL),
	QUEUE(L3_MISS_LATENCY, "miss", "missed reads", MISS,
	      &sampled_miss_latency),
	QUEUE(L3_REQUESTS, "request", "all requests", REQUEST, NULL),

	{ ROW(POWER, PACKAGES | CORES, "temperature_celsius", "celsius",
	      "Temperature of the hottest part"),
	  READING(PCM_HIGHEST, TEMPERATURE), .decimals = 1 },
	{ ROW(POWER, PACKAGES, "power_limit_watts", "watts",
	      "Limit on the package's sustained power"),
	  READING(PCM_COMBINED, POWER_LIMIT), .decimals = 3 },
	{ ROW(POWER, PACKAGES, "power_limit_short_watts", "watts",
	      "Limit on the package's power in bursts"),
	  READING(PCM_COMBINED, POWER_LIMIT_SHORT), .decimals = 3 },
	THROTTLED("throttled", "the package", THROTTLED),
	THROTTLED("dram_throttled", "the memory", DRAM_THROTTLED),
	LIMIT("thermal", "heat", LIMIT_THERMAL),
	LIMIT("power", "power", LIMIT_POWER),
	LIMIT("current", "current", LIMIT_CURRENT),
	LIMIT("prochot", "the board's PROCHOT signal", LIMIT_PROCHOT),
	/* A ratio of 1 leaves the mean rate of the clock. */
	{ ROW(POWER, PACKAGES, "uncore_freq_mhz", "MHz", "Frequency of the uncore"),
	  RATIO(PCM_RATIO_IN_MHZ, 1, UNCORE_CLOCKS, Q(UNCORE_CLOCKS)),
	  .clock = { Q(UNCORE_CLOCKS) } },
	/* Servers count it in whole joules. */
	ENERGY(POWER, PACKAGES, "platform", "the whole board", PLATFORM_ENERGY,
	       PCM_METRIC_COARSE | PCM_METRIC_WHOLE),
	ENERGY(POWER, PACKAGES, "graphics", "the integrated graphics",
	       GRAPHICS_ENERGY, 0),

	/* The clock of a channel with no memory may run, but adds nothing to the peak. */
	{ ROW(MEMORY, CHANNELS, "mem_busy_percent", "percent",
	      "Memory traffic against the peak"),
	  RATIO(PCM_RATIO, 100, MEM_CLOCKS, Q(MEM_BUS_USED)),
	  .flags = PCM_METRIC_CAPPED | PCM_METRIC_IN_USE },
	{ ROW(MEMORY, CHANNELS, "mem_read_latency_ns", "nanoseconds",
	      "Mean wait of a read in the memory controller"),
	  RATIO(PCM_RATIO_IN_NS, 1, MEM_READ_INSERTS, Q(MEM_READ_OCCUPANCY)),
	  .clock = { Q(MEM_CLOCKS) }, .flags = PCM_METRIC_IN_USE },
	{ ROW(MEMORY, CHANNELS, "mem_page_hit_percent", "percent",
	      "Memory accesses that found their row open"),
	  SHARE(MEM_ACCESSES, Q(MEM_ACCESSES), MINUS(MEM_ACTIVATES)) },
	{ ROW(MEMORY, CHANNELS, "mem_page_conflict_percent", "percent",
	      "Memory accesses that had to close another row"),
	  SHARE(MEM_ACCESSES, Q(MEM_CONFLICTS)) },
	BYTES(MEMORY, SOCKETS, "hbm_read", "Bytes read from HBM", Q(HBM_READ)),
	BYTES(MEMORY, SOCKETS, "hbm_write", "Bytes written to HBM", Q(HBM_WRITE)),
	BYTES(MEMORY, SOCKETS, "cxl_read", "Bytes read from CXL memory",
	      Q(CXL_READ)),
	BYTES(MEMORY, SOCKETS, "cxl_write", "Bytes written to CXL memory",
	      Q(CXL_WRITE)),

	BYTES(NUMA, SOCKETS, "mem_local", "Memory traffic for its own socket",
	      Q(MEM_LOCAL)),
	BYTES(NUMA, SOCKETS, "mem_remote", "Memory traffic for other sockets",
	      Q(MEM_REMOTE)),
	{ ROW(NUMA, SOCKETS, "mem_remote_percent", "percent",
	      "Memory traffic that was for other sockets"),
	  HIT_SHARE(MEM_REMOTE, MEM_LOCAL) },

	LINK_SHARE("busy", "Outgoing traffic against the peak", LINK_BUSY),
	LINK_SHARE("l0p", "Time sending on only some lanes", LINK_L0P),
	LINK_SHARE("l1", "Time shut down", LINK_L1),

	BYTES(IO, STACKS, "io_read", "Bytes that devices read from memory",
	      Q(IO_READ)),
	BYTES(IO, STACKS, "io_write", "Bytes that devices wrote to memory",
	      Q(IO_WRITE)),
	BYTES(IO, STACKS, "mmio_read", "Bytes that CPUs read from devices",
	      Q(MMIO_READ)),
	BYTES(IO, STACKS, "mmio_write", "Bytes that CPUs wrote to devices",
	      Q(MMIO_WRITE)),

	{ ROW(DDIO, SOCKETS, "ddio_read_hit_percent", "percent",
	      "Devices' reads that hit the L3"),
	  HIT_SHARE(DDIO_READ_HITS, DDIO_READ_MISSES) },
	{ ROW(DDIO, SOCKETS, "ddio_write_hit_percent", "percent",
	      "Devices' writes of whole lines that hit the L3"),
	  HIT_SHARE(DDIO_WRITE_HITS, DDIO_WRITE_MISSES) },

	{ ROW(BRANCH, CPUS, "branch_miss_percent", "percent",
	      "Branches that were mispredicted"),
	  SHARE(BRANCHES, Q(BRANCH_MISSES)) },
	MPKI(BRANCH, "branch", "Mispredicted branches", BRANCH_MISSES),
	MPKI(TLB, "dtlb", "Page walks for data", DTLB_WALKS),
	MPKI(TLB, "itlb", "Page walks for code", ITLB_WALKS),
	{ ROW(FLOPS, CPUS, "flops", "operations", "Floating-point operations"),
	  COUNT(Q(FLOPS)), .flags = PCM_METRIC_HAS_RATE },
	{ ROW(FLOPS, CPUS, "flops_per_sec", "1/s",
	      "Floating-point operations per second"),
	  RATE(1, Q(FLOPS)) },
};

const unsigned int pcm_nr_metrics = ARRAY_SIZE(pcm_metrics);
static_assert(ARRAY_SIZE(pcm_metrics) <= PCM_MAX_METRICS,
	      "the tools size their arrays by PCM_MAX_METRICS");

/* Makes the metric of a raw event. It is in no group, and keeps @name. */
void pcm_event_metric(struct pcm_metric *metric, const char *name,
		      unsigned int quantity)
{
	*metric = (struct pcm_metric){
		.name = name, .unit = "events", .help = "Raw event",
		.group = PCM_NR_GROUPS, .kinds = ~0U, COUNT(quantity)
	};
}
