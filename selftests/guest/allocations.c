// SPDX-License-Identifier: GPL-2.0
/*
 * On the debug kernel, each allocation and user copy of an operation fails in
 * turn, perf's and sysfs's included. The operation must then fail and change
 * nothing, or do all that it does otherwise.
 */
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <kselftest_harness.h>
#include "holdings.h"
#include "module.h"
#include "rig.h"

#define EVENTS "cpu/config=0xc4,name=a/,uncore_ubox/config=0x44,name=b/"

static const struct pcm_event events[] = {
	{ "cpu", "a", { 0xc4 } },
	{ "uncore_ubox", "b", { 0x44 } },
};

#define NEVER		1000000
/* More than the loader allocates in cleaning up after a module that fails */
#define CLEAN_UP	16

/* The failure comes at the @nth chance; @left is 0 if it came. */
static int fail_nth, nth, left, stride = 1;

/* Only the system call between these two has a failure. */
static void arm(void)
{
	if (dprintf(fail_nth, "%d", nth) < 0)
		err(1, "fail-nth");
}

static int disarm(long result)
{
	int error = result < 0 ? -errno : 0;
	char text[16] = "";

	/* If the failure is still due, it may hit these too. */
	while (pread(fail_nth, text, sizeof(text) - 1, 0) < 0 ||
	       write(fail_nth, "0", 1) < 0)
		;
	left = (int)strtol(text, NULL, 10);
	return error;
}

/* libkmod would make other calls too. */
static int load_with(const char *parameters)
{
	static int module = -1;

	if (module < 0 && !shell("modinfo -n pcm"))
		module = open(strtok(strdupa(shell_output()), "\n"), O_RDONLY);
	arm();
	return disarm(syscall(SYS_finit_module, module, parameters, 0));
}

static int load(void)
{
	return load_with("groups=link events=" EVENTS);
}

/*
 * The chances before pcm's init runs. They are the loader's, which logs a call
 * trace for some. A bad reader_gid ends the init at its first step.
 */
static int chances_of_loader(void)
{
	nth = NEVER;
	load_with("groups=link events=" EVENTS " reader_gid=-2");
	return NEVER - left - CLEAN_UP;
}

static int change(void)
{
	int fd = open(PCM_SYSFS "/events", O_WRONLY), error;

	arm();
	error = disarm(write(fd, EVENTS, strlen(EVENTS)));
	close(fd);
	return error;
}

static int change_back(void)
{
	return setting_write("events", "none");
}

static int device = -1;

static int configure(void)
{
	static const __u8 cpus = 3;
	struct pcm_config config = {
		.groups = PCM_GROUPS_DEFAULT,
		.cpus = (uintptr_t)&cpus,
		.cpus_size = 1,
		.events = (uintptr_t)events,
		.nr_events = ARRAY_SIZE(events),
		.flags = PCM_CONFIG_PROCESSES,
	};
	int error;

	arm();
	device = open("/dev/pcm", O_RDONLY);
	error = disarm(device < 0 ? -1 : ioctl(device, PCM_IOC_START, &config));
	if (error)
		close(device);
	return error;
}

static int close_device(void)
{
	return close(device);
}

/* As is usual, pcm goes on without a file of debugfs that it cannot make. */
static bool succeeded(const char *after)
{
	if (access(PCM_DEBUGFS "/samplers", F_OK) ||
	    access(PCM_DEBUGFS "/counters", F_OK))
		return sysfs_value("total", "event_b") > 0;
	return holdings_are(after);
}

FIXTURE(allocations) {};

FIXTURE_VARIANT(allocations) {
	int (*operation)(void);
	int (*undo)(void);
	bool loaded;
};

FIXTURE_VARIANT_ADD(allocations, at_load) { load, module_unload };
FIXTURE_VARIANT_ADD(allocations, at_a_change_of_settings) {
	change, change_back, true
};

FIXTURE_VARIANT_ADD(allocations, at_configure) { configure, close_device, true };

FIXTURE_SETUP(allocations)
{
	if (module_loaded())
		ASSERT_EQ(0, module_unload());
	if (variant->loaded)
		module_reload("groups=core");
	fail_nth = open("/proc/thread-self/fail-nth", O_RDWR);
	ASSERT_GE(fail_nth, 0);
}

FIXTURE_TEARDOWN(allocations) {}

TEST_F_TIMEOUT(allocations, fail_in_turn_and_are_unwound, 36000)
{
	char *before = holdings(), *after;
	int refusals = 0, tries = 0, first;

	ASSERT_EQ(0, variant->operation());
	after = holdings();
	ASSERT_STRNE(before, after);
	ASSERT_EQ(0, variant->undo());

	first = variant->loaded ? 1 : chances_of_loader();
	for (nth = first, left = 0; !left; nth += stride, tries++) {
		int error = variant->operation();

		ASSERT_TRUE(!error || error == -ENOMEM || error == -EFAULT)
			TH_LOG("failure %d gave error %d", nth, error);
		ASSERT_TRUE(error ? holdings_are(before) : succeeded(after))
			TH_LOG("after failure %d, with error %d", nth, error);
		refusals += !!error;
		if (!error)
			ASSERT_EQ(0, variant->undo());
	}
	TH_LOG("%d of %d tries were refused, from chance %d on", refusals, tries,
	       first);
	EXPECT_GT(refusals, tries / 2);
}

/* kmemleak's own allocations would double the work, and it survives them. */
static void choose_caches(void)
{
	glob_t caches;

	if (glob("/sys/kernel/slab/*/failslab", 0, NULL, &caches) ||
	    file_write("Y", "/sys/kernel/debug/failslab/cache-filter"))
		errx(1, "cannot choose the caches that fail");
	for (char **path = caches.gl_pathv; *path; path++)
		if (!strstr(*path, "kmemleak") && file_write("1", "%s", *path))
			errx(1, "cannot write %s", *path);
}

int main(int argc, char **argv)
{
	static const char *const kinds[] = { "failslab", "fail_page_alloc" };
	const char *every = getenv("STRIDE");

	if (every)
		stride = (int)strtol(every, NULL, 10);
	for (int i = 0; i < ARRAY_SIZE(kinds); i++)
		if (file_write("0", "/sys/kernel/debug/%s/verbose", kinds[i]) ||
		    file_write("N", "/sys/kernel/debug/%s/ignore-gfp-wait",
			       kinds[i]))
			errx(1, "this kernel has no %s", kinds[i]);
	file_write("0", "/sys/kernel/debug/fail_usercopy/verbose");
	choose_caches();
	return test_harness_run(argc, argv);
}
