// SPDX-License-Identifier: GPL-2.0
/*
 * How members combine into a core, a socket and the total. The expected values
 * are the formulas of Documentation/metrics.rst, in long double.
 */
#include <kselftest_harness.h>

#include <math.h>

#include "number.h"
#include "random.h"
#include "shortcut.h"

#define ROUNDS		200
#define MAX_COLUMNS	8
#define MS		1000000ULL
#define SECOND		(1000 * MS)
#define HOUR		(3600 * SECOND)

/* The random trees draw on the quantities that most metrics use. */
#define NR_DRAWN	(PCM_Q_SHARED_SLOTS + 1)

#define real		long double

#define OK		0
#define IS(status)	BIT(PCM_STATUS_##status)

static struct pcm_node nodes[2 * PCM_MAX_CPUS];
static struct pcm_column columns[ARRAY_SIZE(nodes)][MAX_COLUMNS];
static unsigned int nr_nodes;

/* With no parent, it starts a new tree. */
static struct pcm_node *add_node(struct pcm_node *parent, enum pcm_kind kind,
				 u64 window_ns)
{
	struct pcm_node *node;

	if (!parent)
		nr_nodes = 0;
	node = &nodes[nr_nodes];
	*node = (struct pcm_node){
		.parent = parent, .kind = kind, .window_ns = window_ns,
		.columns = columns[nr_nodes++],
	};
	if (parent) {
		node->sibling = parent->child;
		parent->child = node;
	}
	return node;
}

#define TREE()			add_node(NULL, PCM_KIND_TOTAL, 0)
#define NODE(parent, kind, ns)	add_node(parent, PCM_KIND_##kind, ns)

static struct pcm_column *add_column(struct pcm_node *node,
				     unsigned int quantity, u64 delta, s32 mul,
				     u32 div)
{
	struct pcm_column *column = &node->columns[node->nr_columns++];

	*column = (struct pcm_column){
		.quantity = quantity, .delta = delta, .total = delta,
		.scale = pcm_scale(mul, div),
	};
	pcm_node_index(node);
	pcm_node_set_window(node, node->window_ns);
	return column;
}

static void set_status(struct pcm_node *node, unsigned int column, u8 status)
{
	node->columns[column].status = status;
	pcm_node_set_window(node, node->window_ns);
}

#define SCALED(node, quantity, ...) \
	add_column(node, PCM_Q_##quantity, __VA_ARGS__)
#define COUNT(node, quantity, delta) \
	add_column(node, PCM_Q_##quantity, delta, 1, 1)

/* Counts at a random rate in that range, and returns the rate that results. */
static real run(struct pcm_node *node, unsigned int quantity, real low,
		real high)
{
	real seconds = node->window_ns / 1e9L;
	u64 delta = random_between((u64)(low * seconds), (u64)(high * seconds));

	add_column(node, quantity, delta, 1, 1);
	return delta / seconds;
}

#define RUN(node, quantity, ...)	run(node, PCM_Q_##quantity, __VA_ARGS__)

static u64 random_window(void)
{
	return 100000 + (u64)random_bits(41);
}

static const struct pcm_metric *metric(const char *name)
{
	const struct pcm_metric *found;

	pcm_for_each_metric(found)
		if (!strcmp(found->name, name))
			return found;
	abort();
}

/* NAN stands for no value. A value is right to half of the sixth decimal. */
static bool gives(const struct pcm_node *node, const char *name,
		  real want, unsigned long status)
{
	struct pcm_result result;
	bool exists = pcm_metric_eval(metric(name), node, &result);
	real got = result.known ? ldexpl((real)result.value, -32) : NAN;

	if (exists && result.status == status &&
	    (isnan(want) ? isnan(got) : fabsl(got - want) <= 0.0000005 + want / 1e8))
		return true;
	fprintf(stderr, "# %s is %.9Lg with status %#x, not %.9Lg with %#lx\n",
		name, got, result.status, want, status);
	return false;
}

#define ASSERT_METRIC(...)	ASSERT_TRUE(gives(__VA_ARGS__))

/* The sums of the CPUs' rates */
struct rates {
	real tsc, busy, cycles, instructions, misses, c6;
};

static void add_core(struct pcm_node *socket, u64 window_ns, struct rates *sum)
{
	struct pcm_node *core = NODE(socket, CORE, window_ns ?: random_window());
	real c6 = RUN(core, CORE_C6, 0, 1e9);

	for (int thread = 0; thread < 2; thread++) {
		struct pcm_node *cpu = NODE(core, CPU, window_ns ?: random_window());

		sum->tsc += RUN(cpu, TSC, 6e9, 6.1e9);
		sum->busy += RUN(cpu, REF_CYCLES, 1e8, 5e9);
		sum->cycles += RUN(cpu, CYCLES, 1e8, 7e9);
		sum->instructions += RUN(cpu, INSTRUCTIONS, 1e8, 6e10);
		sum->misses += RUN(cpu, L3_MISSES, 0, 1e8);
		sum->c6 += c6;
	}
}

static bool has_ratios(const struct pcm_node *node, const struct rates *sum,
		       unsigned int nr_cpus)
{
	real nominal_mhz = sum->tsc / nr_cpus / 1e6;
	real c1 = sum->tsc - sum->busy - sum->c6;

	return gives(node, "ipc", sum->instructions / sum->cycles, OK) &&
	       gives(node, "freq_percent", 100 * sum->cycles / sum->tsc, OK) &&
	       gives(node, "freq_mhz", nominal_mhz * sum->cycles / sum->busy, OK) &&
	       gives(node, "c0_percent", 100 * sum->busy / sum->tsc, OK) &&
	       gives(node, "c1_percent", 100 * c1 / sum->tsc, OK) &&
	       gives(node, "c6_percent", 100 * sum->c6 / sum->tsc, OK) &&
	       gives(node, "l3_mpki", 1000 * sum->misses / sum->instructions, OK);
}

TEST(a_ratio_is_of_the_sums_of_rates)
{
	for (int round = 0; round < ROUNDS; round++) {
		struct pcm_node *total = TREE(), *socket = NULL;
		unsigned int nr_cores = random_between(1, 20);
		struct rates sum = {};

		for (unsigned int i = 0; i < nr_cores; i++) {
			if (i % 8 == 0) {
				socket = NODE(total, SOCKET, random_window());
				RUN(socket, TSC, 6e9, 6e9);
			}
			add_core(socket, 0, &sum);
		}
		ASSERT_TRUE(has_ratios(total, &sum, 2 * nr_cores));
	}
}

static bool prints(pcm_u128 value, const char *want)
{
	char got[PCM_NUMBER_MAX];

	pcm_format(got, value, 0);
	return !strcmp(got, want);
}

TEST(an_hour_of_many_cpus_does_not_overflow)
{
	for (unsigned int nr_cpus = 512; nr_cpus <= 8192; nr_cpus *= 16) {
		struct pcm_node *total = TREE(), *socket = NULL;
		struct pcm_result result;
		struct rates sum = {};
		u64 instructions = 0;

		for (unsigned int i = 0; i < nr_cpus; i += 2) {
			if (i % 256 == 0)
				socket = NODE(total, SOCKET, HOUR);
			add_core(socket, HOUR, &sum);
		}
		EXPECT_TRUE(has_ratios(total, &sum, nr_cpus));

		for (unsigned int i = 0; i < nr_nodes; i++)
			for (unsigned int j = 0; j < nodes[i].nr_columns; j++)
				if (columns[i][j].quantity == PCM_Q_INSTRUCTIONS)
					instructions += columns[i][j].delta;
		pcm_metric_eval(metric("instructions"), total, &result);
		EXPECT_TRUE(result.value == (pcm_u128)instructions << 32);
	}
}

TEST(totals_go_beyond_64_bits)
{
	struct pcm_node *total = TREE(), *socket = NODE(total, SOCKET, HOUR);

	for (int i = 0; i < 8192; i++)
		COUNT(NODE(socket, CPU, HOUR), CYCLES, 1)->total = ~0ULL;
	for (int i = 0; i < 100; i++)
		SCALED(NODE(socket, CHANNEL, HOUR), MEM_READ, 1, 64, 1)->total = ~0ULL;

	/* 8192 and 6400 times 18446744073709551615 */
	EXPECT_TRUE(prints(pcm_metric_total(metric("cycles"), total),
			   "151115727451828646830080"));
	EXPECT_TRUE(prints(pcm_metric_total(metric("mem_bytes"), total),
			   "118059162071741130336000"));
}

TEST(a_rate_is_the_sum_of_each_over_its_own_window)
{
	for (int round = 0; round < ROUNDS; round++) {
		struct pcm_node *total = TREE();
		real bytes = 0, rate = 0, watts = 0;

		for (int i = 0; i < 4; i++) {
			struct pcm_node *socket = NODE(total, SOCKET,
						       50 * MS + random_window());
			struct pcm_node *link = NODE(socket, LINK, random_window());
			u64 flits = random_between(0, 7 * link->window_ns);
			u64 energy = random_between(0, socket->window_ns / 20);

			SCALED(link, LINK_IN, flits, 64, 9);
			bytes += flits * 64.0L / 9;
			rate += flits * 64.0L / 9 / (link->window_ns / 1e9L);
			SCALED(socket, PACKAGE_ENERGY, energy, 1, 1 << 16);
			watts += energy / 65536.0L / (socket->window_ns / 1e9L);
		}
		ASSERT_METRIC(total, "link_in_bytes", bytes, OK);
		ASSERT_METRIC(total, "link_in_bytes_per_sec", rate, OK);
		ASSERT_METRIC(total, "package_watts", watts, OK);
	}
}

TEST(queues_are_weighted_by_their_traffic)
{
	for (int round = 0; round < ROUNDS; round++) {
		struct pcm_node *socket = NODE(TREE(), SOCKET, 0);
		real clocks = 0, occupancy = 0, inserts = 0, busy = 0;
		unsigned int nr_slices = random_between(1, 120);

		for (unsigned int i = 0; i < nr_slices; i++) {
			struct pcm_node *slice = NODE(socket, SLICE, random_window());

			clocks += RUN(slice, SLICE_CLOCKS, 1e9, 3e9);
			occupancy += RUN(slice, READ_OCCUPANCY, 1e8, 4e10);
			inserts += RUN(slice, READ_INSERTS, 1e6, 1e8);
			busy += RUN(slice, READ_BUSY, 0, 1e9);
		}
		ASSERT_METRIC(socket, "l3_read_latency_clocks",
			      occupancy / inserts, OK);
		ASSERT_METRIC(socket, "l3_read_latency_ns",
			      occupancy / inserts * 1e9 / (clocks / nr_slices), OK);
		ASSERT_METRIC(socket, "l3_read_depth", occupancy / clocks, OK);
		ASSERT_METRIC(socket, "l3_read_busy_percent",
			      100 * busy / clocks, OK);
		ASSERT_METRIC(socket, "l3_read_inserts_per_sec", inserts, OK);
	}
}

TEST(a_member_with_a_bad_counter_is_left_out_of_both_sides)
{
	for (int round = 0; round < 10 * ROUNDS; round++) {
		struct pcm_node *socket = NODE(TREE(), SOCKET, 0);
		real instructions = 0, cycles = 0;
		unsigned long left_out = 0, estimated = 0;

		for (int i = 0; i < 3; i++) {
			struct pcm_node *cpu = NODE(socket, CPU, random_window());
			real retired = RUN(cpu, INSTRUCTIONS, 1e8, 1e10);
			real ran = RUN(cpu, CYCLES, 1e8, 4e9);
			u8 status = random_between(0, PCM_STATUS_FAULTY);

			set_status(cpu, random_between(0, 1), status);
			if (status > PCM_STATUS_ESTIMATED) {
				left_out |= BIT(status);
				continue;
			}
			estimated |= BIT(status) & IS(ESTIMATED);
			instructions += retired;
			cycles += ran;
		}
		if (!cycles) {
			ASSERT_METRIC(socket, "ipc", NAN, left_out);
			continue;
		}
		ASSERT_METRIC(socket, "ipc", instructions / cycles,
			      estimated | (left_out ? IS(PARTIAL) : OK));
	}
}

TEST(what_is_left_out_stays_in_the_running_total)
{
	struct pcm_node *socket = NODE(TREE(), SOCKET, 0);
	struct pcm_node *gone = NODE(socket, CPU, SECOND);
	struct pcm_node *unread = NODE(socket, CPU, 0);
	struct pcm_node *strange = NODE(socket, CPU, SECOND);

	COUNT(NODE(socket, CPU, SECOND), CYCLES, 1);
	COUNT(gone, CYCLES, 20);
	set_status(gone, 0, PCM_STATUS_OFFLINE);
	COUNT(unread, CYCLES, 300);
	COUNT(strange, CYCLES, 4000);
	set_status(strange, 0, 200);
	ASSERT_METRIC(gone, "cycles", NAN, IS(OFFLINE));
	ASSERT_METRIC(unread, "cycles", NAN, IS(GAP));
	ASSERT_METRIC(strange, "cycles", NAN, IS(FAULTY));
	ASSERT_METRIC(socket, "cycles", 1, IS(PARTIAL));
	EXPECT_TRUE(prints(pcm_metric_total(metric("cycles"), socket), "4321"));
}

TEST(a_late_member_leaves_only_its_own_metrics_pending)
{
	struct pcm_node *total = TREE(), *socket = NODE(total, SOCKET, SECOND);
	struct pcm_node *prompt = NODE(socket, CHANNEL, SECOND);
	struct pcm_node *late = NODE(socket, CHANNEL, 0);

	COUNT(NODE(socket, CPU, SECOND), CYCLES, 5);
	COUNT(prompt, MEM_READ, 20);
	COUNT(late, MEM_READ, 300);
	set_status(late, 0, PCM_STATUS_PENDING);
	ASSERT_METRIC(late, "mem_read_bytes", NAN, IS(PENDING));
	ASSERT_METRIC(prompt, "mem_read_bytes", 20, OK);
	ASSERT_METRIC(total, "mem_read_bytes", NAN, IS(PENDING));
	ASSERT_METRIC(total, "mem_bytes_per_sec", NAN, IS(PENDING));
	ASSERT_METRIC(total, "cycles", 5, OK);
	EXPECT_TRUE(prints(pcm_metric_total(metric("mem_bytes"), total), "320"));
}

TEST(units_that_are_not_sampled_make_only_their_metrics_partial)
{
	struct pcm_node *total = TREE(), *socket = NODE(total, SOCKET, SECOND);

	COUNT(NODE(socket, CPU, SECOND), CYCLES, 5);
	SCALED(NODE(socket, CHANNEL, SECOND), MEM_READ, 2, 64, 1);
	socket->incomplete = BIT(PCM_KIND_CPU);
	ASSERT_METRIC(socket, "cycles", 5, IS(PARTIAL));
	ASSERT_METRIC(socket, "mem_read_bytes", 128, OK);

	/* A second socket, whose memory controllers are hidden */
	COUNT(NODE(NODE(total, SOCKET, SECOND), CPU, SECOND), CYCLES, 7);
	ASSERT_METRIC(total, "mem_read_bytes", 128, IS(PARTIAL));
}

TEST(an_idle_cpu_has_counts_but_no_ratios)
{
	struct pcm_node *core = NODE(NODE(TREE(), SOCKET, 0), CORE, 0);
	struct pcm_node *idle = NODE(core, CPU, SECOND);
	struct pcm_node *busy = NODE(core, CPU, SECOND);

	COUNT(idle, TSC, 2000000000);
	COUNT(idle, REF_CYCLES, 0);
	COUNT(idle, CYCLES, 0);
	COUNT(idle, INSTRUCTIONS, 0);
	COUNT(busy, CYCLES, 2);
	COUNT(busy, INSTRUCTIONS, 3);
	ASSERT_METRIC(idle, "ipc", NAN, IS(IDLE));
	ASSERT_METRIC(idle, "freq_mhz", NAN, IS(IDLE));
	ASSERT_METRIC(idle, "cycles", 0, OK);
	ASSERT_METRIC(idle, "c0_percent", 0, OK);
	ASSERT_METRIC(core, "ipc", 1.5, OK);
}

TEST(smis_are_the_most_and_headroom_the_least)
{
	for (int round = 0; round < ROUNDS; round++) {
		struct pcm_node *total = TREE();
		real most = 0, least = INFINITY;

		for (int i = 0; i < 6; i++) {
			struct pcm_node *socket = NODE(total, SOCKET, SECOND);
			struct pcm_node *core = NODE(socket, CORE, SECOND);
			struct pcm_node *cpu = NODE(core, CPU, SECOND);
			real headroom = RUN(core, THERMAL_HEADROOM, 0, 127);

			most = fmaxl(most, RUN(cpu, SMI, 0, 1000));
			ASSERT_METRIC(cpu, "thermal_headroom_celsius", headroom, OK);
			/* The package's own sensor wins, if it has one. */
			if (round % 2)
				headroom = RUN(socket, THERMAL_HEADROOM, 0, 127);
			ASSERT_METRIC(socket, "thermal_headroom_celsius", headroom, OK);
			least = fminl(least, headroom);
		}
		ASSERT_METRIC(total, "smi", most, OK);
		ASSERT_METRIC(total, "thermal_headroom_celsius", least, OK);
	}
}

TEST(a_hybrid_is_weighted_by_slots_and_partial_where_one_kind_lacks_an_event)
{
	struct pcm_node *socket = NODE(TREE(), SOCKET, 0);
	struct pcm_node *big = NODE(NODE(socket, CORE, 0), CPU, SECOND);
	struct pcm_node *small = NODE(NODE(socket, CORE, 0), CPU, SECOND);

	COUNT(big, SLOTS, 6000);
	COUNT(big, SLOTS_RETIRING, 3000);
	COUNT(big, L3_MISSES, 10);
	COUNT(big, L3_HITS, 40);
	SCALED(big, L3_HITS, 10, -1, 1);
	SCALED(small, SLOTS, 400, 5, 1);
	COUNT(small, SLOTS_RETIRING, 200);
	COUNT(small, L3_MISSES, 90);
	ASSERT_METRIC(socket, "retiring_percent", 40, OK);
	ASSERT_METRIC(socket, "l3_misses", 100, OK);
	ASSERT_METRIC(socket, "l3_hit_percent", 75, IS(PARTIAL));
	EXPECT_FALSE(pcm_metric_exists(metric("l3_hit_percent"), small));
	EXPECT_FALSE(pcm_metric_exists(metric("l2_misses"), socket));
}

TEST(skew_keeps_shares_between_0_and_100)
{
	struct pcm_node *core = NODE(NODE(TREE(), SOCKET, 0), CORE, MS);
	struct pcm_node *cpu = NODE(core, CPU, MS);

	COUNT(cpu, TSC, 1000);
	COUNT(cpu, REF_CYCLES, 1002);
	COUNT(core, CORE_C6, 0);
	ASSERT_METRIC(cpu, "c0_percent", 100, OK);
	ASSERT_METRIC(cpu, "c1_percent", 0, OK);
}

/* Before Ice Lake, each thread is given half of the slots, busy or not. */
TEST(one_thread_may_use_the_slots_of_the_other)
{
	struct pcm_node *core = NODE(NODE(TREE(), SOCKET, 0), CORE, 0);

	for (int retired = 0; retired <= 700; retired += 700) {
		struct pcm_node *cpu = NODE(core, CPU, SECOND);

		COUNT(cpu, SLOTS, 500);
		COUNT(cpu, SLOTS_RETIRING, retired);
		COUNT(cpu, SLOTS_BACKEND, 500);
		SCALED(cpu, SLOTS_BACKEND, retired, -1, 1);
	}
	ASSERT_METRIC(core, "retiring_percent", 70, OK);
	ASSERT_METRIC(core, "backend_bound_percent", 30, OK);
}

TEST(estimates_say_so)
{
	struct pcm_node *socket = NODE(TREE(), SOCKET, 44 * MS);
	struct pcm_node *slice = NODE(socket, SLICE, SECOND);

	COUNT(socket, PACKAGE_ENERGY, 44);
	COUNT(slice, SLICE_HITS, 10);
	ASSERT_METRIC(socket, "package_watts", 1000, IS(ESTIMATED));
	ASSERT_METRIC(socket, "package_joules", 44, IS(ESTIMATED));
	pcm_node_set_window(socket, 45 * MS);
	ASSERT_METRIC(socket, "package_joules", 44, OK);
	ASSERT_METRIC(socket, "l3_hits_bytes_per_sec", 640, IS(ESTIMATED));
}

TEST(other_hardware_gets_the_other_formula)
{
	struct pcm_node *socket = NODE(TREE(), SOCKET, 0);
	struct pcm_node *cpu = NODE(socket, CPU, SECOND);
	struct pcm_node *slice = NODE(socket, SLICE, SECOND);

	COUNT(cpu, L2_HITS, 30);
	COUNT(cpu, L2_MISSES, 10);
	ASSERT_METRIC(socket, "l2_hit_percent", 75, OK);
	COUNT(cpu, L2_REQUESTS, 60);
	ASSERT_METRIC(socket, "l2_hit_percent", 50, OK);

	SCALED(slice, MISS_SAMPLED_WAIT, 45, 10, 1);
	COUNT(slice, MISS_SAMPLES, 5);
	ASSERT_METRIC(socket, "l3_miss_latency_ns", 90, OK);

	SCALED(NODE(socket, CHANNEL, SECOND), MEM_UNSPLIT, 2, 64, 1);
	ASSERT_METRIC(socket, "mem_bytes", 128, OK);
	EXPECT_FALSE(pcm_metric_exists(metric("mem_read_bytes"), socket));
}

/* A corrupt recording may hold any numbers; the sanitizers watch. */
TEST(nonsense_is_harmless)
{
	for (int round = 0; round < 5 * ROUNDS; round++) {
		struct pcm_node *total = TREE(), *node;
		unsigned int first = random_between(0, NR_DRAWN);
		const struct pcm_metric *each;
		struct pcm_result result;

		for (int i = 0; i < 6; i++) {
			node = add_node(&nodes[random_between(0, i)],
					random_between(1, PCM_KIND_DIE),
					random_bits(64));
			for (int j = 0; j < MAX_COLUMNS; j++)
				add_column(node, j < 2 ? random_between(0, 300) :
					   (first + j) % NR_DRAWN,
					   random_bits(64),
					   (s32)(u32)random_bits(32),
					   (u32)random_bits(32) ?: 1);
		}
		pcm_for_each_metric(each) {
			bool exists = pcm_metric_eval(each, total, &result);

			ASSERT_EQ(pcm_metric_exists(each, total), exists);
			ASSERT_EQ(exists, result.known || result.status);
		}
	}
}

TEST(sockets_give_the_hottest_the_sum_of_limits_and_the_mean_throttling)
{
	struct pcm_node *total = TREE();

	for (int i = 0; i < 2; i++) {
		struct pcm_node *socket = NODE(total, SOCKET, SECOND);

		COUNT(socket, TEMPERATURE, 80 - 25 * i);
		SCALED(socket, POWER_LIMIT, 920 + 280 * i, 1, 8);
		SCALED(socket, THROTTLED, i ? 256 : 768, 1, 1024);
	}
	ASSERT_METRIC(total, "temperature_celsius", 80, OK);
	ASSERT_METRIC(total, "power_limit_watts", 115 + 150, OK);
	ASSERT_METRIC(total, "throttled_percent", 50, OK);
}

TEST(an_empty_channel_does_not_raise_the_peak)
{
	struct pcm_node *socket = NODE(TREE(), SOCKET, SECOND), *channel;

	for (int i = 0; i < 3; i++) {
		channel = NODE(socket, CHANNEL, SECOND);
		COUNT(channel, MEM_CLOCKS, 1000);
		COUNT(channel, MEM_BUS_USED, 800 - 400 * i);
	}
	ASSERT_METRIC(socket, "mem_busy_percent", 60, OK);
	ASSERT_METRIC(channel, "mem_busy_percent", 0, OK);
}

TEST(one_socket_measures_the_whole_board)
{
	for (int joules = 99; joules <= 100; joules++) {
		struct pcm_node *total = TREE();

		COUNT(NODE(total, SOCKET, SECOND), PLATFORM_ENERGY, joules);
		COUNT(NODE(total, SOCKET, SECOND), PACKAGE_ENERGY, 40);
		ASSERT_METRIC(total, "platform_watts", joules, joules < 100 ? IS(ESTIMATED) : OK);
	}
}

/* Now and then with a status, a zero, a second column or a negative scale */
static void add_random_columns(struct pcm_node *node, unsigned int first)
{
	for (int i = 0; i < MAX_COLUMNS; i++) {
		unsigned int quantity = random_between(0, 7) ? first + i :
					random_between(1, NR_DRAWN - 1);
		struct pcm_column *column;

		column = add_column(node, quantity,
				    random_between(0, 15) ? random_bits(40) : 0,
				    random_between(0, 15) ? 1 : -3, 1);
		if (!random_between(0, 15))
			column->status = random_between(1, 9);
	}
	pcm_node_set_window(node, random_between(0, 31) ? node->window_ns : 0);
}

TEST(a_shortcut_gives_what_the_full_way_does)
{
	unsigned int taken[PCM_MAX_METRICS] = {};
	const struct pcm_metric *each;

	for (int round = 0; round < 50 * ROUNDS; round++) {
		struct pcm_node *core = NODE(TREE(), CORE, random_window());
		struct pcm_node *cpu = NODE(core, CPU, random_window());

		add_random_columns(core, round % 4 ? PCM_Q_SMI : PCM_Q_SLOTS);
		add_random_columns(cpu, PCM_Q_TSC);
		pcm_for_each_metric(each) {
			struct pcm_result quick, full;
			struct pcm_shortcut shortcut;

			pcm_shortcut_find(&shortcut, each, cpu);
			if (!pcm_shortcut_eval(&shortcut, &quick))
				continue;
			ASSERT_TRUE(pcm_metric_eval(each, cpu, &full));
			ASSERT_TRUE(quick.known && full.known);
			ASSERT_EQ(full.status, quick.status);
			ASSERT_TRUE(quick.value == full.value);
			taken[each - pcm_metrics]++;
		}
	}
	pcm_for_each_metric(each)
		if (each->group == PCM_GROUP_CORE)
			ASSERT_GT(taken[each - pcm_metrics], ROUNDS);
}

TEST_HARNESS_MAIN
