// SPDX-License-Identifier: GPL-2.0
/* /dev/pcm: a sampler and its stream for each open file. */
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "base/access.h"
#include "dev/chardev.h"
#include "compat/compat.h"
#include "dev/config.h"
#include "base/lock.h"
#include "sysfs/sysfs.h"
#include "dev/stream.h"

/**
 * struct pcm_reader - an open file
 * @lock: covers @stream
 * @stream: NULL until the sampler has been started
 * @wait: for a batch, or for the end
 * @timer: wakes @wait when a batch is due, so that sampling need not
 * @wakeups: how often @timer has fired
 * @opener_capable: the opener had CAP_PERFMON
 */
struct pcm_reader {
	struct mutex lock;	/* not held while waiting for a tick */
	struct pcm_stream *stream;
	wait_queue_head_t wait;
	struct hrtimer timer;
	atomic_t wakeups;
	bool opener_capable;
};

static enum hrtimer_restart wake_reader(struct hrtimer *timer)
{
	struct pcm_reader *reader = container_of(timer, typeof(*reader), timer);

	atomic_inc(&reader->wakeups);
	wake_up_interruptible_all(&reader->wait);
	return HRTIMER_NORESTART;
}

/* devtmpfs cannot give the node a group, so with reader_gid it is 0644. */
static bool may_open(void)
{
	return !gid_valid(pcm_reader_gid) || in_group_p(pcm_reader_gid) ||
	       uid_eq(current_fsuid(), GLOBAL_ROOT_UID) || perfmon_capable();
}

static int pcm_open(struct inode *inode, struct file *file)
{
	struct pcm_reader *reader;

	if (!may_open())
		return -EACCES;
	if (!pcm_monitor_is_up())
		return -ENODEV;

	reader = kzalloc(sizeof(*reader), GFP_KERNEL_ACCOUNT);
	if (!reader)
		return -ENOMEM;
	mutex_init(&reader->lock);
	init_waitqueue_head(&reader->wait);
	hrtimer_setup(&reader->timer, wake_reader, CLOCK_MONOTONIC,
		      HRTIMER_MODE_ABS_PINNED);
	reader->opener_capable = perfmon_capable();
	file->private_data = reader;
	return stream_open(inode, file);
}

static int pcm_release(struct inode *inode, struct file *file)
{
	struct pcm_reader *reader = file->private_data;

	hrtimer_cancel(&reader->timer);
	if (reader->stream)
		pcm_sampler_free(reader->stream->sampler);
	pcm_stream_free(reader->stream);
	mutex_destroy(&reader->lock);
	kfree(reader);
	return 0;
}

/* Starting in full takes CAP_PERFMON in both the opener and the caller. */
static int start(struct pcm_reader *reader, const struct pcm_config *config,
		 struct pcm_error *error)
{
	bool capable = reader->opener_capable && perfmon_capable();
	struct pcm_sampler *sampler;
	int err;

	if (reader->stream)
		return pcm_refuse(error, -EALREADY,
				  "this file's sampler has been started already");
	sampler = pcm_sampler_alloc(capable ? PCM_ROLE_DEVICE :
					      PCM_ROLE_RESTRICTED);
	if (!sampler)
		return -ENOMEM;
	sampler->wait = &reader->wait;

	err = pcm_start_configured(sampler, config, error);
	if (!err) {
		reader->stream = pcm_stream_create(sampler, config->batch_us);
		err = reader->stream ? 0 : -ENOMEM;
	}
	if (err)
		pcm_sampler_free(sampler);
	return err;
}

static bool has_ended(const struct pcm_stream *stream)
{
	return stream->phase == PCM_PHASE_ENDED;
}

/* Whether a read would return at once. If not, a wake-up will come. */
static bool is_readable(struct pcm_reader *reader)
{
	struct pcm_stream *stream = reader->stream;

	if (pcm_stream_fill(stream) || has_ended(stream))
		return true;
	if (!hrtimer_is_queued(&reader->timer))
		hrtimer_start(&reader->timer, pcm_stream_wake_ns(stream),
			      HRTIMER_MODE_ABS_PINNED);
	return false;
}

/* How many of the buffered bytes are whole records that fit in @room */
static size_t whole_records(const struct pcm_stream *stream, size_t room)
{
	const struct pcm_record *record;
	size_t length = 0;

	if (stream->end - stream->start <= room)
		return stream->end - stream->start;
	for (;;) {
		record = (const void *)stream->buffer + stream->start + length;
		if (length + record->size > room)
			return length;
		length += record->size;
	}
}

/* Records that could not be copied stay for the next read. */
static ssize_t copy_records(struct pcm_reader *reader, char __user *buf,
			    size_t count)
{
	struct pcm_stream *stream = reader->stream;
	size_t length, done = 0;

	while (is_readable(reader)) {
		if (stream->start == stream->end)
			return done;
		length = whole_records(stream, count - done);
		if (!length)
			return done ?: -EINVAL;
		if (copy_to_user(buf + done, stream->buffer + stream->start,
				 length))
			return done ?: -EFAULT;
		stream->start += length;
		done += length;
		cond_resched();
	}
	return done ?: -EAGAIN;
}

static ssize_t try_read(struct pcm_reader *reader, char __user *buf,
			size_t count)
{
	static const struct pcm_config sysfs_settings;
	struct pcm_error unused;
	ssize_t ret = 0;

	if (mutex_lock_interruptible(&reader->lock))
		return -ERESTARTSYS;
	if (!reader->stream)
		ret = start(reader, &sysfs_settings, &unused);
	if (!ret)
		ret = copy_records(reader, buf, count);
	mutex_unlock(&reader->lock);
	return ret;
}

static ssize_t pcm_read(struct file *file, char __user *buf, size_t count,
			loff_t *pos)
{
	struct pcm_reader *reader = file->private_data;
	ssize_t ret;
	int seen;

	if (!count)
		return 0;
	for (;;) {
		seen = atomic_read(&reader->wakeups);
		ret = try_read(reader, buf, count);
		if (ret != -EAGAIN || file->f_flags & O_NONBLOCK)
			return ret;
		/* Only a started stream says -EAGAIN, and it stays started. */
		if (wait_event_interruptible(reader->wait,
					     atomic_read(&reader->wakeups) != seen ||
					     pcm_sampler_stopped(reader->stream->sampler)))
			return -ERESTARTSYS;
	}
}

static __poll_t pcm_poll(struct file *file, poll_table *wait)
{
	struct pcm_reader *reader = file->private_data;
	bool readable;

	poll_wait(file, &reader->wait, wait);
	mutex_lock(&reader->lock);
	/* A read that starts the sampler gets the header without waiting. */
	readable = !reader->stream || is_readable(reader);
	mutex_unlock(&reader->lock);
	return readable ? EPOLLIN | EPOLLRDNORM : 0;
}

static int ioctl_start(struct pcm_reader *reader,
		       struct pcm_config __user *user)
{
	struct pcm_config *config = memdup_user(user, sizeof(*config));
	struct pcm_error error = {};
	int err;

	if (IS_ERR(config))
		return PTR_ERR(config);
	err = start(reader, config, &error);
	kfree(config);

	if (err == -ENOMEM)
		strscpy_pad(error.text, "out of memory", sizeof(error.text));
	if (err && copy_to_user(user->error, error.text, sizeof(error.text)))
		return -EFAULT;
	return err;
}

static int ioctl_stop(struct pcm_reader *reader)
{
	if (!reader->stream)
		return -EINVAL;
	pcm_lock();
	pcm_sampler_stop(reader->stream->sampler);
	pcm_unlock();
	return 0;
}

static long pcm_ioctl(struct file *file, unsigned int command,
		      unsigned long arg)
{
	struct pcm_reader *reader = file->private_data;
	int err = -ENOTTY;

	if (mutex_lock_interruptible(&reader->lock))
		return -ERESTARTSYS;
	if (command == PCM_IOC_START)
		err = ioctl_start(reader, (void __user *)arg);
	else if (command == PCM_IOC_STOP)
		err = ioctl_stop(reader);
	mutex_unlock(&reader->lock);
	return err;
}

const struct file_operations pcm_fops = {
	.owner = THIS_MODULE,
	.open = pcm_open,
	.release = pcm_release,
	.read = pcm_read,
	.poll = pcm_poll,
	.unlocked_ioctl = pcm_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};
