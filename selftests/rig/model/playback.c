// SPDX-License-Identifier: GPL-2.0
/*
 * Plays a trace. An MSR has the recorded value at the time of each sample. The
 * kernel writes the counters that it programs, so those move by the recorded
 * differences. Between two samples a counter rises evenly, unless it was reset:
 * then it stands still, and takes the whole step halfway.
 */
#include <stdio.h>
#include <string.h>
#include "playback.h"
#include "trace.h"

#define MSR_FIXED_COUNTER	0x309
#define PMU_WIDTH		48
#define NOT_FIXED		(-1)

/* pcm drops a counter that is dead when it loads, so all run up to the start. */
#define RUN_UP_NS_PER_COUNT	1000
#define NOT_SOON		(86400 * NSEC_PER_SEC)
#define RUN_UP_MAX		(NOT_SOON / RUN_UP_NS_PER_COUNT)

struct track {
	const struct trace_row *row;
	uint64_t mask;		/* of a counter; 0 for a level */
	int fixed;		/* which of a CPU's fixed counters it is */
	uint64_t *counts;	/* at each sample, since the first */
};

static const char *const fixed_counters[] = {
	"instructions", "cycles", "ref_cycles",
};

/* Any other MSR is a level, which keeps each value until the next sample. */
static const struct {
	struct range addresses;
	unsigned int width;
} counting_msrs[] = {
	{ { 0x34, 0x34 }, 32 },		/* SMIs */
	{ { 0xe7, 0xe8 }, 64 },		/* MPERF, APERF */
	{ { 0x611, 0x611 }, 32 },	/* package energy */
	{ { 0x613, 0x613 }, 32 },	/* time throttled */
	{ { 0x619, 0x619 }, 32 },	/* DRAM energy */
	{ { 0x704, 0x704 }, 48 },	/* uncore clocks */
	{ { 0xb00, 0xb7f }, 36 },	/* IIO */
};

static struct trace trace;
static struct track *tracks;
static int64_t start = NOT_SOON;
static unsigned int next_reset;		/* the sample that it would follow */

static uint64_t step_after(const struct track *track, unsigned int sample)
{
	const uint64_t *raw = &track->row->raw[sample];

	return (raw[1] - raw[0]) & track->mask;
}

/* A fall is a wrap if it is a step of under a sixteenth of the range. */
static bool reset_after(const struct track *track, unsigned int sample)
{
	const uint64_t *raw = &track->row->raw[sample];

	return raw[1] < raw[0] && step_after(track, sample) > track->mask / 16;
}

static int64_t halfway_after(unsigned int sample)
{
	return start + (trace.ns[sample] + trace.ns[sample + 1]) / 2;
}

static unsigned int sample_at(int64_t time)
{
	unsigned int sample = 0;

	while (sample + 1 < trace.samples && start + trace.ns[sample + 1] <= time)
		sample++;
	return sample;
}

/* Since the first sample, so below zero before it. */
static int64_t counted(const struct track *track, int64_t time)
{
	unsigned int sample = sample_at(time);
	const uint64_t *counts = &track->counts[sample];
	const int64_t *ns = &trace.ns[sample];
	wide_t share;

	if (time < start)
		return (time - start) / RUN_UP_NS_PER_COUNT;
	if (sample + 1 == trace.samples)
		return (int64_t)counts[0];
	if (reset_after(track, sample))
		return (int64_t)counts[time >= halfway_after(sample)];
	share = (wide_t)(time - start - ns[0]) / (ns[1] - ns[0]);
	return (int64_t)(counts[0] + (uint64_t)(share * (counts[1] - counts[0])));
}

enum rig_quantity playback_quantity(const char *name)
{
	return RIG_QUANTITIES + g_quark_from_string(name);
}

wide_t playback_count(const struct unit *unit, enum rig_quantity id,
		      int64_t time)
{
	const struct track *track = g_dataset_id_get_data(unit, id);

	return track ? RUN_UP_MAX + counted(track, time) : 0;
}

const struct event *playback_events(const char *prefix)
{
	struct event *events = g_new0(struct event, trace.rows->len + 1);
	struct event *event = events;

	for (unsigned int i = 0; i < trace.rows->len; i++) {
		const char *name = tracks[i].row->name;

		if (g_str_has_prefix(name, prefix) &&
		    sscanf(name + strlen(prefix), "0x%lx", &event->config) == 1)
			event++->terms[0] = (struct term){ playback_quantity(name), 1 };
	}
	return events;
}

static uint64_t msr_read(struct reg *reg)
{
	const struct track *track = reg->owner;
	int64_t now = host->now();

	if (!track->mask)
		return track->row->raw[sample_at(now)];
	return (track->row->raw[0] + counted(track, now)) & track->mask;
}

static bool msr_write(struct reg *reg, uint64_t value)
{
	return true;
}

static void map_msr(struct track *track, uint64_t address)
{
	struct reg reg = { .read = msr_read, .write = msr_write, .owner = track };

	track->mask = 0;
	for (unsigned int i = 0; i < G_N_ELEMENTS(counting_msrs); i++)
		if (address >= counting_msrs[i].addresses.first &&
		    address <= counting_msrs[i].addresses.last)
			track->mask = width_mask(counting_msrs[i].width);
	bus_map(reg, track->row->unit, SPACE_MSR, address);
}

/* A step round the whole range would overflow a fixed counter, and interrupt. */
static void add_up_steps(struct track *track)
{
	track->counts = g_new0(uint64_t, trace.samples);
	for (unsigned int i = 0; i + 1 < trace.samples; i++) {
		track->counts[i + 1] = track->counts[i];
		if (track->fixed == NOT_FIXED || !reset_after(track, i))
			track->counts[i + 1] += step_after(track, i);
	}
}

static void add_track(struct track *track, const struct trace_row *row)
{
	unsigned int address;

	*track = (struct track){ row, width_mask(PMU_WIDTH), NOT_FIXED };
	for (int i = 0; i < G_N_ELEMENTS(fixed_counters); i++)
		if (!strcmp(row->name, fixed_counters[i]))
			track->fixed = i;
	if (!strcmp(row->name, "mperf"))
		map_msr(track, 0xe7);
	else if (!strcmp(row->name, "aperf"))
		map_msr(track, 0xe8);
	else if (sscanf(row->name, "msr_0x%x", &address) == 1)
		map_msr(track, address);
	add_up_steps(track);
	g_dataset_id_set_data(row->unit, playback_quantity(row->name), track);
}

void playback_load(const char *path)
{
	trace = trace_read(path);
	tracks = g_new(struct track, trace.rows->len);
	for (unsigned int i = 0; i < trace.rows->len; i++)
		add_track(&tracks[i],
			  &g_array_index(trace.rows, struct trace_row, i));
}

/* As the program that reset it did: by a write that the kernel does not see. */
static void reset_fixed(const struct track *track, unsigned int sample)
{
	struct rig_access access = {
		.bus = RIG_BUS_MSR,
		.cpu = track->row->unit->cpu,
		.size = 8,
		.address = MSR_FIXED_COUNTER + track->fixed,
	};

	bus_access(&access);
	access.write = true;
	access.value += step_after(track, sample);
	bus_access(&access);
}

/* Nobody can tell that a reset waited for the next access. */
static enum rig_result catch_up(struct rig_access *access)
{
	while (next_reset + 1 < trace.samples &&
	       halfway_after(next_reset) <= host->now()) {
		for (unsigned int i = 0; i < trace.rows->len; i++)
			if (tracks[i].fixed != NOT_FIXED &&
			    reset_after(&tracks[i], next_reset))
				reset_fixed(&tracks[i], next_reset);
		next_reset++;
	}
	return RIG_PASS;
}

static bool play(struct rig_request *request)
{
	int64_t wait = request->time - host->now();

	if (request->op != RIG_OP_PLAY || !tracks || wait < 0 || wait > NOT_SOON)
		return false;
	start = request->time;
	next_reset = 0;
	boxes_update(true);
	return true;
}

static const struct extension playback = {
	.request = play,
	.before = catch_up,
};

EXTENSION(playback)
