// SPDX-License-Identifier: GPL-2.0
/*
 * On two CPUs: the parts of cgroups and processes add up to each CPU's samples, and
 * the probe keeps to its limits. $CROWD is how many cgroups are busy at once (50);
 * ten times as many processes come and go.
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <kselftest_harness.h>
#include "cgroups.h"
#include "module.h"
#include "parts.h"
#include "reader.h"
#include "rig.h"
#include "users.h"

#define MSR_APERF	0xe8
#define MSR_EVENT_SELECT 0x186
#define MAX_PID		32768
#define TABLE_SIZE	4096
#define SLOW_LIMIT	900	/* seconds */

/**
 * struct tap - a sampler, whose stream a thread adds up
 * @parts: first, for see()
 * @ledger: of its samples against its totals
 * @fd: the device
 * @thread: once it has been started
 * @cgroups: which numbered ones have had time
 * @pids: which processes have
 */
struct tap {
	struct parts parts;
	struct ledger ledger;
	int fd;
	pthread_t thread;
	bool cgroups[MAX_PID];
	bool pids[MAX_PID];
};

static unsigned int crowd = 50;
static struct pcm_config config;

static void see(struct parts *parts, const struct pcm_usage_record *usage, const char *path)
{
	struct tap *tap = (struct tap *)parts;

	if (path[1])
		tap->cgroups[strtoul(path + 1, NULL, 10) % MAX_PID] |= usage->run_ns > 0;
	tap->pids[usage->pid % MAX_PID] |= usage->run_ns > 0;
}

static void *drain(void *data)
{
	struct tap *tap = data;
	char *buffer = malloc(1 << 16);
	long size;

	while ((size = read(tap->fd, buffer, 1 << 16)) > 0) {
		parts_add(&tap->parts, buffer, size);
		ledger_add(&tap->ledger, buffer, size);
	}
	tap->parts.faults += size < 0;
	free(buffer);
	return NULL;
}

/* With the rest of config. Returns NULL if it is refused. */
static struct tap *tap_start(int64_t interval_ns, u32 flags)
{
	int fd = open("/dev/pcm", O_RDONLY), error;
	struct tap *tap;

	config.interval_ns = interval_ns;
	config.groups = GROUP(CORE);
	config.flags = flags;
	if (ioctl(fd, PCM_IOC_START, &config)) {
		error = errno;
		close(fd);
		errno = error;
		return NULL;
	}
	tap = calloc(1, sizeof(*tap));
	tap->fd = fd;
	tap->parts.see = see;
	return tap;
}

static void tap_read(struct tap *tap)
{
	if (!tap || pthread_create(&tap->thread, NULL, drain, tap))
		abort();
}

/* Ends it, and returns whether everything adds up. */
static bool tap_end(struct tap *tap)
{
	ioctl(tap->fd, PCM_IOC_STOP);
	if (tap->thread)
		pthread_join(tap->thread, NULL);
	else
		drain(tap);
	close(tap->fd);
	if (tap->parts.faults || tap->parts.mistimed)
		printf("# of %u samples, %u are faulty and %u mistimed\n", tap->parts.samples,
		       tap->parts.faults, tap->parts.mistimed);
	return tap->parts.samples && !tap->parts.faults && !tap->parts.mistimed &&
	       ledger_balances(&tap->ledger);
}

static unsigned int count_set(const bool *seen)
{
	unsigned int count = 0;

	for (unsigned int i = 0; i < MAX_PID; i++)
		count += seen[i];
	return count;
}

static int quit(void *unused)
{
	return 0;
}

/* A process that shares our memory is far cheaper to emulate. */
static pid_t run_short_process(void)
{
	static char stack[1 << 14] __attribute__((aligned(16)));
	pid_t pid = clone(quit, stack + sizeof(stack),
			  CLONE_VM | CLONE_FILES | CLONE_FS | CLONE_VFORK | SIGCHLD, NULL);

	return waitpid(pid, NULL, 0);
}

static int64_t short_interval(void)
{
	return MSEC * kernel_slowness();
}

#define LOSSES	(PCM_USAGE_FULL | PCM_USAGE_THROTTLED)

FIXTURE(sums) {
	struct tap *fast, *slow;
};

FIXTURE_VARIANT(sums) {
	u32 flags;
};

FIXTURE_VARIANT_ADD(sums, of_cgroups) { PCM_CONFIG_CGROUPS };
FIXTURE_VARIANT_ADD(sums, of_processes) { PCM_CONFIG_PROCESSES };

FIXTURE_SETUP(sums)
{
	module_reload("enable=0");
	self->fast = tap_start(short_interval(), variant->flags);
	self->slow = tap_start(SEC, variant->flags);
	ASSERT_TRUE(self->fast && self->slow);
}

FIXTURE_TEARDOWN(sums)
{
	cpu_set_online(1, true);
}

TEST_F_TIMEOUT(sums, hold_through_hotplug, SLOW_LIMIT)
{
	tap_read(self->fast);
	tap_read(self->slow);
	for (int round = 0; round < 3; round++) {
		struct relay relay;

		ASSERT_EQ(0, cpu_set_online(1, false));
		rig_sleep(short_interval() * 10 * round);
		ASSERT_EQ(0, cpu_set_online(1, true));
		rig_sleep(100 * short_interval());
		cgroup_make(100 + round);
		relay = relay_start(2, 2, 1);
		relay_run(&relay, 50);
		cgroup_move(0, 100 + round);
		relay_run(&relay, 1);
		relay_end(&relay);
		cgroup_remove(100 + round);
	}
	ASSERT_EQ(0, cpu_set_online(1, false));
	EXPECT_TRUE(tap_end(self->fast));
	EXPECT_TRUE(tap_end(self->slow));
	EXPECT_EQ(5, count_set(self->fast->cgroups));
	EXPECT_EQ(5, count_set(self->slow->cgroups));
}

TEST_F_TIMEOUT(sums, hold_when_the_rings_are_full, SLOW_LIMIT)
{
	struct relay relay = relay_start(2, 2, 1);

	config.ring_ticks = PCM_MIN_RING_TICKS;
	ASSERT_TRUE(tap_end(self->fast));
	self->fast = tap_start(short_interval(), variant->flags);
	for (int i = 0; i < 3 * PCM_MIN_RING_TICKS; i++) {
		relay_run(&relay, 5);
		rig_sleep(short_interval());
	}
	tap_read(self->fast);
	rig_sleep(PCM_MIN_RING_TICKS * short_interval());
	EXPECT_TRUE(tap_end(self->fast));
	for (int i = 0; i < PCM_MIN_RING_TICKS + 3; i++) {
		relay_run(&relay, 5);
		rig_sleep(SEC);
	}
	EXPECT_TRUE(tap_end(self->slow));
	relay_end(&relay);
	EXPECT_LT(PCM_MIN_RING_TICKS, self->fast->parts.skipped);
	EXPECT_LT(0, self->slow->parts.skipped);
	EXPECT_EQ(0, (self->fast->parts.flags | self->slow->parts.flags) & PCM_USAGE_FULL);
}

FIXTURE(split) {};

FIXTURE_SETUP(split)
{
	module_reload("enable=0 reader_gid=%d", READER_GID);
}

FIXTURE_TEARDOWN(split)
{
	rig_set_latency(RIG_ANY, RIG_ANY, 0);
}

TEST_F_TIMEOUT(split, a_crowd_of_cgroups_is_counted_and_named, SLOW_LIMIT)
{
	struct relay relay = relay_start(crowd, crowd, 1);
	struct tap *taps[] = {
		tap_start(short_interval(), PCM_CONFIG_CGROUPS), tap_start(SEC, PCM_CONFIG_CGROUPS)
	};

	tap_read(taps[0]);
	tap_read(taps[1]);
	for (int lap = 0; lap < 6; lap++) {
		relay_run(&relay, 1);
		rig_sleep(250 * MSEC);
	}
	for (int i = 0; i < 2; i++) {
		EXPECT_TRUE(tap_end(taps[i]));
		EXPECT_EQ(crowd, count_set(taps[i]->cgroups));
		EXPECT_EQ(0, taps[i]->parts.flags & PCM_USAGE_FULL);
	}
	relay_end(&relay);
}

/* A reader that never reads has its table full after some thousands. */
TEST_F_TIMEOUT(split, short_processes_are_counted_or_go_to_other, SLOW_LIMIT)
{
	struct tap *fast = tap_start(short_interval(), PCM_CONFIG_PROCESSES);
	struct tap *slow = tap_start(SEC, PCM_CONFIG_PROCESSES);
	struct tap *stalled = tap_start(SEC, PCM_CONFIG_PROCESSES);
	static bool ran[MAX_PID];

	tap_read(fast);
	tap_read(slow);
	run_on_cpu(1);
	for (unsigned int i = 1; i <= 10 * crowd; i++) {
		ran[run_short_process() % MAX_PID] = true;
		/* Within the limits on the table, and on the cost of three samplers */
		if (i % 10 == 0)
			rig_sleep(i % 2000 ? short_interval() : SEC);
	}
	EXPECT_TRUE(tap_end(fast));
	EXPECT_TRUE(tap_end(slow));
	EXPECT_TRUE(tap_end(stalled));
	for (unsigned int pid = 0; pid < MAX_PID; pid++)
		ran[pid] &= fast->pids[pid] && slow->pids[pid];
	EXPECT_EQ(10 * crowd, count_set(ran));
	EXPECT_EQ(0, (fast->parts.flags | slow->parts.flags) & LOSSES);
	EXPECT_EQ(0, fast->parts.run_ns[PCM_OWNER_OTHER] + slow->parts.run_ns[PCM_OWNER_OTHER]);
	EXPECT_EQ(10 * crowd > TABLE_SIZE, !!(stalled->parts.flags & PCM_USAGE_FULL));
	EXPECT_EQ(10 * crowd > TABLE_SIZE, stalled->parts.run_ns[PCM_OWNER_OTHER] > 0);
}

/* Of the register that only a change of owner reads between ticks, in 200 switches */
static uint64_t reads_in_laps(const struct relay *relay)
{
	uint64_t before = rig_accesses("cpu1", RIG_BUS_MSR, MSR_APERF, false);

	relay_run(relay, 100);
	return rig_accesses("cpu1", RIG_BUS_MSR, MSR_APERF, false) - before;
}

TEST_F(split, only_a_change_of_owner_on_a_sampled_cpu_reads_and_only_once)
{
	struct relay relay = relay_start(2, 2, 1);
	struct tap *first, *second;
	static const u8 cpu0 = 1;

	/* The kernel reads it too, at its own ticks. */
	first = tap_start(3600 * SEC, PCM_CONFIG_CGROUPS);
	second = tap_start(3600 * SEC, PCM_CONFIG_PROCESSES);
	EXPECT_EQ(2, (reads_in_laps(&relay) + 50) / 100);
	ASSERT_TRUE(tap_end(second));
	cgroup_move(0, 1);
	EXPECT_GT(50, reads_in_laps(&relay));
	cgroup_move(0, 0);
	ASSERT_TRUE(tap_end(first));
	EXPECT_GT(50, reads_in_laps(&relay));

	config.cpus = (uintptr_t)&cpu0;
	config.cpus_size = 1;
	first = tap_start(3600 * SEC, PCM_CONFIG_PROCESSES);
	EXPECT_GT(50, reads_in_laps(&relay));
	relay_end(&relay);
	EXPECT_TRUE(tap_end(first));
}

static int compare_times(const void *left, const void *right)
{
	return (int)(*(const int64_t *)left - *(const int64_t *)right);
}

/* An instruction takes a nanosecond. The median leaves interrupts out. */
static int64_t instructions_in_lap(const struct relay *relay)
{
	int64_t times[301];

	for (size_t i = 0; i < ARRAY_SIZE(times); i++) {
		times[i] = -rig_now();
		relay_run(relay, 1);
		times[i] += rig_now();
	}
	qsort(times, ARRAY_SIZE(times), sizeof(*times), compare_times);
	return times[ARRAY_SIZE(times) / 2];
}

/* A lap has two switches, and the tracepoint alone adds over 20 to each. */
TEST_F(split, the_probe_exists_only_while_a_sampler_asks)
{
	struct relay relay = relay_start(2, 1, 1);
	int64_t limit = instructions_in_lap(&relay) + 40;
	struct tap *tap;

	ASSERT_NE(NULL, tap_start(3600 * SEC, 0));
	EXPECT_GT(limit, instructions_in_lap(&relay));
	tap = tap_start(3600 * SEC, PCM_CONFIG_CGROUPS);
	EXPECT_LT(limit, instructions_in_lap(&relay));
	ASSERT_EQ(0, ioctl(tap->fd, PCM_IOC_STOP));
	EXPECT_GT(limit, instructions_in_lap(&relay));
	close(tap_start(3600 * SEC, PCM_CONFIG_CGROUPS)->fd);
	EXPECT_GT(limit, instructions_in_lap(&relay));
	relay_end(&relay);
}

TEST_F_TIMEOUT(split, slow_registers_cost_a_tenth_of_the_cpu_and_the_rest_goes_to_other,
	       SLOW_LIMIT)
{
	const int64_t latency = 20 * USEC * kernel_slowness();
	struct relay relay = relay_start(2, 2, 1);
	struct tap *tap = tap_start(SEC, PCM_CONFIG_CGROUPS);
	int64_t start, reads;

	rig_set_latency(RIG_BUS_MSR, MSR_APERF, latency);
	relay_run(&relay, 200);
	start = rig_now();
	reads = -(int64_t)rig_accesses("cpu1", RIG_BUS_MSR, MSR_APERF, false);
	relay_run(&relay, 2000);
	reads += (int64_t)rig_accesses("cpu1", RIG_BUS_MSR, MSR_APERF, false);
	EXPECT_LT(10, reads);
	EXPECT_GT((rig_now() - start) / 10, reads * latency);
	rig_set_latency(RIG_ANY, RIG_ANY, 0);
	EXPECT_TRUE(tap_end(tap));
	EXPECT_EQ(PCM_USAGE_THROTTLED, tap->parts.flags & LOSSES);
	relay_end(&relay);
}

/* The probe finds the loss, under the scheduler's lock, and must not wake the worker there. */
TEST_F(split, a_counter_that_is_rewritten_between_switches_is_noticed)
{
	struct relay relay = relay_start(2, 2, 1);
	struct tap *tap = tap_start(3600 * SEC, PCM_CONFIG_CGROUPS);

	klog_mark();
	for (int slot = 0; slot < 4; slot++)
		msr_write(1, MSR_EVENT_SELECT + slot, 0);
	rig_sleep(SEC);
	relay_run(&relay, 10);
	rig_sleep(SEC);
	EXPECT_LT(0, klog_count("pcm: .*cpu1"));
	relay_end(&relay);
	EXPECT_TRUE(tap_end(tap));
}

static bool no_cgroup_is_dying(void)
{
	for (int i = 0; i < 50; i++, rig_sleep(100 * MSEC))
		if (strstr(file_text(CGROUP_ROOT "/cgroup.stat"), "nr_dying_descendants 0"))
			return true;
	return false;
}

TEST_F(split, a_removed_cgroup_is_held_until_it_is_named_or_the_file_is_closed)
{
	for (int reads = 0; reads < 2; reads++) {
		struct tap *tap = tap_start(SEC, PCM_CONFIG_CGROUPS);
		struct relay relay = relay_start(2, 2, 1);

		relay_run(&relay, 1);
		relay_end(&relay);
		EXPECT_FALSE(no_cgroup_is_dying());
		if (reads)
			tap_read(tap);
		else
			close(tap->fd);
		EXPECT_TRUE(no_cgroup_is_dying());
		EXPECT_EQ(2 * reads, count_set(tap->cgroups));
	}
}

TEST_F(split, it_needs_a_full_stream_and_few_may_have_it)
{
	act_as(USER_MEMBER);
	EXPECT_EQ(NULL, tap_start(0, PCM_CONFIG_CGROUPS));
	EXPECT_EQ(EPERM, errno);
	EXPECT_NE(NULL, strstr(config.error, "other users' work"));
	act_as(USER_ROOT);
	for (int i = 0; i < PCM_MAX_SPLITTING; i++)
		ASSERT_NE(NULL, tap_start(SEC, PCM_CONFIG_PROCESSES));
	EXPECT_EQ(NULL, tap_start(SEC, PCM_CONFIG_CGROUPS));
	EXPECT_EQ(EBUSY, errno);
	EXPECT_NE(NULL, strstr(config.error, "4 samplers are open for cgroups or processes"));
	EXPECT_NE(NULL, tap_start(SEC, 0));
}

int main(int argc, char **argv)
{
	const char *wanted = getenv("CROWD");

	crowd = wanted ? strtoul(wanted, NULL, 10) : crowd;
	cgroups_mount();
	return test_harness_run(argc, argv);
}
