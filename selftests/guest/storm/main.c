// SPDX-License-Identifier: GPL-2.0
/*
 * Everything at once, on snb-ep. The kernel's checkers are the judges; the
 * actors check only what holds however late a CPU is. The seed fixes what each
 * actor chooses, but not how their steps interleave.
 */
#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <kselftest.h>
#include "storm.h"

static const char usage[] =
	"Usage: storm SEED SECONDS ACTOR[:ROUNDS[:PAUSE_MS]]...\n"
	"Runs for that long, and until each actor has had that many good rounds (1).\n";

struct weather *weather;
unsigned int nr_cpus;

static const struct role {
	const char *name;
	bool (*round)(void);
	unsigned int pause_ms;		/* between rounds, on average */
} roles[] = {
	{ "hotplug", toggle_cpu, 3000 },
	{ "suspend", suspend, 60000 },
	{ "perf-stat", run_perf_stat, 10000 },
	{ "perf-events", take_counters, 2000 },
	{ "watchdog", await_watchdog, 5000 },
	{ "unbind", unbind_uncore, 30000 },
	{ "loads", reload, 30000 },
	{ "settings", change_setting, 1500 },
	{ "files", read_files, 200 },
	{ "streams", read_stream, 500 },
	{ "kills", kill_reader, 2000 },
	{ "tasks", churn_tasks, 200 },
	{ "ioctls", call_at_random, 100 },
};

#define MAX_ACTORS 32
/* An actor that owes rounds and has had no good one for this long is stuck. */
#define PATIENCE (300 * SEC)

static struct actor {
	struct role role;
	unsigned int owed;
	atomic_uint rounds, good;
	atomic_llong last_good;
	pid_t pid;
} *actors;

static unsigned int nr_actors;
static const struct actor *self;

void give_up(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	printf("# %s, round %u: ", self->role.name, self->rounds);
	vprintf(format, args);
	printf(" (errno %d)\n", errno);
	va_end(args);
	weather->over = true;
	exit(1);
}

static void pause_for(int64_t ns)
{
	int64_t end = rig_now() + ns;

	while (!weather->over && (ns = end - rig_now()) > 0)
		rig_sleep(ns < SEC ? ns : SEC);
}

static void act(struct actor *actor)
{
	self = actor;
	for (; !weather->over; actor->rounds++) {
		if (actor->role.round()) {
			actor->good++;
			actor->last_good = rig_now();
		}
		pause_for(below(2 * actor->role.pause_ms + 1) * MSEC);
	}
	exit(0);
}

static void cast(struct actor *actor, char *text)
{
	const char *name = strsep(&text, ":"), *rounds = strsep(&text, ":");

	for (unsigned int i = 0; i < ARRAY_SIZE(roles); i++)
		if (!strcmp(roles[i].name, name))
			actor->role = roles[i];
	if (!actor->role.name)
		errx(2, "there is no actor '%s'", name);
	actor->owed = rounds ? strtoul(rounds, NULL, 10) : 1;
	if (text)
		actor->role.pause_ms = strtoul(text, NULL, 10);
	actor->last_good = rig_now();
}

static bool rounds_are_coming(void)
{
	bool owed = false;

	for (const struct actor *a = actors; a < actors + nr_actors; a++) {
		if (a->good < a->owed && rig_now() - a->last_good > PATIENCE)
			return false;
		owed |= a->good < a->owed;
	}
	return owed;
}

static void *shared(size_t size)
{
	return mmap(NULL, size, PROT_READ | PROT_WRITE,
		    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

int main(int argc, char **argv)
{
	int64_t start = rig_now();
	long seed;
	int status;

	if (argc < 4 || argc > 3 + MAX_ACTORS) {
		fputs(usage, stderr);
		return 2;
	}
	seed = strtol(argv[1], NULL, 10);
	nr_actors = argc - 3;
	nr_cpus = sysconf(_SC_NPROCESSORS_CONF);
	weather = shared(sizeof(*weather));
	actors = shared(MAX_ACTORS * sizeof(*actors));
	for (unsigned int i = 0; i < nr_actors; i++)
		cast(&actors[i], argv[3 + i]);

	ksft_print_header();
	ksft_set_plan(nr_actors);
	fflush(stdout);
	weather->loads = 1;
	self = actors;
	reload();

	for (unsigned int i = 0; i < nr_actors; i++) {
		pid_t pid = fork();

		srand48(seed * MAX_ACTORS + i);
		if (!pid)
			act(&actors[i]);
		actors[i].pid = pid;
	}
	pause_for(strtol(argv[2], NULL, 10) * SEC);
	while (!weather->over && rounds_are_coming())
		pause_for(SEC);
	weather->over = true;

	for (const struct actor *a = actors; a < actors + nr_actors; a++)
		ksft_test_result(waitpid(a->pid, &status, 0) == a->pid &&
				 !status && a->good >= a->owed,
				 "%s: %u good rounds of %u\n", a->role.name,
				 a->good, a->rounds);
	ksft_print_msg("seed %ld, %lld s, %u CPUs\n", seed,
		       (rig_now() - start) / SEC, nr_cpus);
	ksft_finished();
}
