// SPDX-License-Identifier: GPL-2.0
/* Holds samplers to the limits on their number and on their rings. */
#include <linux/log2.h>
#include <linux/minmax.h>

#include "engine/split.h"
#include "sampler/quota.h"

/* Unless asked, a ring holds a second of ticks, up to this many. */
#define MAX_DEFAULT_TICKS	2048
/* But at least this long, for which a reader may have to wait for a CPU */
#define MIN_DEFAULT_NS		(200 * NSEC_PER_MSEC)

/* Of a CPU's splitter; fewer than the most only when ring memory runs short */
#define MIN_USAGES		256
#define MAX_USAGES		4096

struct usage {
	unsigned int samplers;
	size_t ring_bytes;
};

#define for_each_quota(quota, innermost) \
	for ((quota) = (innermost); (quota); (quota) = (quota)->parent)

static struct usage usage_of(const struct pcm_quota *quota)
{
	const struct pcm_sampler *sampler;
	const struct pcm_quota *charged;
	struct usage usage = {};

	pcm_for_each_sampler(sampler) {
		for_each_quota(charged, sampler->policy->quota) {
			if (charged != quota)
				continue;
			usage.samplers++;
			usage.ring_bytes += sampler->ring_bytes;
		}
	}
	return usage;
}

/* Whether one more sampler may start. A refusal names the widest full group. */
int pcm_quota_admit(const struct pcm_quota *innermost, struct pcm_error *error)
{
	const struct pcm_quota *quota;
	int err = 0;

	for_each_quota(quota, innermost)
		if (usage_of(quota).samplers >= quota->max_samplers)
			err = pcm_refuse(error, -EBUSY,
					 "%u samplers are open%s, which is the limit; close one",
					 quota->max_samplers, quota->qualifier);
	return err;
}

static size_t ring_bytes_left(const struct pcm_quota *innermost)
{
	const struct pcm_quota *quota;
	size_t left = SIZE_MAX;

	for_each_quota(quota, innermost)
		left = min(left, quota->max_ring_bytes - usage_of(quota).ring_bytes);
	return left;
}

static size_t ring_bytes(const struct list_head *targets, unsigned int ticks)
{
	const struct pcm_target *target;
	size_t bytes = 0;

	list_for_each_entry(target, targets, node)
		bytes += pcm_subscription_ring_bytes(&target->sub, ticks);
	return bytes;
}

static unsigned int default_ticks(const struct pcm_sampler *sampler,
				  const struct list_head *targets, size_t left)
{
	u64 ticks = NSEC_PER_SEC / sampler->settings.interval_ns;

	ticks = clamp_t(u64, ticks, PCM_MIN_RING_TICKS, MAX_DEFAULT_TICKS);
	ticks = max(ticks, MIN_DEFAULT_NS / sampler->settings.interval_ns);
	ticks = roundup_pow_of_two(ticks);
	while (ticks > PCM_MIN_RING_TICKS && ring_bytes(targets, ticks) > left / 4)
		ticks /= 2;
	return ticks;
}

static size_t usage_bytes(const struct list_head *targets, unsigned int nr_usages)
{
	const struct pcm_target *target;
	size_t bytes = 0;

	list_for_each_entry(target, targets, node)
		bytes += pcm_splitter_ring_bytes(target->sub.splitter, nr_usages);
	return bytes;
}

static unsigned int default_usages(const struct list_head *targets, size_t left)
{
	unsigned int nr_usages = MAX_USAGES;

	while (nr_usages > MIN_USAGES && usage_bytes(targets, nr_usages) > left / 4)
		nr_usages /= 2;
	return nr_usages;
}

/* Settles the sizes of the sampler's rings, and checks that those of @targets will fit. */
int pcm_quota_size_rings(struct pcm_sampler *sampler,
			 const struct list_head *targets,
			 struct pcm_error *error)
{
	size_t bytes, left = ring_bytes_left(sampler->policy->quota);
	unsigned int ticks = sampler->ring_ticks;

	if (!ticks)
		ticks = default_ticks(sampler, targets, left);
	ticks = clamp_t(u32, ticks, PCM_MIN_RING_TICKS, PCM_MAX_RING_BYTES);
	ticks = roundup_pow_of_two(ticks);

	sampler->ring_usages = sampler->ring_usages ?: default_usages(targets, left);
	bytes = ring_bytes(targets, ticks) + usage_bytes(targets, sampler->ring_usages);
	if (bytes > left)
		return pcm_refuse(error, -ENOSPC,
				  "rings of %u ticks need %zu KiB, and %zu KiB of the limit are left; ask for fewer ticks or close a sampler",
				  ticks, bytes >> 10, left >> 10);
	/* Once it has started, this stays the same and is read without the lock. */
	if (!sampler->nr_targets)
		sampler->ring_ticks = ticks;
	return 0;
}
