// SPDX-License-Identifier: GPL-2.0
/* The limits on the device's samplers and their rings. */
#include <linux/log2.h>
#include <linux/minmax.h>

#include "sampler/sampler.h"

/* Unless asked, a ring holds a second of ticks, up to this many. */
#define MAX_DEFAULT_TICKS	2048

struct allowance {
	int samplers;
	long bytes;
};

static struct allowance left_of(bool restricted_only)
{
	struct allowance left = { PCM_MAX_SAMPLERS, PCM_MAX_RING_BYTES };
	const struct pcm_sampler *sampler;

	if (restricted_only) {
		left.samplers /= 2;
		left.bytes /= 2;
	}
	list_for_each_entry(sampler, &pcm_samplers, node) {
		if (sampler->role == PCM_ROLE_RESTRICTED ||
		    (sampler->role == PCM_ROLE_DEVICE && !restricted_only)) {
			left.samplers--;
			left.bytes -= sampler->ring_bytes;
		}
	}
	return left;
}

int pcm_quota_admit(const struct pcm_sampler *sampler, struct pcm_error *error)
{
	if (sampler->role != PCM_ROLE_SYSFS && left_of(false).samplers <= 0)
		return pcm_refuse(error, -EBUSY,
				  "%d samplers are open, which is the limit; close one",
				  PCM_MAX_SAMPLERS);
	if (sampler->role == PCM_ROLE_RESTRICTED && left_of(true).samplers <= 0)
		return pcm_refuse(error, -EBUSY,
				  "%d samplers are open without CAP_PERFMON, which is the limit; close one",
				  PCM_MAX_SAMPLERS / 2);
	return 0;
}

static size_t ring_bytes(const struct list_head *taps, unsigned int ticks)
{
	const struct pcm_tap *tap;
	size_t bytes = 0;

	list_for_each_entry(tap, taps, node)
		bytes += pcm_tap_ring_bytes(tap, ticks);
	return bytes;
}

static unsigned int default_ticks(const struct pcm_sampler *sampler,
				  const struct list_head *taps, size_t left)
{
	u64 ticks = NSEC_PER_SEC / sampler->settings.interval_ns;

	ticks = clamp_t(u64, ticks, PCM_MIN_RING_TICKS, MAX_DEFAULT_TICKS);
	ticks = roundup_pow_of_two(ticks);
	while (ticks > PCM_MIN_RING_TICKS && ring_bytes(taps, ticks) > left / 4)
		ticks /= 2;
	return ticks;
}

/* Settles the sampler's ring_ticks, and checks that rings for @taps will fit. */
int pcm_quota_size_rings(struct pcm_sampler *sampler, struct list_head *taps,
			 struct pcm_error *error)
{
	size_t bytes, left = left_of(false).bytes;
	unsigned int ticks = sampler->ring_ticks;

	if (sampler->role == PCM_ROLE_SYSFS) {
		sampler->ring_ticks = PCM_HISTORY_TICKS;
		return 0;
	}
	if (sampler->role == PCM_ROLE_RESTRICTED)
		left = min_t(size_t, left, left_of(true).bytes);

	if (!ticks)
		ticks = default_ticks(sampler, taps, left);
	ticks = clamp_t(u32, ticks, PCM_MIN_RING_TICKS, PCM_MAX_RING_BYTES);
	ticks = roundup_pow_of_two(ticks);

	bytes = ring_bytes(taps, ticks);
	if (bytes > left)
		return pcm_refuse(error, -ENOSPC,
				  "rings of %u ticks need %zu KiB, and %zu KiB of the limit are left; ask for fewer ticks or close a sampler",
				  ticks, bytes >> 10, left >> 10);
	/* A stream reads it without the lock, and it never changes again. */
	if (sampler->ring_ticks != ticks)
		sampler->ring_ticks = ticks;
	return 0;
}
