// SPDX-License-Identifier: GPL-2.0
/*
 * Readers that die, share a descriptor or ask for too much, on snb-ep. Each
 * gets the right error, leaves nothing behind and disturbs no one else.
 */
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <kselftest_harness.h>
#include "holdings.h"
#include "ledger.h"
#include "module.h"
#include "reader.h"
#include "rig.h"

#define PAGE 4096L

#define EXPECT_ERROR(error, call) do {		\
	long result_ = (call);			\
	int errno_ = errno;			\
						\
	EXPECT_EQ(-1, result_);			\
	EXPECT_EQ(error, errno_);		\
} while (0)

static const struct pcm_event events[] = {
	{ "cpu", "branches", { 0xc4 } },
	{ "uncore_imc", "activates", { 0x01 } },
};

/* Claims counters that no other sampler here has, so that a leak shows. */
static struct pcm_config own_events(void)
{
	return (struct pcm_config){
		.interval_ns = 20 * MSEC,
		.events = (uintptr_t)events,
		.nr_events = ARRAY_SIZE(events),
	};
}

static int start_own_events(void)
{
	struct pcm_config config = own_events();

	return sampler_start(&config);
}

static pthread_mutex_t ledger_lock = PTHREAD_MUTEX_INITIALIZER;

static ssize_t read_into(struct ledger *ledger, int fd, size_t room)
{
	__u64 buffer[PCM_MAX_RECORD / sizeof(__u64)];
	ssize_t size = read(fd, buffer, room);

	pthread_mutex_lock(&ledger_lock);
	ledger_add(ledger, buffer, size);
	pthread_mutex_unlock(&ledger_lock);
	return size;
}

static bool read_samples(struct ledger *ledger, int fd, unsigned int count)
{
	for (count += ledger->samples; ledger->samples < count;)
		if (read_into(ledger, fd, PCM_MAX_RECORD) <= 0)
			return false;
	return true;
}

/* Reads on for a while, then to the end, and closes. */
static bool ends_whole(struct ledger *ledger, int fd)
{
	ssize_t size;

	if (!read_samples(ledger, fd, 50) || ioctl(fd, PCM_IOC_STOP))
		return false;
	while ((size = read_into(ledger, fd, PCM_MAX_RECORD)) > 0)
		;
	return !size && !close(fd) && ledger->closings &&
	       ledger_balances(ledger);
}

static int status_of(pid_t child)
{
	int status;

	return waitpid(child, &status, 0) == child ? status : -1;
}

FIXTURE(readers) {
	struct reader *bystander;
	char *before;
	struct ledger *ledger;		/* children share it */
};

FIXTURE_SETUP(readers)
{
	struct pcm_config config = { 100 * MSEC * kernel_slowness(),
				     .ring_ticks = 512 };

	ASSERT_TRUE(module_loaded());
	self->bystander = reader_start(&config);
	ASSERT_NE(NULL, self->bystander);
	self->before = holdings();
	self->ledger = mmap(NULL, sizeof(*self->ledger), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

FIXTURE_TEARDOWN(readers)
{
	struct reader *bystander = self->bystander;
	unsigned int windows = 0;

	rig_sleep(300 * MSEC * kernel_slowness());
	EXPECT_TRUE(holdings_are(self->before));
	EXPECT_TRUE(sysfs_is_sound());

	reader_stop(bystander);
	while (reader_tick(bystander) && !bystander->stream->closing) {
		EXPECT_TRUE(reader_is_true(bystander, "total", "instructions"));
		EXPECT_TRUE(reader_is_true(bystander, "total", "mem_bytes"));
		windows++;
	}
	EXPECT_GE(windows, 2);
	EXPECT_EQ(0, pcm_stream_skipped(bystander->stream));
}

TEST_F(readers, sigkill_in_a_read_or_a_poll_frees_the_sampler)
{
	for (int polls = 0; polls < 2; polls++) {
		pid_t child = fork();

		if (!child) {
			struct pollfd wait = { start_own_events(), POLLIN };

			while ((!polls || poll(&wait, 1, -1) == 1) &&
			       read_into(self->ledger, wait.fd, PAGE) > 0)
				;
			_exit(1);
		}
		for (self->ledger->samples = 0; !self->ledger->samples;)
			rig_sleep(10 * MSEC);
		EXPECT_EQ(3, lines_matching(file_text(PCM_DEBUGFS "/samplers"),
					    "interval_ns"));
		EXPECT_EQ(-EAGAIN, module_unload());
		kill(child, SIGKILL);
		EXPECT_EQ(SIGKILL, status_of(child));
		EXPECT_TRUE(holdings_are(self->before));
	}
}

TEST_F(readers, sigkill_at_any_point_of_a_start_or_a_close_frees_it)
{
	int64_t start = rig_now(), lap;

	ASSERT_EQ(0, close(start_own_events()));
	lap = rig_now() - start;
	for (int step = 0; step < 16; step++) {
		pid_t child = fork();

		if (!child) {
			while (!close(start_own_events()))
				;
			_exit(1);
		}
		rig_sleep(lap + lap * step / 16);
		kill(child, SIGKILL);
		EXPECT_EQ(SIGKILL, status_of(child));
	}
}

static void do_nothing(int signal)
{
}

TEST_F(readers, a_signal_interrupts_a_read_and_loses_nothing)
{
	struct sigaction action = { .sa_handler = do_nothing };
	struct pcm_config config = { 2 * SEC };
	int fd = sampler_start(&config);

	sigaction(SIGALRM, &action, NULL);
	ualarm(100000, 100000);
	while (read_into(self->ledger, fd, PAGE) > 0)
		;
	EXPECT_EQ(EINTR, errno);
	ualarm(0, 0);
	EXPECT_TRUE(ends_whole(self->ledger, fd));
}

TEST_F(readers, a_forked_descriptor_is_one_stream_until_its_last_close)
{
	int fd = start_own_events();
	pid_t child;

	ASSERT_TRUE(read_samples(self->ledger, fd, 50));
	child = fork();
	if (!child)
		_exit(!read_samples(self->ledger, fd, 50) || close(fd));
	EXPECT_EQ(0, status_of(child));
	ASSERT_TRUE(read_samples(self->ledger, fd, 50));

	child = fork();
	if (!child) {
		rig_sleep(100 * MSEC);
		_exit(!ends_whole(self->ledger, fd));
	}
	close(fd);
	EXPECT_EQ(0, status_of(child));
}

struct rival {
	pthread_t thread;
	pthread_barrier_t *start;
	struct ledger *ledger;
	int fd, cpu;
	int refusal;
	unsigned int reads;
	ssize_t last;
};

static void *start_and_read(void *data)
{
	struct pcm_config config = own_events();
	struct rival *rival = data;

	run_on_cpu(rival->cpu);
	pthread_barrier_wait(rival->start);
	rival->refusal = ioctl(rival->fd, PCM_IOC_START, &config) ? errno : 0;
	while ((rival->last = read_into(rival->ledger, rival->fd, 512)) > 0)
		rival->reads++;
	return NULL;
}

TEST_F(readers, two_threads_start_one_sampler_and_get_each_record_once)
{
	int fd = open("/dev/pcm", O_RDONLY);
	struct rival rivals[2];
	pthread_barrier_t start;

	pthread_barrier_init(&start, NULL, 2);
	for (int i = 0; i < 2; i++) {
		rivals[i] = (struct rival){ 0, &start, self->ledger, fd, i + 1 };
		pthread_create(&rivals[i].thread, NULL, start_and_read,
			       &rivals[i]);
	}
	while (__atomic_load_n(&self->ledger->samples, __ATOMIC_RELAXED) < 800)
		rig_sleep(50 * MSEC);
	EXPECT_EQ(0, ioctl(fd, PCM_IOC_STOP));

	for (int i = 0; i < 2; i++) {
		pthread_join(rivals[i].thread, NULL);
		EXPECT_EQ(0, rivals[i].last);
		EXPECT_GT(rivals[i].reads, 0);
	}
	EXPECT_EQ(EALREADY, rivals[0].refusal + rivals[1].refusal);
	EXPECT_TRUE(ledger_balances(self->ledger));
	close(fd);
}

TEST_F(readers, a_buffer_too_small_for_a_record_is_refused_and_loses_nothing)
{
	int fd = start_own_events();
	size_t room = 1;
	ssize_t size;

	EXPECT_EQ(0, read_into(self->ledger, fd, 0));
	EXPECT_ERROR(EINVAL, read_into(self->ledger, fd, 1));

	/* Each record comes alone, with the first buffer that can hold it. */
	while (self->ledger->samples < 20) {
		size = read_into(self->ledger, fd, room);
		ASSERT_TRUE(size == room || (size < 0 && errno == EINVAL));
		room = size > 0 ? 1 : room + (room % 8 == 7 ? 1 : 7 - room % 8);
		ASSERT_LE(room, PCM_MAX_RECORD);
	}
	EXPECT_TRUE(ends_whole(self->ledger, fd));
}

/* The address at which a usable page ends and nothing follows */
static char *edge_of_memory(void)
{
	char *pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	mprotect(pages + PAGE, PAGE, PROT_NONE);
	return pages + PAGE;
}

TEST_F(readers, a_read_to_a_bad_pointer_faults_and_loses_nothing)
{
	char *edge = edge_of_memory();
	int fd = start_own_events();

	/* In the header, and among the samples */
	for (int i = 0; i < 2; i++) {
		EXPECT_ERROR(EFAULT, read(fd, edge, PAGE));
		EXPECT_ERROR(EFAULT, read(fd, edge - 8, PAGE));
		ASSERT_TRUE(read_samples(self->ledger, fd, 50));
	}
	EXPECT_TRUE(ends_whole(self->ledger, fd));
}

TEST_F(readers, a_start_with_a_bad_pointer_faults_and_can_be_tried_again)
{
	char *edge = edge_of_memory();
	const uintptr_t addresses[] = { 0, (uintptr_t)edge - 8, -PAGE };
	static const struct pcm_config unwritable = { .flags = 1U << 31 };
	int fd = open("/dev/pcm", O_RDONLY);
	struct pcm_config config;

	for (int i = 0; i < ARRAY_SIZE(addresses); i++) {
		EXPECT_ERROR(EFAULT, ioctl(fd, PCM_IOC_START, addresses[i]));

		config = own_events();
		config.events = addresses[i];
		EXPECT_ERROR(EFAULT, ioctl(fd, PCM_IOC_START, &config));
		EXPECT_EQ(1, lines_matching(config.error, "address.*events"));

		config = own_events();
		config.cpus = addresses[i];
		config.cpus_size = 16;
		EXPECT_ERROR(EFAULT, ioctl(fd, PCM_IOC_START, &config));
		EXPECT_EQ(1, lines_matching(config.error, "address.*CPU"));
	}
	EXPECT_ERROR(EFAULT, ioctl(fd, PCM_IOC_START, &unwritable));

	config = own_events();
	ASSERT_EQ(0, ioctl(fd, PCM_IOC_START, &config));
	EXPECT_TRUE(ends_whole(self->ledger, fd));
}

TEST_F(readers, a_32_bit_program_gets_the_same_stream)
{
	unsigned int windows = 0;
	struct reader *reader;

	ASSERT_EQ(0, shell("reader32 >reader32.pcm"));
	reader = reader_adopt(open("reader32.pcm", O_RDONLY));
	while (reader_tick(reader) && !reader->stream->closing) {
		EXPECT_TRUE(reader_is_true(reader, "cpu3", "instructions"));
		EXPECT_GT(reader_value(reader, "cpu3", "event_branches"), 0);
		EXPECT_EQ(NULL, reader_row(reader, "cpu2"));
		windows++;
	}
	EXPECT_GE(windows, 3);
}

TEST_F(readers, the_33rd_sampler_is_refused_until_one_is_closed)
{
	struct pcm_config config = { SEC, GROUP(CORE) };
	int fds[31], late = open("/dev/pcm", O_RDONLY);

	/* The bystander has the first. */
	for (int i = 0; i < ARRAY_SIZE(fds); i++) {
		fds[i] = sampler_start(&config);
		ASSERT_GE(fds[i], 0);
	}
	EXPECT_ERROR(EBUSY, ioctl(late, PCM_IOC_START, &config));
	EXPECT_EQ(1, lines_matching(config.error, "32 samplers"));
	EXPECT_ERROR(EBUSY, read_into(self->ledger, late, PAGE));
	EXPECT_EQ(1, shell("pcmdump -n 1"));
	EXPECT_EQ(1, lines_matching(shell_output(), "32 samplers"));

	close(fds[0]);
	EXPECT_TRUE(ends_whole(self->ledger, late));
	for (int i = 1; i < ARRAY_SIZE(fds); i++)
		close(fds[i]);
}

TEST_F(readers, rings_past_the_limit_are_refused)
{
	static const __u32 ticks[] = { 1 << 20, 1U << 31, UINT32_MAX };
	struct pcm_config config = { SEC };

	for (int i = 0; i < ARRAY_SIZE(ticks); i++) {
		config.ring_ticks = ticks[i];
		EXPECT_EQ(-ENOSPC, sampler_start(&config));
		EXPECT_EQ(1, lines_matching(config.error, "fewer ticks"));
	}
}

TEST(all_rings_together_get_256_mib_and_sysfs_needs_none_of_it)
{
	struct pcm_config config = { SEC, .ring_ticks = 1 << 14 };
	int64_t before = free_memory(), used;
	int first = sampler_start(&config);

	fill_rings();
	used = before - free_memory();
	TH_LOG("the rings took %lld MiB", used / MIB);
	EXPECT_GT(used, 230 * MIB);
	EXPECT_LT(used, 280 * MIB);

	EXPECT_EQ(0, setting_write("interval_us", "200000"));
	EXPECT_EQ(0, setting_write("interval_us", "100000"));
	EXPECT_EQ(-ENOSPC, sampler_start(&config));
	close(first);
	EXPECT_GE(sampler_start(&config), 0);
}

TEST(a_reader_whose_cpu_goes_offline_takes_no_socket_from_the_others)
{
	static const __u8 cpus = 1 << 0 | 1 << 4;
	struct pcm_config config = {
		200 * MSEC, GROUP(SOCKET), (uintptr_t)&cpus, .cpus_size = 1
	};
	struct reader *reader = reader_start(&config);
	unsigned int absent = 0, resumed = 0;

	ASSERT_NE(NULL, reader);
	for (int tick = 0; tick < 14; tick++) {
		ASSERT_TRUE(reader_tick(reader));
		if (tick == 2)
			ASSERT_EQ(0, cpu_set_online(4, false));
		if (tick == 8) {
			EXPECT_GT(sysfs_value("socket1", "package_watts"), 0);
			EXPECT_GT(sysfs_value("socket1", "mem_bytes"), 0);
			ASSERT_EQ(0, cpu_set_online(4, true));
		}
		if (isnan(reader_value(reader, "socket1", "package_joules"))) {
			absent++;
			continue;
		}
		EXPECT_TRUE(reader_is_true(reader, "socket1", "package_joules"));
		resumed += absent > 0;
	}
	EXPECT_GE(absent, 4);
	EXPECT_GE(resumed, 2);
}

int main(int argc, char **argv)
{
	rig_steady(true);
	module_reload("interval_us=100000");
	return test_harness_run(argc, argv);
}
