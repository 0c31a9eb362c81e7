// SPDX-License-Identifier: GPL-2.0
/*
 * Polls Tctl, the temperature by which an AMD package is cooled. It lies in the
 * System Management Network, which the kernel reaches under a mutex.
 */
#include <linux/bitfield.h>
#include <linux/ktime.h>
#include <linux/mutex.h>
#include <linux/smp.h>
#include <linux/workqueue.h>

#include "base/worker.h"
#include "compat/compat.h"
#include "hw/polled.h"

#define SMN_TCTL		0x59800
#define TCTL_EIGHTHS		GENMASK(31, 21)
/* With either of these, the scale starts at -49 degrees. */
#define TCTL_RANGE_SELECT	BIT(19)
#define TCTL_TJ_SELECT		GENMASK(17, 16)
#define TCTL_RANGE_EIGHTHS	(49 * 8)

#define MAX_NODES		8
#define PERIOD_MS		100
/* The worker has been kept from polling. */
#define STALE_NS		NSEC_PER_SEC

/**
 * struct sensor - the latest reading of one node; timers read it unlocked
 * @read_ns: when it was taken
 * @eighths: of a degree; negative if the read failed
 * @works: a probe has had an answer
 */
struct sensor {
	u64 read_ns;
	int eighths;
	bool works;
};

static void poll(struct work_struct *work);

static DECLARE_DELAYED_WORK(polling, poll);
static DEFINE_MUTEX(sensors_lock);	/* for writing any of these */
static struct sensor sensors[MAX_NODES];
static unsigned int users;

static int read_eighths(unsigned int node)
{
	int eighths;
	u32 value;

	/* An address that the part lacks reads as 0. */
	if (pcm_amd_smn_read(node, SMN_TCTL, &value) || !value || value == U32_MAX)
		return -ENODEV;
	eighths = FIELD_GET(TCTL_EIGHTHS, value);
	if (value & TCTL_RANGE_SELECT || (value & TCTL_TJ_SELECT) == TCTL_TJ_SELECT)
		eighths -= TCTL_RANGE_EIGHTHS;
	return eighths;
}

/* However many samplers start, a node is read once in a period at most. */
static void refresh(unsigned int node)
{
	struct sensor *sensor = &sensors[node];

	if (sensor->read_ns && ktime_get_ns() - sensor->read_ns < PERIOD_MS * NSEC_PER_MSEC)
		return;
	WRITE_ONCE(sensor->eighths, read_eighths(node));
	WRITE_ONCE(sensor->read_ns, ktime_get_ns());
}

/* The present jiffy is partly over. */
static void poll_later(void)
{
	pcm_worker_queue(&polling, msecs_to_jiffies(PERIOD_MS) + 1);
}

static void poll(struct work_struct *work)
{
	unsigned int node;

	mutex_lock(&sensors_lock);
	for (node = 0; node < MAX_NODES; node++)
		if (sensors[node].works)
			refresh(node);
	if (users)
		poll_later();
	mutex_unlock(&sensors_lock);
}

/* It also leaves a reading for the first sample. */
bool pcm_polled_probe(unsigned int cpu)
{
	unsigned int node = pcm_die_id(cpu);
	bool works;

	if (node >= MAX_NODES)
		return false;
	mutex_lock(&sensors_lock);
	refresh(node);
	sensors[node].works |= sensors[node].eighths >= 0;
	works = sensors[node].works;
	mutex_unlock(&sensors_lock);
	return works;
}

void pcm_polled_get(void)
{
	mutex_lock(&sensors_lock);
	if (!users++)
		poll_later();
	mutex_unlock(&sensors_lock);
}

/* Waiting for a running poll could deadlock, as this may be called by the worker. */
void pcm_polled_put(void)
{
	mutex_lock(&sensors_lock);
	if (!--users)
		cancel_delayed_work(&polling);
	mutex_unlock(&sensors_lock);
}

enum pcm_status pcm_polled_read(u64 now, u64 *level)
{
	const struct sensor *sensor = &sensors[pcm_die_id(smp_processor_id()) % MAX_NODES];
	int eighths = READ_ONCE(sensor->eighths);

	if (now > READ_ONCE(sensor->read_ns) + STALE_NS)
		return PCM_STATUS_GAP;
	if (eighths < 0)
		return PCM_STATUS_FAULTY;
	*level = eighths;
	return PCM_STATUS_OK;
}
