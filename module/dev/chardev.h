/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_CHARDEV_H
#define PCM_CHARDEV_H

#include <linux/fs.h>

extern const struct file_operations pcm_fops;

#endif /* PCM_CHARDEV_H */
