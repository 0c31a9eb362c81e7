// SPDX-License-Identifier: GPL-2.0
/*
 * A request for two events on each CPU and each channel of snb-ep fails at each
 * of those places in turn, because perf has the counters. All that it had
 * claimed by then must be given back.
 */
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <kselftest_harness.h>
#include "holdings.h"
#include "module.h"
#include "rig.h"

#define CPUS		8
#define CHANNELS	4	/* of a socket */
#define PLACES		(CPUS + 2 * CHANNELS)
#define COUNTERS	4

#define EVENTS	"cpu/config=0xc4,name=a/,cpu/config=0xc5,name=b/," \
		"uncore_imc/config=1,name=c/,uncore_imc/config=2,name=d/"

static const struct pcm_event events[] = {
	{ "cpu", "a", { 0xc4 } },
	{ "cpu", "b", { 0xc5 } },
	{ "uncore_imc", "c", { 1 } },
	{ "uncore_imc", "d", { 2 } },
};

struct place {
	char instance[32];
	unsigned int type, cpu;
};

static struct place places[PLACES];

struct hold {
	int fds[COUNTERS];
	int count;
};

/* Pins an event on every general counter that is free. */
static struct hold hold_all(const struct place *place)
{
	struct perf_event_attr attr = {
		.type = place->type, .size = sizeof(attr), .config = 0x10e,
		.pinned = 1,
	};
	struct hold hold = {};
	__u64 value;

	while (hold.count < COUNTERS) {
		int fd = (int)syscall(SYS_perf_event_open, &attr, -1, place->cpu,
				      -1, 0);

		if (read(fd, &value, sizeof(value)) <= 0) {
			close(fd);
			break;
		}
		hold.fds[hold.count++] = fd;
	}
	return hold;
}

static void release(struct hold *hold, int count)
{
	while (count-- && hold->count)
		close(hold->fds[--hold->count]);
}

static int free_counters(void)
{
	int count = 0;

	for (int i = 0; i < PLACES; i++) {
		struct hold hold = hold_all(&places[i]);

		count += hold.count;
		release(&hold, COUNTERS);
	}
	return count;
}

/* Each makes the request, and says whether a refusal matched @regex. */
static int load(const char *regex, bool *told)
{
	int error = module_load("groups=none events=" EVENTS);

	*told = klog_count(regex) == 1;
	return error;
}

static int change(const char *regex, bool *told)
{
	int error = setting_write("events", EVENTS);

	*told = klog_count(regex) == 1;
	return error;
}

static int configure(const char *regex, bool *told)
{
	struct pcm_config config = {
		.events = (uintptr_t)events, .nr_events = ARRAY_SIZE(events)
	};
	int fd = sampler_start(&config);

	*told = lines_matching(config.error, regex);
	return fd < 0 ? fd : 0;
}

FIXTURE(claims) {};

FIXTURE_VARIANT(claims) {
	int (*request)(const char *regex, bool *told);
	bool loaded;
};

FIXTURE_VARIANT_ADD(claims, at_load) { load };
FIXTURE_VARIANT_ADD(claims, at_a_change_of_settings) { change, true };
FIXTURE_VARIANT_ADD(claims, at_configure) { configure, true };

FIXTURE_SETUP(claims)
{
	module_unload();
	if (variant->loaded)
		module_reload("interval_us=100000");
}

FIXTURE_TEARDOWN(claims) {}

TEST_F_TIMEOUT(claims, fail_in_turn_and_are_unwound, 300)
{
	int free_before = free_counters();
	char *before = holdings(), regex[80];
	bool told;

	/* The first claim of a place fails, and then the second. */
	for (int i = 0; i < 2 * PLACES; i++) {
		const struct place *place = &places[i / 2];
		struct hold hold = hold_all(place);

		ASSERT_GE(hold.count, 2);
		release(&hold, i % 2);
		snprintf(regex, sizeof(regex), "'%c' does not fit .* of %s:",
			 'a' + (i / 2 < CPUS ? 0 : 2) + i % 2, place->instance);
		klog_mark();
		ASSERT_EQ(-EBUSY, variant->request(regex, &told));
		EXPECT_TRUE(told) TH_LOG("no message matches %s", regex);
		release(&hold, COUNTERS);

		rig_sleep(300 * MSEC);
		ASSERT_TRUE(holdings_are(before));
		ASSERT_TRUE(!variant->loaded || sysfs_is_sound());
	}
	EXPECT_EQ(free_before, free_counters());
	EXPECT_EQ(0, variant->request("refused", &told));
	EXPECT_EQ(free_before - 2 * PLACES, free_counters());
}

int main(int argc, char **argv)
{
	for (int i = 0; i < PLACES; i++) {
		int socket = (i - CPUS) / CHANNELS, channel = i % CHANNELS;
		struct place *place = &places[i];

		if (i < CPUS) {
			*place = (struct place){ "", PERF_TYPE_RAW, i };
			sprintf(place->instance, "cpu%d", i);
			continue;
		}
		sprintf(place->instance, "socket%d_channel%d", socket, channel);
		place->cpu = socket * CPUS / 2;
		place->type = strtoul(file_text("/sys/bus/event_source/devices/uncore_imc_%d/type",
						channel), NULL, 10);
	}
	rig_steady(true);
	return test_harness_run(argc, argv);
}
