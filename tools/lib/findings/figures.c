// SPDX-License-Identifier: GPL-2.0
/* Every figure: its metric, or how it is derived. */
#include <float.h>
#include <math.h>
#include <sys/param.h>

#include "figures.h"

/* Mean power strays this far from a limit that holds it. */
#define CAP_TOLERANCE	0.1

#define DERIVE(name)								\
	static struct figure name(const struct pcm_observed *observed,		\
				  const struct subject *subject, struct figure figure)

/* Makes @figure no better than @operand, and returns the value of that. */
static double use(struct figure *figure, struct figure operand)
{
	figure->state = MIN(figure->state, operand.state);
	figure->status |= operand.status;
	figure->estimated |= operand.estimated;
	return operand.value;
}

static double percent(double part, double whole)
{
	return whole > 0 ? 100 * part / whole : 0;
}

/* Of a figure of the instances of one kind that are right below another */
struct spread {
	double sum;
	double most;
	double second;
	unsigned int nr_positive;
};

static struct spread spread_of(struct figure *figure, const struct subject *above,
			       unsigned int kind, unsigned int id)
{
	const struct figure partial = {
		.state = FIGURE_UNKNOWN, .status = BIT(PCM_STATUS_PARTIAL)
	};
	struct spread spread = {};
	const struct subject *part;

	if (above->instance->node.incomplete & BIT(kind))
		use(figure, partial);
	for_each_below(part, above, kind) {
		double value;

		/* A box may be there only for a raw event. */
		if (part->figures[id].state == FIGURE_ABSENT)
			continue;
		value = use(figure, part->figures[id]);
		spread.sum += value;
		spread.second = fmax(spread.second, fmin(spread.most, value));
		spread.most = fmax(spread.most, value);
		spread.nr_positive += value > 0;
	}
	return spread;
}

DERIVE(clock_share)
{
	figure.value = percent(figure.value, use(&figure, subject->figures[BUSY]));
	figure.weight = subject->figures[FREQUENCY].weight;
	return figure;
}

DERIVE(busiest_cpu)
{
	figure.value = spread_of(&figure, subject, PCM_KIND_CPU, BUSY).most;
	return figure;
}

/* A CPU that was offline throughout was not busy. */
DERIVE(all_cpus_busy)
{
	const struct subject *socket, *cpu;

	figure.value = 0;
	for_each_below(socket, subject, PCM_KIND_SOCKET)
		for_each_below(cpu, socket, PCM_KIND_CPU)
			figure.value += cpu->figures[BUSY].value;
	return figure;
}

DERIVE(smi_rate)
{
	if (figure.state == FIGURE_KNOWN)
		figure.value /= (double)subject->sums[SMIS].known_ns / PCM_NS_PER_SEC;
	return figure;
}

/* One cap shows in both of these, and a model may have only one. */
DERIVE(capped)
{
	struct figure other = subject->figures[LIMIT_POWER];

	if (other.state != figure.state)
		return other.state > figure.state ? other : figure;
	return other.value > figure.value ? other : figure;
}

/*
 * The short limit, or one that only the firmware sees, may be what holds the
 * package. So the sustained one is named only if the power drawn bears it out.
 */
DERIVE(cap_watts)
{
	double share = use(&figure, subject->figures[CAPPED]) / 100;
	double watts = use(&figure, subject->figures[WATTS]);

	if (figure.varied || watts > figure.value * (1 + CAP_TOLERANCE) ||
	    watts < figure.value * share * (1 - CAP_TOLERANCE))
		figure.state = MIN(figure.state, FIGURE_UNKNOWN);
	figure.estimated = subject->figures[POWER_LIMIT].estimated;
	return figure;
}

DERIVE(deep_idle)
{
	for (unsigned int id = PKG_C3; id <= PKG_C10; id++)
		if (id != PKG_C6 && subject->figures[id].state != FIGURE_ABSENT)
			figure.value += use(&figure, subject->figures[id]);
	return figure;
}

DERIVE(interval)
{
	return (struct figure){
		.value = (double)observed->stream->header.interval_ns / 1e6,
		.state = FIGURE_KNOWN,
	};
}

/* A channel with no memory counts nothing at all. */
DERIVE(channels_in_use)
{
	figure.value = spread_of(&figure, subject, PCM_KIND_CHANNEL, MEM_TRAFFIC).nr_positive;
	return figure;
}

static struct figure share_of_socket(const struct subject *box, struct figure figure,
				     unsigned int id)
{
	figure.value = percent(figure.value,
			       spread_of(&figure, box->above, box->instance->node.kind, id).sum);
	return figure;
}

DERIVE(channel_share)
{
	return share_of_socket(subject, figure, MEM_TRAFFIC);
}

/* Not against the mean: a job on one of a socket's NUMA nodes uses only its channels. */
DERIVE(channel_lead)
{
	struct spread all = spread_of(&figure, subject->above, PCM_KIND_CHANNEL, MEM_TRAFFIC);
	double other = figure.value < all.most ? all.most : all.second;

	figure.value = other > 0 ? figure.value / other : 0;
	return figure;
}

DERIVE(numa_traffic)
{
	figure.value += use(&figure, subject->figures[MEM_LOCAL]);
	return figure;
}

DERIVE(remote_share)
{
	figure.value = percent(figure.value, use(&figure, subject->figures[NUMA_TRAFFIC]));
	return figure;
}

DERIVE(stack_share)
{
	return share_of_socket(subject, figure, IO_WRITES);
}

/* With no write there is no miss. */
DERIVE(ddio_misses)
{
	figure.value = figure.weight > 0 ? 100 - figure.value : 0;
	return figure;
}

DERIVE(unchanged)
{
	return figure;
}

static struct figure of_culprit(const struct pcm_observed *observed, struct figure figure,
				double share)
{
	figure.value = 100 * share;
	if (!observed->splits_misses)
		figure.state = FIGURE_ABSENT;
	return figure;
}

DERIVE(culprit_misses)
{
	return of_culprit(observed, figure, subject->culprit.miss_share);
}

DERIVE(culprit_time)
{
	return of_culprit(observed, figure, subject->culprit.time_share);
}

/* A workload that has the socket to itself has all the misses, and no lead. */
DERIVE(culprit_lead)
{
	figure.value = percent(figure.value, subject->figures[CULPRIT_TIME].value) / 100;
	return figure;
}

#define CPU	BIT(PCM_KIND_CPU)
#define CHANNEL	BIT(PCM_KIND_CHANNEL)
#define LINK	BIT(PCM_KIND_LINK)
#define STACK	BIT(PCM_KIND_STACK)
#define SOCKET	BIT(PCM_KIND_SOCKET)
#define TOTAL	BIT(PCM_KIND_TOTAL)

#define METRIC(_name, _kinds, ...)	{ .name = _name, .kinds = (_kinds), __VA_ARGS__ }
#define DERIVED(_name, _unit, _kinds, how, _source, ...)			\
	METRIC(_name, _kinds, .unit = _unit, .derive = (how), .source = (_source), __VA_ARGS__)

const struct figure_info figure_table[NR_FIGURES] = {
	[BUSY]		= METRIC("c0_percent", CPU | SOCKET | TOTAL),
	[CYCLES]	= METRIC("cycles", CPU, .flags = FIGURE_PER_SECOND),
	[INSTRUCTIONS]	= METRIC("instructions", CPU, .flags = FIGURE_PER_SECOND),
	[FREQUENCY]	= METRIC("freq_mhz", CPU | SOCKET, .weighted_by = BUSY),
	[FREQUENCY_SHARE] = METRIC("freq_percent", CPU),
	[RETIRING]	= METRIC("retiring_percent", CPU, .weighted_by = CYCLES),
	[BACKEND]	= METRIC("backend_bound_percent", CPU, .weighted_by = CYCLES),
	[FRONTEND]	= METRIC("frontend_bound_percent", CPU, .weighted_by = CYCLES),
	[SPECULATION]	= METRIC("bad_speculation_percent", CPU, .weighted_by = CYCLES),
	[BRANCH_MPKI]	= METRIC("branch_mpki", CPU, .weighted_by = INSTRUCTIONS),
	[DTLB_MPKI]	= METRIC("dtlb_mpki", CPU, .weighted_by = INSTRUCTIONS),
	[ITLB_MPKI]	= METRIC("itlb_mpki", CPU, .weighted_by = INSTRUCTIONS),
	[SMIS]		= METRIC("smi", TOTAL, .flags = FIGURE_SUMMED | FIGURE_PARTIAL_OK),
	[L3_MISSES]	= METRIC("l3_misses", SOCKET, .flags = FIGURE_PER_SECOND),

	[HEADROOM]	= METRIC("thermal_headroom_celsius", SOCKET,
				 .flags = FIGURE_PARTIAL_OK, .notable = 0.5),
	[TEMPERATURE]	= METRIC("temperature_celsius", SOCKET),
	[WATTS]		= METRIC("package_watts", SOCKET),
	[POWER_LIMIT]	= METRIC("power_limit_watts", SOCKET),
	[THROTTLED]	= METRIC("throttled_percent", SOCKET),
	[DRAM_THROTTLED] = METRIC("dram_throttled_percent", SOCKET),
	[LIMIT_THERMAL]	= METRIC("limit_thermal_percent", SOCKET, .flags = FIGURE_NEVER_IDLE),
	[LIMIT_POWER]	= METRIC("limit_power_percent", SOCKET, .flags = FIGURE_NEVER_IDLE),
	[LIMIT_CURRENT]	= METRIC("limit_current_percent", SOCKET, .flags = FIGURE_NEVER_IDLE),
	[LIMIT_PROCHOT]	= METRIC("limit_prochot_percent", SOCKET, .flags = FIGURE_NEVER_IDLE),
	[PKG_C3]	= METRIC("pkg_c3_percent", SOCKET),
	[PKG_C6]	= METRIC("pkg_c6_percent", SOCKET),
	[PKG_C7]	= METRIC("pkg_c7_percent", SOCKET),
	[PKG_C8]	= METRIC("pkg_c8_percent", SOCKET),
	[PKG_C9]	= METRIC("pkg_c9_percent", SOCKET),
	[PKG_C10]	= METRIC("pkg_c10_percent", SOCKET),

	[MEM_TRAFFIC]	= METRIC("mem_bytes_per_sec", CHANNEL | SOCKET),
	[MEM_BUSY]	= METRIC("mem_busy_percent", CHANNEL | SOCKET),
	[MEM_LOCAL]	= METRIC("mem_local_bytes_per_sec", SOCKET),
	[MEM_REMOTE]	= METRIC("mem_remote_bytes_per_sec", SOCKET),
	[LINK_BUSY]	= METRIC("link_busy_percent", LINK),
	[IO_WRITES]	= METRIC("io_write_bytes_per_sec", STACK | SOCKET),
	[DDIO_HITS]	= METRIC("ddio_write_hit_percent", SOCKET, .weighted_by = IO_WRITES),

	[CLOCK_SHARE]	= DERIVED("busy_freq_percent", "percent", CPU,
				  clock_share, FREQUENCY_SHARE),
	[BUSIEST_CPU]	= DERIVED("busiest_cpu_percent", "percent", SOCKET, busiest_cpu, BUSY),
	[ALL_CPUS_BUSY]	= DERIVED("all_cpus_percent", "percent", TOTAL, all_cpus_busy, BUSY),
	[SMI_RATE]	= DERIVED("smi_per_sec", "1/s", TOTAL, smi_rate, SMIS),
	[CAPPED]	= DERIVED("capped_percent", "percent", SOCKET, capped, THROTTLED),
	[CAP_WATTS]	= DERIVED("cap_watts", "watts", SOCKET, cap_watts, POWER_LIMIT),
	[DEEP_IDLE]	= DERIVED("pkg_deep_percent", "percent", SOCKET, deep_idle, PKG_C6,
				  .notable = DBL_MIN),
	[INTERVAL]	= DERIVED("interval_ms", "milliseconds", TOTAL, interval, BUSY),
	[CHANNELS_IN_USE] = DERIVED("channels_in_use", "channels", SOCKET,
				    channels_in_use, MEM_TRAFFIC),
	[CHANNEL_SHARE]	= DERIVED("channel_share_percent", "percent", CHANNEL,
				  channel_share, MEM_TRAFFIC),
	[CHANNEL_LEAD]	= DERIVED("channel_lead", "ratio", CHANNEL, channel_lead, MEM_TRAFFIC),
	[NUMA_TRAFFIC]	= DERIVED("mem_served_bytes_per_sec", "bytes/s", SOCKET,
				  numa_traffic, MEM_REMOTE),
	[REMOTE_SHARE]	= DERIVED("mem_remote_percent", "percent", SOCKET,
				  remote_share, MEM_REMOTE, .notable = 10),
	[STACK_SHARE]	= DERIVED("stack_share_percent", "percent", STACK, stack_share, IO_WRITES),
	[DDIO_MISSES]	= DERIVED("ddio_write_miss_percent", "percent", SOCKET,
				  ddio_misses, DDIO_HITS),
	[MISS_RATE]	= DERIVED("l3_misses_per_sec", "1/s", SOCKET, unchanged, L3_MISSES),
	[CULPRIT_MISSES] = DERIVED("cgroup_miss_percent", "percent", SOCKET,
				   culprit_misses, L3_MISSES),
	[CULPRIT_TIME]	= DERIVED("cgroup_time_percent", "percent", SOCKET,
				  culprit_time, L3_MISSES),
	[CULPRIT_LEAD]	= DERIVED("cgroup_lead", "ratio", SOCKET, culprit_lead, CULPRIT_MISSES),
};
