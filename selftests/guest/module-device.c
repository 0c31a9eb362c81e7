// SPDX-License-Identifier: GPL-2.0
/* /dev/pcm and its stream, on snb-ep. */
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <kselftest_harness.h>
#include "inspect.h"
#include "reader.h"

/* Those with counters: CPUs, cores, sockets, channels and links */
#define UNITS (8 + 4 + 2 + 8 + 4)

static char buffer[1 << 16] __attribute__((__aligned__(8)));

struct account {
	u64 totals[PCM_MAX_COUNTERS];	/* the opening ones, plus the deltas */
	u64 tick, end_ns;
	bool open;
};

struct audit {
	struct account accounts[64];
	unsigned int closed, faults, samples, skipped;
	unsigned int longest;		/* window, in ticks */
};

static void fault(struct audit *audit, const struct pcm_stream *stream,
		  const char *what)
{
	if (audit->faults++ < 10)
		printf("# %s, tick %llu, flags %#x: %s\n", stream->instance->about.name,
		       stream->sample->tick, stream->sample->flags, what);
}

static void audit_totals(struct audit *audit, const struct pcm_stream *stream)
{
	const struct pcm_sample_record *record = stream->sample;
	struct account *account = &audit->accounts[record->head.instance];

	for (unsigned int i = 0; i < record->nr_values; i++) {
		if (!account->open)
			account->totals[i] = record->values[i];
		else if (!stream->instance->gauge[i] &&
			 account->totals[i] != record->values[i])
			fault(audit, stream, "the deltas miss the total");
	}
	audit->closed += account->open && record->flags & PCM_SAMPLE_LAST;
	account->open = true;
	account->end_ns = record->end_ns;
}

static void audit_sample(struct audit *audit, const struct pcm_stream *stream)
{
	const struct pcm_sample_record *record = stream->sample;
	struct account *account = &audit->accounts[record->head.instance];
	const struct pcm_instance *instance = stream->instance;

	if (!account->open || record->start_ns != account->end_ns)
		fault(audit, stream, "it does not start where the last ended");
	if (!record->flags && account->tick + record->skipped + 1 != record->tick)
		fault(audit, stream, "it miscounts the skipped ticks");

	for (unsigned int i = 0; i < record->nr_values; i++) {
		account->totals[i] += record->values[i];
		if (pcm_sample_status(record)[i] != PCM_STATUS_OK)
			fault(audit, stream, pcm_status_names[pcm_sample_status(record)[i]]);
		if (instance->columns[i].quantity == PCM_Q_INSTRUCTIONS &&
		    record->end_ns - record->start_ns > MSEC * kernel_slowness() &&
		    !is_true(instance->about.name, "instructions",
			     (double)record->values[i], (s64)record->start_ns,
			     (s64)record->end_ns))
			fault(audit, stream, "a long window is not true");
	}
	account->tick = record->tick;
	account->end_ns = record->end_ns;
	audit->samples++;
	audit->skipped += record->skipped;
	if (record->skipped >= audit->longest)
		audit->longest = record->skipped + 1;
}

/* Reads up to that time, or to the end. */
static void audit_stream(struct audit *audit, struct reader *reader, u64 until)
{
	enum pcm_step step;

	while (reader->stream->end_ns < until &&
	       (step = reader_record(reader)) != PCM_STEP_END) {
		if (step == PCM_STEP_TOTALS)
			audit_totals(audit, reader->stream);
		if (step == PCM_STEP_SAMPLE)
			audit_sample(audit, reader->stream);
	}
}

FIXTURE(device) {
	struct audit audit;
	int fd;
};

FIXTURE_SETUP(device)
{
	module_reload("enable=0 interval_us=20000");
	self->fd = open("/dev/pcm", O_RDONLY | O_NONBLOCK);
	ASSERT_LE(0, self->fd);
}

FIXTURE_TEARDOWN(device)
{
	close(self->fd);
}

TEST_F(device, deltas_at_100_us_add_up_to_the_totals)
{
	int64_t interval = shortest_interval_ns();
	struct audit *audit = &self->audit;
	struct reader *reader;

	rig_wrap_in(1000 * interval);
	reader = reader_open(interval, PCM_GROUPS_DEFAULT);
	audit_stream(audit, reader, rig_now() + 2000 * interval);
	reader_stop(reader);
	audit_stream(audit, reader, ~0ULL);
	printf("# %u samples, %u skipped\n", audit->samples, audit->skipped);
	EXPECT_EQ(0, audit->faults);
	EXPECT_EQ(UNITS, audit->closed);
	EXPECT_LE(8 * 1900, audit->samples);
	reader_close(reader);
}

TEST_F(device, they_add_up_also_when_the_ring_fills)
{
	int64_t interval = shortest_interval_ns();
	struct pcm_config config = { interval, PCM_GROUPS_DEFAULT,
				     .ring_ticks = 64 };
	struct audit *audit = &self->audit;
	struct reader *reader = reader_start(&config);

	ASSERT_NE(NULL, reader);
	for (int stall = 0; stall < 2; stall++) {
		audit_stream(audit, reader, rig_now() + 100 * interval);
		rig_sleep(500 * interval);
	}
	/* The last window ends while the ring is full. */
	reader_stop(reader);
	audit_stream(audit, reader, ~0ULL);
	EXPECT_EQ(0, audit->faults);
	EXPECT_EQ(UNITS, audit->closed);
	EXPECT_LE(500 - 64 - 20, audit->longest);
	EXPECT_LE(8 * 2 * (500 - 64 - 20), audit->skipped);
	reader_close(reader);
}

TEST_F(device, cpus_sample_on_one_grid)
{
	struct reader *reader = reader_open(7 * MSEC, PCM_GROUPS_DEFAULT);

	for (int samples = 0; samples < 10 * UNITS;) {
		const struct pcm_sample_record *sample;

		if (reader_record(reader) != PCM_STEP_SAMPLE)
			continue;
		sample = reader->stream->sample;
		ASSERT_GT(expect_skew(), sample->end_ns - sample->tick * 7 * MSEC);
		samples++;
	}
	reader_close(reader);
}

TEST_F(device, header_describes_the_machine)
{
	struct reader *reader = reader_open(0, 0);
	const struct pcm_stream *stream = reader->stream;

	EXPECT_EQ(20 * MSEC, stream->header.interval_ns);
	EXPECT_EQ(PCM_GROUPS_DEFAULT, stream->header.groups);
	EXPECT_STREQ("GenuineIntel", stream->header.vendor);
	EXPECT_EQ(45, stream->header.model);
	EXPECT_TRUE(is_near("TSC", stream->header.tsc_khz, 2600e3));
	EXPECT_STREQ(file_text("/proc/sys/kernel/osrelease"),
		     stream->header.kernel);
	EXPECT_GT(20 * MSEC, rig_now() - stream->header.monotonic_ns);
	EXPECT_EQ(1 + UNITS, stream->nr_instances);
	ASSERT_EQ(3, stream->nr_missing);
	EXPECT_STREQ("pkg_c8_percent", stream->missing[0].metric);
	EXPECT_EQ(PCM_REASON_NOT_ON_MODEL, stream->missing[0].reason);
	reader_close(reader);
}

TEST_F(device, samplers_share_counters_and_keep_their_own_intervals)
{
	unsigned int others = counters_programmed(), one;
	struct reader *fast = reader_open(50 * MSEC, PCM_GROUPS_DEFAULT), *slow;

	one = counters_programmed();
	EXPECT_EQ(others + 24 + 16 + 8, one);
	slow = reader_open(130 * MSEC, PCM_GROUPS_DEFAULT);
	ASSERT_EQ(0, setting_write("enable", "1"));
	EXPECT_EQ(one, counters_programmed());
	EXPECT_EQ(one - others, debugfs_lines("counters", "pmu=.* users=3 "));

	for (int i = 0; i < 4; i++) {
		ASSERT_TRUE(reader_tick(fast) && reader_tick(slow));
		EXPECT_TRUE(reader_is_true(fast, "socket1", "l3_misses"));
		EXPECT_TRUE(reader_is_true(slow, "socket1", "l3_misses"));
	}
	EXPECT_TRUE(is_near("window", reader_row(fast, "total")->window_ns, 50e6));

	/* The one that claimed them leaves first. */
	reader_close(fast);
	ASSERT_EQ(0, setting_write("enable", "0"));
	for (int i = 0; i < 4; i++) {
		ASSERT_TRUE(reader_tick(slow));
		EXPECT_TRUE(reader_is_true(slow, "total", "mem_bytes"));
		EXPECT_TRUE(reader_row(slow, "total")->ok);
	}
	EXPECT_TRUE(is_near("window", reader_row(slow, "total")->window_ns, 130e6));
	reader_close(slow);
	EXPECT_EQ(others, counters_programmed());
}

static int start(int fd, struct pcm_config *config)
{
	return ioctl(fd, PCM_IOC_START, config) ? errno : 0;
}

TEST_F(device, bad_requests_are_refused_with_a_reason)
{
	static const struct pcm_event events[] = {
		{ "cpu", "a", { 0xc4 }, .flags = PCM_EVENT_HW_CACHE << 1 },
		{ "cpu", "a", { 0xc4 }, .reserved[6] = 1 },
		{ "cpu", "a,b", { 0xc4 } },
	};
	static const u8 cpu8[] = { 0, 1 };
	struct {
		struct pcm_config config;
		const char *reason;
	} cases[] = {
		{ { .flags = PCM_CONFIG_PROCESSES << 1 }, "flags" },
		{ { .flags = 1U << 31 }, "flags" },
		{ { .reserved[0] = 1 }, "reserved" },
		{ { .reserved[17] = 1 }, "reserved" },
		{ { .budget_percent = 9 }, "budget" },
		{ { .budget_percent = 51 }, "budget" },
		{ { .budget_percent = 256 + 25 }, "budget" },
		{ { .interval_ns = 20 * USEC - 1 }, "interval" },
		{ { .interval_ns = 3600 * SEC + 1 }, "interval" },
		{ { .groups = 1ULL << 63 }, "groups" },
		{ { .cpus = (uintptr_t)cpu8, .cpus_size = 2 }, "CPU 8" },
		{ { .cpus = (uintptr_t)cpu8, .cpus_size = 1 }, "CPUs" },
		{ { .events = (uintptr_t)events, .nr_events = 65 }, "64" },
		{ { .events = (uintptr_t)&events[0], .nr_events = 1 }, "flags" },
		{ { .events = (uintptr_t)&events[1], .nr_events = 1 }, "reserved" },
		{ { .events = (uintptr_t)&events[2], .nr_events = 1 }, "name" },
	};
	struct pcm_config good = { 3600 * SEC };

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_EQ(EINVAL, start(self->fd, &cases[i].config));
		EXPECT_NE(NULL, strstr(cases[i].config.error, cases[i].reason))
			TH_LOG("case %d: %s", i, cases[i].config.error);
	}
	EXPECT_EQ(0, debugfs_lines("counters", "."));
	EXPECT_EQ(-1, ioctl(self->fd, _IO(PCM_IOC_TYPE, 0x7f)));
	EXPECT_EQ(ENOTTY, errno);
	EXPECT_EQ(-1, ioctl(self->fd, PCM_IOC_STOP));
	EXPECT_EQ(0, start(self->fd, &good));
	EXPECT_EQ(EALREADY, start(self->fd, &good));
}

/* Returns the errno that ended the reading, or 0 at the end of the stream. */
static int drain(int fd)
{
	ssize_t size;

	while ((size = read(fd, buffer, sizeof(buffer))) > 0)
		;
	return size ? errno : 0;
}

TEST_F(device, poll_and_epoll_tell_when_a_read_would_not_block)
{
	struct pcm_config config = { 200 * MSEC };
	struct epoll_event event = { EPOLLIN | EPOLLET };
	struct pollfd pollfd = { self->fd, POLLIN };
	int epoll = epoll_create1(0);

	ASSERT_EQ(0, start(self->fd, &config));
	EXPECT_EQ(1, poll(&pollfd, 1, 0));
	EXPECT_EQ(EAGAIN, drain(self->fd));
	ASSERT_EQ(0, epoll_ctl(epoll, EPOLL_CTL_ADD, self->fd, &event));

	for (int i = 0; i < 6; i++) {
		EXPECT_EQ(0, poll(&pollfd, 1, 0));
		ASSERT_EQ(1, i < 3 ? poll(&pollfd, 1, 400) :
				     epoll_wait(epoll, &event, 1, 400));
		EXPECT_GT(20 * MSEC, rig_now() % (200 * MSEC));
		EXPECT_LT(0, read(self->fd, buffer, sizeof(buffer)));
		EXPECT_EQ(EAGAIN, drain(self->fd));
	}
	ASSERT_EQ(0, ioctl(self->fd, PCM_IOC_STOP));
	EXPECT_EQ(1, epoll_wait(epoll, &event, 1, 0));
	EXPECT_EQ(0, drain(self->fd));
	EXPECT_EQ(0, drain(self->fd));
}

/* The mean time between the wake-ups of a reader at 1 ms */
static double wake_period(u32 batch_us, u32 ring_ticks)
{
	struct pcm_config config = { MSEC, GROUP(CORE), .batch_us = batch_us,
				     .ring_ticks = ring_ticks };
	struct pollfd pollfd = { open("/dev/pcm", O_RDONLY | O_NONBLOCK), POLLIN };
	int periods = 4 * kernel_slowness();
	int64_t first = 0, last = 0;

	if (start(pollfd.fd, &config))
		return 0;
	for (int i = -2; i <= periods; i++) {
		poll(&pollfd, 1, -1);
		last = rig_now();
		first = i ? first : last;
		drain(pollfd.fd);
	}
	close(pollfd.fd);
	return (double)(last - first) / periods;
}

TEST_F(device, a_reader_is_woken_once_for_each_batch)
{
	EXPECT_EQ(50, lround(wake_period(0, 0) / MSEC));
	EXPECT_EQ(120, lround(wake_period(120000, 0) / MSEC));
	EXPECT_EQ(1, lround(wake_period(1, 0) / MSEC));
	EXPECT_EQ(16, lround(wake_period(UINT32_MAX, 64) / MSEC));
}

TEST_F(device, reads_give_whole_records_of_bounded_size)
{
	struct pcm_config config = { MSEC, GROUP(CORE) };
	unsigned int samples = 0, turn = 0;
	ssize_t size, at;

	ASSERT_EQ(0, start(self->fd, &config));
	rig_sleep(20 * MSEC);
	ASSERT_EQ(0, ioctl(self->fd, PCM_IOC_STOP));

	while ((size = read(self->fd, buffer, 401 + turn++ * 53 % 900)) > 0) {
		for (at = 0; at < size;) {
			const struct pcm_record *record = (void *)&buffer[at];

			ASSERT_TRUE(pcm_record_size_valid(record));
			if (record->type == PCM_RECORD_SAMPLE) {
				ASSERT_GE(128, record->size);
				samples++;
			}
			at += record->size;
		}
		ASSERT_EQ(size, at);
	}
	EXPECT_EQ(0, size);
	EXPECT_LE(8 * 19, samples);
}

TEST_F(device, cat_makes_a_recording_with_the_sysfs_settings)
{
	struct reader *reader;
	int ticks = 0;

	ASSERT_EQ(0, setting_write("groups", "core,link"));
	ASSERT_EQ(0, setting_write("interval_us", "50000"));
	unlink("run.pcm");
	shell("cat /dev/pcm >run.pcm & %s; sleep 0.5; kill $!; wait",
	      "until [ -s run.pcm ]; do sleep 0.01; done");

	reader = reader_adopt(open("run.pcm", O_RDONLY));
	EXPECT_EQ(GROUP(CORE) | GROUP(LINK), reader->stream->header.groups);
	for (; reader_tick(reader); ticks++) {
		EXPECT_TRUE(reader_is_true(reader, "cpu7", "instructions"));
		EXPECT_TRUE(reader_is_true(reader, "total", "link_in_bytes"));
	}
	EXPECT_LE(9, ticks);
	EXPECT_GE(kernel_claims_slowly() ? 10 + 2 * kernel_slowness() : 11, ticks);
	reader_close(reader);
}

TEST(rows_can_be_freed_and_built_again)
{
	struct reader *reader;

	module_reload("enable=0");
	reader = reader_open(long_interval_us() * USEC, GROUP(CORE));
	for (int round = 0; round < 4; round++) {
		const char *shown = round % 2 ? "cpu3" : "socket1";
		const char *hidden = round % 2 ? "socket1" : "cpu3";

		reader->rows.kinds = BIT(round % 2 ? PCM_KIND_CPU : PCM_KIND_SOCKET);
		ASSERT_TRUE(reader_tick(reader));
		EXPECT_TRUE(reader_is_true(reader, shown, "instructions"));
		EXPECT_EQ(NULL, reader_row(reader, hidden));
		pcm_rows_free(&reader->rows);
	}
	reader_close(reader);
}

TEST_HARNESS_MAIN
