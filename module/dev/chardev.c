// SPDX-License-Identifier: GPL-2.0
/* /dev/pcm: a sampler and its stream for each open file. */
#include <linux/capability.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "base/access.h"
#include "compat/compat.h"
#include "dev/chardev.h"
#include "dev/config.h"
#include "dev/stream.h"
#include "sampler/defaults.h"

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

static int pcm_open(struct inode *inode, struct file *file)
{
	struct pcm_reader *reader;

	if (!pcm_may_open_device())
		return -EACCES;
	/* Until there are defaults, loading may still fail and free our code. */
	if (!pcm_defaults_exist())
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

	if (reader->stream)
		return pcm_refuse(error, -EALREADY,
				  "this file's sampler has been started already");
	sampler = pcm_start_configured(config, capable, &reader->wait, error);
	if (IS_ERR(sampler))
		return PTR_ERR(sampler);
	reader->stream = pcm_stream_create(sampler, config->batch_us);
	if (!reader->stream) {
		pcm_sampler_free(sampler);
		return -ENOMEM;
	}
	return 0;
}

static bool has_ended(const struct pcm_stream *stream)
{
	return stream->phase == PCM_PHASE_ENDED;
}

/* Whether a read would return at once. If not, a wake-up will come. */
static bool is_readable(struct pcm_reader *reader)
{
	struct pcm_stream *stream = reader->stream;

	if (pcm_stream_fill(stream) || has_ended(stream) || stream->error)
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
			return done ?: stream->error;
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
	static const struct pcm_config all_defaults;
	struct pcm_error unused;
	ssize_t ret = 0;

	if (mutex_lock_interruptible(&reader->lock))
		return -ERESTARTSYS;
	if (!reader->stream)
		ret = start(reader, &all_defaults, &unused);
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
		/* After -EAGAIN there is a stream, and it stays until release. */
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
	pcm_sampler_stop(reader->stream->sampler);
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

static const struct file_operations fops = {
	.owner = THIS_MODULE,
	.open = pcm_open,
	.release = pcm_release,
	.read = pcm_read,
	.poll = pcm_poll,
	.unlocked_ioctl = pcm_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = KBUILD_MODNAME,
	.fops = &fops,
};

/* @groups are put in the device's directory before udev hears of it. */
int pcm_device_init(const struct attribute_group **groups)
{
	device.groups = groups;
	/* With a group, pcm_may_open_device() decides in place of the mode. */
	device.mode = gid_valid(pcm_reader_gid) ? 0644 : 0600;
	return misc_register(&device);
}

void pcm_device_exit(void)
{
	misc_deregister(&device);
}

struct kobject *pcm_device_directory(void)
{
	return &device.this_device->kobj;
}
