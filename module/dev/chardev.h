/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_DEV_CHARDEV_H
#define PCM_DEV_CHARDEV_H

struct attribute_group;
struct kobject;

int pcm_device_init(const struct attribute_group **groups);
void pcm_device_exit(void);
struct kobject *pcm_device_directory(void);

#endif /* PCM_DEV_CHARDEV_H */
