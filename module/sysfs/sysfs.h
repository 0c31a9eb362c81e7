/* SPDX-License-Identifier: GPL-2.0 */
/* The sysfs interface, as the rest of the module sees it */
#ifndef PCM_SYSFS_SYSFS_H
#define PCM_SYSFS_SYSFS_H

struct attribute_group;
struct kobject;

/* The files of the settings, for the device's directory */
extern const struct attribute_group *pcm_setting_files[];

int pcm_sysfs_init(struct kobject *parent);
void pcm_sysfs_exit(void);

#endif /* PCM_SYSFS_SYSFS_H */
