// SPDX-License-Identifier: GPL-2.0
/* On adl: the stream tells each CPU's type, and has that type's events. */
#include <cpuid.h>
#include <fcntl.h>
#include <kselftest_harness.h>
#include "module.h"
#include "reader.h"
#include "rig.h"

#define P_CORE	0x40
#define E_CORE	0x20

static unsigned int type_of(unsigned int cpu)
{
	unsigned int eax, unused;

	run_on_cpu(cpu);
	__cpuid(0x1a, eax, unused, unused, unused);
	return eax >> 24;
}

/* Whether one of the CPU's event selects is counting that. */
static bool counts(unsigned int cpu, unsigned int config)
{
	bool found = false;
	uint64_t select;
	char path[32];
	int fd;

	snprintf(path, sizeof(path), "/dev/cpu/%u/msr", cpu);
	fd = open(path, O_RDONLY);
	for (int msr = 0x186; pread(fd, &select, sizeof(select), msr) > 0; msr++)
		found |= (select & 0x40ffff) == (0x400000 | config);
	close(fd);
	return found;
}

TEST(each_cpu_has_its_type_and_its_own_events)
{
	unsigned int p_cores = 0, e_cores = 0;
	struct reader *reader;

	module_reload("enable=0");
	reader = reader_open(10 * MSEC, GROUP(TOPDOWN));
	for (unsigned int i = 0; i < reader->stream->nr_instances; i++) {
		const struct pcm_instance_record *about;
		unsigned int type;

		about = &reader->stream->instances[i]->about;
		if (about->kind != PCM_KIND_CPU)
			continue;
		type = type_of(about->index);
		p_cores += type == P_CORE;
		e_cores += type == E_CORE;
		EXPECT_STREQ(type == P_CORE ? "cpu_core" : "cpu_atom",
			     about->pmu);
		/* Back-end bound slots */
		EXPECT_EQ(type == P_CORE, counts(about->index, 0x02a4));
		EXPECT_EQ(type == E_CORE, counts(about->index, 0x0074));
	}
	reader_close(reader);
	EXPECT_EQ(2, p_cores);
	EXPECT_EQ(2, e_cores);
}

TEST_HARNESS_MAIN
