/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_SYSFS_H
#define PCM_SYSFS_H

#include <linux/kobject.h>

#include "sampler/tree.h"

/**
 * struct pcm_dir - the directory of an instance
 * @node: in the list of them all
 * @files: &struct pcm_file
 * @kobj: NULL while it is hidden
 * @source: its node in the view that is shown, if it has one
 * @sequence: the highest that has been shown
 *
 * Directories, and the totals of built-in metrics, are hidden and not freed, so
 * that those totals can go on.
 */
struct pcm_dir {
	struct list_head node;
	struct list_head files;
	struct kobject *kobj;
	struct pcm_view_node *source;
	u64 sequence;
};

struct pcm_file;
typedef ssize_t (*pcm_show_t)(const struct pcm_file *file, char *page);

/**
 * struct pcm_file - one value of an instance
 * @attr: for sysfs
 * @node: in its directory's list
 * @dir: where it is
 * @show: called with pcm_sysfs_lock held
 * @metric: in the view that is shown; NULL if that lacks it
 * @carried: for a total, what to add to the view's own
 * @decimals: of a total, which is shown without @metric too
 * @visible: it is in sysfs
 * @wanted: the last view that was shown has it
 * @name: of the file
 */
struct pcm_file {
	struct attribute attr;
	struct list_head node;
	struct pcm_dir *dir;
	pcm_show_t show;
	const struct pcm_metric *metric;
	pcm_u128 carried;
	u8 decimals;
	bool visible;
	bool wanted;
	char name[];
};

/* values.c, under its lock */
extern struct mutex pcm_sysfs_lock;
extern struct pcm_view *pcm_shown_view;
extern u64 pcm_sequence_base;
ssize_t pcm_show_value(const struct pcm_file *file, char *page);
ssize_t pcm_show_total(const struct pcm_file *file, char *page);
ssize_t pcm_show_window(const struct pcm_file *file, char *page);
ssize_t pcm_show_status(const struct pcm_file *file, char *page);
ssize_t pcm_show_sequence(const struct pcm_file *file, char *page);

/* sysfs.c, under monitor_lock; only pcm_sysfs_switch() needs pcm_sysfs_lock */
int pcm_sysfs_prepare(struct pcm_view *view, struct kobject *parent);
void pcm_sysfs_switch(struct pcm_view *view);
void pcm_sysfs_prune(void);
void pcm_sysfs_exit(void);

#endif /* PCM_SYSFS_H */
