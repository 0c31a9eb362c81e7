// SPDX-License-Identifier: GPL-2.0
/* Who gets what, by every path, as in Documentation/security.rst. On snb-ep. */
#include <fcntl.h>
#include <glob.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <kselftest_harness.h>
#include "holdings.h"
#include "module.h"
#include "reader.h"
#include "rig.h"
#include "users.h"

#define INTERVAL	(100 * MSEC)
#define EVENTS		"cpu/config=0xc4,name=branches/u"
#define SETTINGS	"interval_us=100000 groups=core,socket cpus=0-6 events=" EVENTS

enum stream { NO_STREAM, RESTRICTED, FULL };

static void load(bool with_group)
{
	module_reload(SETTINGS " reader_gid=%d", with_group ? READER_GID : -1);
}

/* Returns -1 if two ways of telling disagree. */
static int stream_of(int fd)
{
	struct pcm_config finer = { INTERVAL / 2 };
	bool refused = ioctl(fd, PCM_IOC_START, &finer);
	struct reader *reader;
	bool restricted;

	if (refused && errno != EPERM)
		return -1;
	reader = reader_adopt(fd);
	restricted = reader->stream->header.flags & PCM_HEADER_RESTRICTED;
	if (refused != restricted || !reader_tick(reader) ||
	    !reader_is_true(reader, "cpu1", "instructions"))
		return -1;
	reader_close(reader);
	return restricted ? RESTRICTED : FULL;
}

FIXTURE(user) {};

FIXTURE_VARIANT(user) {
	enum user user;
	bool in_namespace, with_group;
	bool values;
	enum stream stream;
	bool administers;		/* writes settings, and reads debugfs */
};

#define USER(name, ...) FIXTURE_VARIANT_ADD(user, name) { __VA_ARGS__ }

USER(root, USER_ROOT, .values = true, FULL, true);
USER(nobody, USER_NOBODY);
USER(member_with_no_reader_gid, USER_MEMBER);
USER(perfmon, USER_PERFMON);
USER(capless_root, USER_CAPLESS_ROOT, .values = true, RESTRICTED);
USER(nobody_in_namespace, USER_NOBODY, .in_namespace = true);
USER(root_in_namespace, USER_ROOT, true, .values = true, RESTRICTED);

#define WITH_GROUP(name, user, ...) \
	USER(name##_with_reader_gid, user, .with_group = true, __VA_ARGS__)

WITH_GROUP(root, USER_ROOT, .values = true, FULL, true);
WITH_GROUP(nobody, USER_NOBODY);
WITH_GROUP(member, USER_MEMBER, .values = true, RESTRICTED);
WITH_GROUP(primary_member, USER_PRIMARY_MEMBER, .values = true, RESTRICTED);
WITH_GROUP(perfmon, USER_PERFMON, .stream = FULL);
WITH_GROUP(nobody_in_namespace, USER_NOBODY, .in_namespace = true);
WITH_GROUP(member_in_namespace, USER_MEMBER, .in_namespace = true,
	   .values = true, RESTRICTED);
WITH_GROUP(root_in_namespace, USER_ROOT, .in_namespace = true, .values = true,
	   RESTRICTED);

FIXTURE_SETUP(user)
{
	if (!module_loaded() || variant->with_group !=
	    !!strcmp(file_text("/sys/module/pcm/parameters/reader_gid"), "-1"))
		load(variant->with_group);
	/* pcm must not rely on how debugfs is mounted. */
	ASSERT_EQ(0, chmod("/sys/kernel/debug", 0755));
}

FIXTURE_TEARDOWN(user) {}

/* Counts the files that match in *@all, and returns how many can be read. */
static size_t readable(const char *pattern, size_t *all)
{
	size_t count = 0;
	glob_t found;
	char byte;

	glob(pattern, GLOB_NOSORT, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		int fd = open(found.gl_pathv[i], O_RDONLY);

		if (fd < 0)
			continue;
		count += read(fd, &byte, 1) == 1 || errno != EPERM;
		close(fd);
	}
	*all = found.gl_pathc;
	globfree(&found);
	return count;
}

TEST_F(user, gets_only_what_is_granted)
{
	static const char *const settings[] = {
		"interval_us", "groups", "cpus", "events", "enable", NULL
	};
	size_t count, all;
	int fd, error;

	if (variant->in_namespace)
		enter_user_namespace(variant->user);
	else
		act_as(variant->user);

	count = readable(PCM_SYSFS "/[cst][pot][uct]*/*", &all);
	EXPECT_GT(all, 300);
	EXPECT_EQ(variant->values ? all : 0, count);

	count = readable(PCM_DEBUGFS "/*", &all);
	EXPECT_GE(all, 2);
	EXPECT_EQ(variant->administers ? all : 0, count);

	for (const char *const *name = settings; *name; name++) {
		const char *text = setting(*name);

		EXPECT_STRNE("", text);
		error = setting_write(*name, text);
		EXPECT_TRUE(variant->administers ? !error :
			    error == -EACCES || error == -EPERM);
		EXPECT_EQ(-EACCES, file_write(text, "/sys/module/pcm/parameters/%s",
					      *name));
	}
	EXPECT_EQ(-EACCES, file_write("65534",
				      "/sys/module/pcm/parameters/reader_gid"));

	fd = open("/dev/pcm", O_RDONLY);
	error = errno;
	EXPECT_EQ(variant->stream, fd < 0 ? NO_STREAM : stream_of(fd));
	EXPECT_TRUE(fd >= 0 || error == EACCES);
}

/* As by "setuid-program >/sys/class/misc/pcm/enable" */
TEST(a_write_needs_a_capable_opener_and_writer)
{
	static const enum user users[] = { USER_CAPLESS_ROOT, USER_ROOT };

	for (int opener = 0; opener < 2; opener++) {
		for (int writer = 0; writer < 2; writer++) {
			int fd, error;

			act_as(USER_ROOT);
			module_reload("enable=0");
			act_as(users[opener]);
			fd = open(PCM_SYSFS "/groups", O_WRONLY);
			ASSERT_LE(0, fd);
			act_as(users[writer]);
			error = write(fd, "link", 4) == 4 ? 0 : errno;
			close(fd);
			EXPECT_EQ(opener && writer ? 0 : EPERM, error);
			EXPECT_EQ(opener && writer, !strcmp(setting("groups"), "link"));
		}
	}
}

TEST(a_bad_reader_gid_is_refused)
{
	module_unload();
	EXPECT_EQ(-EINVAL, module_load("reader_gid=-2"));
	EXPECT_EQ(-EINVAL, module_load("reader_gid=4294967295"));
	EXPECT_EQ(-EINVAL, module_load("reader_gid=4294967296"));
}

FIXTURE(member) {};

FIXTURE_SETUP(member)
{
	load(true);
	act_as(USER_MEMBER);
}

FIXTURE_TEARDOWN(member) {}

static bool is_forbidden(struct pcm_config config, const char *cause)
{
	return sampler_start(&config) == -EPERM &&
	       lines_matching(config.error, "CAP_PERFMON") &&
	       lines_matching(config.error, cause);
}

static struct pcm_config with_event(const struct pcm_event *event)
{
	return (struct pcm_config){ .events = (uintptr_t)event, .nr_events = 1 };
}

static struct pcm_config with_cpus(const __u8 *cpus)
{
	return (struct pcm_config){ .cpus = (uintptr_t)cpus, .cpus_size = 1 };
}

static const struct pcm_event granted_event = {
	"cpu", "renamed", { 0xc4 }, PCM_EVENT_EXCLUDE_KERNEL
};

TEST_F(member, cannot_ask_for_more_than_sysfs_has)
{
	static const struct pcm_event others[] = {
		{ "cpu", "other_code", { 0xc5 }, PCM_EVENT_EXCLUDE_KERNEL },
		{ "cpu", "other_mode", { 0xc4 } },
		{ "cpu", "other_filter", { 0xc4, 1 }, PCM_EVENT_EXCLUDE_KERNEL },
		{ "uncore_imc", "other_pmu", { 0xc4 } },
	};
	struct pcm_config config = { INTERVAL / 2 };
	__u8 cpus = 1 << 7;

	/* Not even what another sampler is counting already */
	act_as(USER_ROOT);
	reader_open(INTERVAL / 2, GROUP(LINK));
	act_as(USER_MEMBER);

	EXPECT_TRUE(is_forbidden(config, "multiple of 100000 us"));
	config.interval_ns = INTERVAL * 3 / 2;
	EXPECT_TRUE(is_forbidden(config, "multiple of 100000 us"));
	config = (struct pcm_config){ .groups = GROUP(CORE) | GROUP(LINK) };
	EXPECT_TRUE(is_forbidden(config, "group link"));
	EXPECT_TRUE(is_forbidden(with_cpus(&cpus), "0-6"));
	for (int i = 0; i < ARRAY_SIZE(others); i++)
		EXPECT_TRUE(is_forbidden(with_event(&others[i]), others[i].name));

	act_as(USER_ROOT);
	ASSERT_EQ(0, setting_write("enable", "0"));
	act_as(USER_MEMBER);
	EXPECT_TRUE(is_forbidden((struct pcm_config){}, "enabled"));
}

static unsigned int counters_claimed(void)
{
	unsigned int count;

	act_as(USER_ROOT);
	count = lines_matching(file_text(PCM_DEBUGFS "/counters"), "users=");
	act_as(USER_MEMBER);
	return count;
}

TEST_F(member, shares_the_counters_of_sysfs_and_claims_none)
{
	struct pcm_config config = with_event(&granted_event);
	unsigned int before = counters_claimed();
	/* Root would get a second reader of each socket with these. */
	__u8 cpus = 1 << 1 | 1 << 5;
	struct reader *reader;

	config.groups = GROUP(CORE) | GROUP(SOCKET);
	config.cpus = (uintptr_t)&cpus;
	config.cpus_size = 1;
	reader = reader_start(&config);
	ASSERT_NE(NULL, reader);
	EXPECT_EQ(before, counters_claimed());
	ASSERT_TRUE(reader_tick(reader));
	EXPECT_TRUE(reader_is_true(reader, "cpu5", "instructions"));
	EXPECT_GT(reader_value(reader, "cpu5", "event_renamed"), 0);
}

/*
 * Reads to the end, and returns the number of ticks; or -1 if any reading was
 * taken between the points of the grid of sysfs.
 */
static int ticks_on_grid(struct reader *reader)
{
	const struct pcm_stream *stream = reader->stream;
	enum pcm_step step;

	while ((step = reader_record(reader)) != PCM_STEP_END) {
		const struct pcm_sample_record *sample = stream->sample;

		if (step != PCM_STEP_TICK &&
		    (sample->start_ns % INTERVAL > 5 * MSEC ||
		     sample->end_ns % INTERVAL > 5 * MSEC))
			return -1;
	}
	return (int)stream->nr_ticks;
}

static void sleep_until_between_ticks(void)
{
	rig_sleep(INTERVAL - rig_now() % INTERVAL + INTERVAL / 4);
}

TEST_F(member, sees_no_reading_off_the_grid)
{
	struct reader *root, *reader;

	/* Root keeps the shared counters fresher than the member may know. */
	act_as(USER_ROOT);
	root = reader_open(7 * MSEC, GROUP(CORE));
	act_as(USER_MEMBER);

	for (int multiple = 1; multiple <= 3; multiple += 2) {
		sleep_until_between_ticks();
		reader = reader_open(multiple * INTERVAL, 0);
		rig_sleep(4 * INTERVAL * multiple);
		sleep_until_between_ticks();
		reader_stop(reader);
		EXPECT_GE(ticks_on_grid(reader), 3);
	}
	reader_stop(root);
	EXPECT_EQ(-1, ticks_on_grid(root));
}

TEST_F(member, gets_a_true_stream_from_pcmdump_at_the_interval_of_sysfs)
{
	const char *window;

	ASSERT_EQ(0, shell("pcmdump --format csv --per total --show ipc -n 1"));
	window = strstr(shell_output(), ",total,");
	ASSERT_NE(NULL, window);
	EXPECT_LT(llabs(strtoll(window + 7, NULL, 10) - INTERVAL), MSEC);

	EXPECT_EQ(1, shell("pcmdump -i 10ms -n 1"));
	EXPECT_EQ(1, lines_matching(shell_output(), "CAP_PERFMON"));
	act_as(USER_NOBODY);
	EXPECT_EQ(1, shell("pcmdump -n 1"));
	EXPECT_GE(lines_matching(shell_output(), "reader_gid"), 1);
}

TEST_F(member, loses_the_stream_when_sysfs_stops_covering_it)
{
	static const struct {
		const char *name, *narrower, *wider;
	} changes[] = {
		{ "interval_us", "200000", "50000" },
		{ "groups", "core", "core,socket,link" },
		{ "cpus", "0-5", "0-7" },
		{ "events", "none", EVENTS ",uncore_imc/config=1,name=more/" },
		{ "enable", "0", "1" },
	};

	for (int i = 0; i < ARRAY_SIZE(changes); i++) {
		struct reader *reader = reader_open(0, 0);
		char *old = strdup(setting(changes[i].name));
		int64_t narrowed;

		act_as(USER_ROOT);
		ASSERT_EQ(0, setting_write(changes[i].name, changes[i].wider));
		rig_sleep(3 * INTERVAL);
		narrowed = rig_now();
		ASSERT_EQ(0, setting_write(changes[i].name, changes[i].narrower));

		/* A stream that goes on ends the test at its time limit. */
		EXPECT_GE(ticks_on_grid(reader), 1);
		EXPECT_GT(reader->stream->end_ns, narrowed - INTERVAL);
		ASSERT_EQ(0, setting_write(changes[i].name, old));
		EXPECT_EQ(PCM_STEP_END, reader_record(reader));
		reader_close(reader);
		free(old);
		act_as(USER_MEMBER);
	}
}

/* Returns how many it could start before it was told of the limit. */
static int start_all(const char *limit)
{
	struct pcm_config config = { 10 * SEC, GROUP(CORE) };
	int count = 0, fd;

	while (count < 40 && (fd = sampler_start(&config)) >= 0)
		count++;
	return fd == -EBUSY && lines_matching(config.error, limit) ? count : -1;
}

TEST_F(member, and_its_like_get_half_of_the_samplers)
{
	EXPECT_EQ(16, start_all("16 samplers .*CAP_PERFMON"));
	act_as(USER_CAPLESS_ROOT);
	EXPECT_EQ(0, start_all("16 samplers .*CAP_PERFMON"));
	act_as(USER_ROOT);
	EXPECT_EQ(16, start_all("32 samplers"));
}

TEST_F(member, and_its_like_get_half_of_the_rings)
{
	struct pcm_config config = { .ring_ticks = 1 << 14 };
	int64_t before = free_memory(), used;

	fill_rings();
	used = before - free_memory();
	TH_LOG("the rings took %lld MiB", used / MIB);
	EXPECT_GT(used, 110 * MIB);
	EXPECT_LT(used, 150 * MIB);
	act_as(USER_CAPLESS_ROOT);
	EXPECT_EQ(-ENOSPC, sampler_start(&config));
	act_as(USER_ROOT);
	EXPECT_GE(sampler_start(&config), 0);
}

/* Sends a descriptor over a socket, and receives it as @user. */
static int pass_to(enum user user, int fd)
{
	size_t control[CMSG_SPACE(sizeof(fd)) / sizeof(size_t)] = {};
	struct msghdr message = {
		.msg_control = control, .msg_controllen = sizeof(control)
	};
	struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
	int ends[2];

	*rights = (struct cmsghdr){ CMSG_LEN(sizeof(fd)), SOL_SOCKET, SCM_RIGHTS };
	memcpy(CMSG_DATA(rights), &fd, sizeof(fd));
	if (socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) ||
	    sendmsg(ends[0], &message, 0) < 0 || close(fd))
		return -1;
	act_as(user);
	if (recvmsg(ends[1], &message, 0) < 0)
		return -1;
	memcpy(&fd, CMSG_DATA(rights), sizeof(fd));
	return fd;
}

TEST_F(member, gains_nothing_by_having_root_start_its_descriptor)
{
	EXPECT_EQ(RESTRICTED,
		  stream_of(pass_to(USER_ROOT, open("/dev/pcm", O_RDONLY))));
}

TEST(what_root_opened_and_passed_on_gives_no_privilege)
{
	int fd;

	load(false);
	fd = pass_to(USER_NOBODY, open("/dev/pcm", O_RDONLY));
	EXPECT_EQ(RESTRICTED, stream_of(fd));

	act_as(USER_ROOT);
	fd = pass_to(USER_NOBODY, open(PCM_SYSFS "/interval_us", O_WRONLY));
	EXPECT_EQ(-1, write(fd, "100", 3));
	EXPECT_EQ(EPERM, errno);
	EXPECT_STREQ("100000", setting("interval_us"));

	act_as(USER_ROOT);
	fd = pass_to(USER_NOBODY, open(PCM_DEBUGFS "/counters", O_RDONLY));
	EXPECT_EQ(-1, read(fd, &(char){ 0 }, 1));
	EXPECT_EQ(EPERM, errno);
}

TEST(what_root_started_and_passed_on_gives_that_stream_and_no_other)
{
	struct pcm_config config = { INTERVAL / 2 };
	struct reader *reader;

	load(false);
	reader = reader_adopt(pass_to(USER_NOBODY, sampler_start(&config)));
	EXPECT_EQ(INTERVAL / 2, reader->stream->header.interval_ns);
	ASSERT_TRUE(reader_tick(reader));
	EXPECT_TRUE(reader_is_true(reader, "cpu1", "instructions"));

	reader_stop(reader);
	config.interval_ns = MSEC;
	EXPECT_EQ(-1, ioctl(reader->fd, PCM_IOC_START, &config));
	EXPECT_EQ(EALREADY, errno);
}

TEST_HARNESS_MAIN
