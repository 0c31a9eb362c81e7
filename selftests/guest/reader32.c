// SPDX-License-Identifier: GPL-2.0
/*
 * A 32-bit reader, for readers.c. It samples CPU 3 with a raw event, adds the
 * records up as it sees them, and copies them to its output. Its exit status
 * is the step that failed.
 */
#include <asm/errno.h>
#include "ledger.h"

enum { SYS32_EXIT = 1, SYS32_READ = 3, SYS32_WRITE, SYS32_OPEN, SYS32_IOCTL = 54 };

static struct pcm_event branches = { "cpu", "branches", { 0xc4 } };
static struct pcm_config config = {
	.interval_ns = 50000000,
	.groups = _BITULL(PCM_GROUP_CORE),
	.cpus_size = 1,
	.nr_events = 1,
};

static struct ledger ledger;
static __u64 buffer[PCM_MAX_RECORD / sizeof(__u64)];

static long call(long number, long first, const void *second, long third)
{
	asm volatile("int $0x80" : "+a"(number)
		     : "b"(first), "c"(second), "d"(third) : "memory");
	return number;
}

static long control(long fd, unsigned long command, void *argument)
{
	return call(SYS32_IOCTL, fd, (void *)command, (long)argument);
}

static int run(void)
{
	long size, fd = call(SYS32_OPEN, (long)"/dev/pcm", 0, 0);
	static const __u8 cpus = 1 << 3;

	if (fd < 0 || sizeof(long) != 4)
		return 1;
	config.cpus = (unsigned long)&cpus;
	config.events = (unsigned long)&branches;

	config.flags = 1U << 31;
	if (control(fd, PCM_IOC_START, &config) != -EINVAL || !config.error[0])
		return 2;
	config.flags = 0;
	if (control(fd, PCM_IOC_START, &config))
		return 3;

	while ((size = call(SYS32_READ, fd, buffer, sizeof(buffer))) > 0) {
		ledger_add(&ledger, buffer, size);
		if (call(SYS32_WRITE, 1, buffer, size) != size)
			return 4;
		if (ledger.samples >= 20 && control(fd, PCM_IOC_STOP, 0))
			return 5;
	}
	return size || !ledger.closings || !ledger_balances(&ledger) ? 6 : 0;
}

void reader32(void)
{
	call(SYS32_EXIT, run(), 0, 0);
}
