/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_SYSFS_FILES_H
#define PCM_SYSFS_FILES_H

#include <linux/kobject.h>

#include "sysfs/window.h"

/**
 * struct pcm_dir - the directory of an instance
 * @files: &struct pcm_file
 * @kobj: NULL while it is hidden
 * @source: its node in the tree that is shown, if it has one
 * @sequence: the highest that has been shown
 *
 * A directory that new settings lack is hidden but not freed, and so is the file
 * of a built-in metric's total. If they come back, that total goes on.
 */
struct pcm_dir {
	struct list_head files;
	struct kobject *kobj;
	struct pcm_tree_node *source;
	u64 sequence;
};

struct pcm_file;
typedef ssize_t (*pcm_show_t)(const struct pcm_file *file, char *page);

/**
 * struct pcm_file - one value of an instance
 * @attr: for sysfs
 * @node: in its directory's list
 * @dir: where it is
 * @show: called with pcm_values_lock held
 * @metric: in the tree that is shown; NULL if that lacks it
 * @carried: for a total, what to add to the tree's own
 * @decimals: of a total, which is shown without @metric too
 * @visible: it is in sysfs
 * @wanted: the last tree that was shown has it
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
extern struct mutex pcm_values_lock;
extern struct pcm_loader *pcm_shown;
extern u64 pcm_sequence_base;
ssize_t pcm_show_value(const struct pcm_file *file, char *page);
ssize_t pcm_show_total(const struct pcm_file *file, char *page);
ssize_t pcm_show_window(const struct pcm_file *file, char *page);
ssize_t pcm_show_status(const struct pcm_file *file, char *page);
ssize_t pcm_show_sequence(const struct pcm_file *file, char *page);

/* files.c, under the lock of the settings; a switch needs pcm_values_lock too */
int pcm_files_prepare(const struct pcm_tree *tree, struct kobject *parent);
void pcm_files_switch(struct pcm_loader *loader);
void pcm_files_prune(void);
void pcm_files_exit(void);

/* log.c */
void pcm_log_missing(const struct pcm_tree *tree, const struct pcm_tree *before);

#endif /* PCM_SYSFS_FILES_H */
