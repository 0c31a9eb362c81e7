// SPDX-License-Identifier: GPL-2.0
/* The actors that use /dev/pcm, as root and as a member of reader_gid. */
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include "parts.h"
#include "reader.h"
#include "storm.h"
#include "users.h"

static char buffer[1 << 16] __attribute__((aligned(8)));

static int open_device(void)
{
	if (weather->unloading)
		return -1;
	act_as(below(4) ? USER_ROOT : USER_MEMBER);
	return open("/dev/pcm", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

/* Mostly valid, though it may not fit or not be allowed */
static struct pcm_config any_config(struct pcm_event events[4], __u8 *cpus)
{
	static const int64_t intervals[] = {
		0, 0, 20 * USEC, 100 * USEC, MSEC, 7 * MSEC, 100 * MSEC, 3600 * SEC
	};
	static const char *const pmus[] = {
		"cpu", "cpu", "uncore_imc", "uncore_cbox_0", "uncore_ubox"
	};
	static const __u64 codes[] = { 0x01, 0x02, 0xc0, 0xc4, 0x412e };
	struct pcm_config config = {
		.interval_ns = pick(intervals),
		.groups = below(8) | (below(4) ? 0 : 1 << below(PCM_GROUP_FLOPS + 1)),
		.flags = below(2 * PCM_CONFIG_PROCESSES),
		.cpus = (uintptr_t)cpus,
		.cpus_size = !below(3),
		.events = (uintptr_t)events,
		.nr_events = below(3) ? 0 : below(5),
		.ring_ticks = below(3) * PCM_MIN_RING_TICKS,
		.budget_percent = below(3) ? 0 : PCM_MAX_BUDGET,
	};

	*cpus = below(1 << nr_cpus);
	for (int i = 0; i < 4; i++) {
		events[i] = (struct pcm_event){
			.name = { (char)('a' + i) }, .config = { pick(codes) }
		};
		snprintf(events[i].pmu, sizeof(events[i].pmu), "%s", pick(pmus));
	}
	return config;
}

static int start_any(void)
{
	struct pcm_event events[4];
	int fd = open_device();
	__u8 cpus;
	struct pcm_config config = any_config(events, &cpus);

	if (fd < 0 || !ioctl(fd, PCM_IOC_START, &config))
		return fd;
	require(*config.error, "a refusal gave no reason");
	close(fd);
	return -1;
}

/* Copies the stream until it ends, sometimes so slowly that rings fill. */
static void record(int fd, int copy, struct ledger *ledger, struct parts *parts)
{
	int64_t stop = rig_now() + below(3000) * MSEC;
	bool stalls = !below(4);
	ssize_t size;

	while ((size = read(fd, buffer, sizeof(buffer)))) {
		require(size > 0 || errno == EAGAIN, "cannot read");
		if (size > 0) {
			ledger_add(ledger, buffer, size);
			parts_add(parts, buffer, size);
			require(write(copy, buffer, size) == size, "cannot copy");
		}
		if (rig_now() > stop || weather->unloading)
			require(!ioctl(fd, PCM_IOC_STOP), "cannot stop");
		else if (stalls)
			rig_sleep(300 * MSEC);
		else
			poll(&(struct pollfd){ fd, POLLIN }, 1, 200);
	}
}

/* Whatever happens meanwhile, a stream is well formed and adds up. */
bool read_stream(void)
{
	static struct ledger ledger;
	static struct parts parts;
	int fd = start_any(), copy;
	struct reader *reader;

	if (fd < 0)
		return false;
	copy = memfd_create("stream", 0);
	memset(&ledger, 0, sizeof(ledger));
	record(fd, copy, &ledger, &parts);
	close(fd);
	require(ledger_balances(&ledger), "the deltas do not add up to the totals");
	require(!parts.faults, "the usages do not add up to the samples");
	parts_free(&parts);

	lseek(copy, 0, SEEK_SET);
	reader = reader_adopt(copy);
	while (reader_record(reader) != PCM_STEP_END)
		;
	reader_close(reader);
	return ledger.samples;
}

bool kill_reader(void)
{
	pid_t child = fork();
	int status;

	if (!child) {
		int fd = start_any();

		fcntl(fd, F_SETFL, 0);
		if (!fork())
			alarm(1);
		while (read(fd, buffer, PCM_MAX_RECORD) > 0)
			;
		_exit(0);
	}
	rig_sleep(below(1000) * MSEC);
	kill(child, SIGKILL);
	require(waitpid(child, &status, 0) == child, "lost a child");
	return WIFSIGNALED(status);
}

static void spoil(void *data, size_t size)
{
	static const unsigned char bytes[] = { 0, 1, 0x40, 'a', '_', 0x80, 0xff };

	((unsigned char *)data)[below(size)] = pick(bytes);
}

static long start_spoilt(int fd)
{
	struct pcm_event events[PCM_MAX_EVENTS] = {};
	__u8 cpus[PCM_MAX_CPUS / 8] = {};
	struct pcm_config config = any_config(events, cpus);

	for (unsigned int i = below(3); i; i--) {
		if (below(2))
			spoil(&config, offsetof(struct pcm_config, reserved[1]));
		else
			spoil(events, 2 * sizeof(*events));
	}
	/* Filling large rings would take all the time. */
	if (config.ring_ticks < 1 << 24)
		config.ring_ticks %= 256;
	return ioctl(fd, PCM_IOC_START, &config);
}

static long any_call(int fd)
{
	switch (below(8)) {
	case 0 ... 2:
		return start_spoilt(fd);
	case 3:
		return ioctl(fd, PCM_IOC_STOP, lrand48());
	case 4:
		return ioctl(fd, _IOC(below(4), PCM_IOC_TYPE, 0x3f + below(4),
				      below(3) * sizeof(struct pcm_config)),
			     below(2) ? buffer : NULL);
	case 5:
		return poll(&(struct pollfd){ fd, POLLIN }, 1, (int)below(20));
	default:
		return read(fd, below(4) ? buffer : NULL, below(1 << below(17)));
	}
}

bool call_at_random(void)
{
	static const int expected[] = {
		EAGAIN, EALREADY, EBUSY, EFAULT, EINVAL, ENODEV, ENOSPC, ENOTTY,
		EPERM, 0
	};
	int fd = open_device();
	const int *error;

	if (fd < 0)
		return false;
	for (unsigned int calls = 1 + below(12); calls; calls--) {
		if (any_call(fd) >= 0)
			continue;
		for (error = expected; *error != errno; error++)
			require(*error, "an unexpected error");
	}
	close(fd);
	return true;
}
