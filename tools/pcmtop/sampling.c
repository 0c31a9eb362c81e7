// SPDX-License-Identifier: GPL-2.0
/*
 * perf changes turns at every tick of the kernel, on each CPU and box that has
 * any, which costs far more than all the rest. So unless the user asks for all,
 * boxes count what fits, and on CPUs only the groups of the sockets' lines take turns.
 */
#include "device/device.h"
#include "findings.h"
#include "must.h"
#include "sampling.h"

#define SOCKET_GROUPS	(PCM_GROUPS_DEFAULT | BIT_ULL(PCM_GROUP_POWER) |	\
			 BIT_ULL(PCM_GROUP_MEMORY) | BIT_ULL(PCM_GROUP_NUMA) |	\
			 BIT_ULL(PCM_GROUP_IO))

/* Beside numa, it fits on no slice of the L3. */
#define CROWDING_GROUPS	BIT_ULL(PCM_GROUP_DDIO)

#define FINE_SAMPLES	20	/* in a window */

static u64 all_groups(void)
{
	return SOCKET_GROUPS | pcm_findings_groups();
}

static int start(struct sampling *sampling, u64 groups, u64 interval_ns, bool exact,
		 u32 flags)
{
	struct device_request request = {
		.config = { .interval_ns = interval_ns, .groups = groups, .flags = flags },
		.any_interval = true,
		.exact = exact,
		.trim = !sampling->all,
	};
	int fd = device_start_what_fits(request, &sampling->left_out);

	if (fd < 0)
		die("%s", sampling->left_out.text);
	return fd;
}

/* What the module makes of a request, at the interval of its settings */
static struct pcm_header_record try(struct sampling *sampling, u64 groups, bool exact)
{
	struct pcm_stream *stream = must(pcm_stream_new(start(sampling, groups, 0, exact, 0)));
	struct pcm_header_record header;

	if (pcm_stream_read_header(stream))
		die("%s: %s", DEVICE_PATH, stream->error.text);
	header = stream->header;
	pcm_stream_free(stream);
	return header;
}

/* Loads the module if need be, and finds out what this reader may have. */
void sampling_begin(struct sampling *sampling)
{
	struct pcm_header_record header = try(sampling, PCM_GROUPS_DEFAULT, false);

	sampling->restricted = header.flags & PCM_HEADER_RESTRICTED;
	sampling->step_ns = sampling->restricted ? header.interval_ns : PCM_MIN_INTERVAL_NS;
}

/* Ends any earlier stream. Returns the descriptor of the new one. */
int sampling_start(struct sampling *sampling, u64 interval_ns)
{
	u32 flags = device_sees_cgroups() ? PCM_CONFIG_CGROUPS : 0;

	if (sampling->processes)
		flags = PCM_CONFIG_PROCESSES;
	if (sampling->restricted)
		return start(sampling, 0, interval_ns, false, 0);
	if (sampling->fine)
		interval_ns /= FINE_SAMPLES;
	if (sampling->all)
		return start(sampling, all_groups(), interval_ns, false, flags);
	if (!sampling->groups)
		sampling->groups = try(sampling, all_groups() & ~CROWDING_GROUPS, true).groups |
				   (sampling->exact ? 0 : SOCKET_GROUPS);
	return start(sampling, sampling->groups, interval_ns, sampling->exact, flags);
}

/*
 * Where no box counts the time for which the clock was limited, the module samples
 * bits, and one sample says all or nothing. Returns true if @stream must start again.
 */
bool sampling_refine(struct sampling *sampling, const struct pcm_stream *stream)
{
	if (sampling->fine || sampling->restricted)
		return false;
	for (unsigned int i = 0; i < stream->nr_instances; i++) {
		const struct pcm_node *node = &stream->instances[i]->node;

		if (node->first[PCM_Q_LIMIT_POWER] && !(pcm_kinds[node->kind].flags & PCM_KIND_BOX))
			sampling->fine = true;
	}
	return sampling->fine;
}

/* The groups that only @sampling->all would ask for */
u64 sampling_withheld(const struct sampling *sampling)
{
	return sampling->all || !sampling->groups ? 0 : all_groups() & ~sampling->groups;
}
