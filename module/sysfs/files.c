// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps a directory for each instance, and a file for each of its metrics. A
 * file that both the old and the new settings have never goes away.
 */
#include <linux/ktime.h>
#include <linux/overflow.h>
#include <linux/slab.h>
#include <linux/sysfs.h>
#include <linux/xarray.h>

#include "base/access.h"
#include "compat/compat.h"
#include "sysfs/files.h"

typedef int visit_fn(struct pcm_dir *dir, const char *name, pcm_show_t show,
		     const struct pcm_metric *metric);

/* &struct pcm_dir, by the id of its instance */
static DEFINE_XARRAY(dirs);

static struct pcm_dir *dir_of(const struct pcm_tree_node *source)
{
	return xa_load(&dirs, source->target->instance->id);
}

static ssize_t show_file(struct kobject *kobj, struct attribute *attr,
			 char *page)
{
	const struct pcm_file *file = container_of(attr, struct pcm_file, attr);
	ssize_t length;

	if (mutex_lock_killable(&pcm_values_lock))
		return -EINTR;
	length = file->show(file, page);
	mutex_unlock(&pcm_values_lock);
	return length;
}

static void release_kobject(struct kobject *kobj)
{
	kfree(kobj);
}

static void get_ownership(PCM_OWNERSHIP_CONST struct kobject *kobj, kuid_t *uid,
			  kgid_t *gid)
{
	if (gid_valid(pcm_reader_gid))
		*gid = pcm_reader_gid;
}

static const struct sysfs_ops dir_ops = { .show = show_file };

/* Attribute groups would do, but they cannot belong to reader_gid. */
static const struct kobj_type dir_type = {
	.release = release_kobject,
	.sysfs_ops = &dir_ops,
	.get_ownership = get_ownership,
};

static bool has_metrics(const struct pcm_tree *tree, const struct pcm_tree_node *source)
{
	unsigned int i;

	for (i = 0; i < tree->nr_metrics; i++)
		if (pcm_metric_exists(tree->metrics[i], &source->node))
			return true;
	return false;
}

/* Calls @visit for each file that @source has in @tree. */
static int visit_files(const struct pcm_tree *tree,
		       const struct pcm_tree_node *source, visit_fn *visit)
{
	struct pcm_dir *dir = dir_of(source);
	char name[sizeof_field(struct pcm_missing_record, metric)];
	unsigned int i;
	int err;

	/* A box that only adds to its socket's metrics gets no directory. */
	if (pcm_instance_is_box(source->target->instance) && !has_metrics(tree, source))
		return 0;

	err = visit(dir, "window_ns", pcm_show_window, NULL) ?:
	      visit(dir, "sequence", pcm_show_sequence, NULL) ?:
	      visit(dir, "status", pcm_show_status, NULL);

	for (i = 0; i < tree->nr_metrics && !err; i++) {
		const struct pcm_metric *metric = tree->metrics[i];

		if (!pcm_metric_exists(metric, &source->node))
			continue;
		err = visit(dir, metric->name, pcm_show_value, metric);
		if (err || !pcm_metric_is_count(metric))
			continue;
		scnprintf(name, sizeof(name), "%s_total", metric->name);
		err = visit(dir, name, pcm_show_total, metric);
	}
	return err;
}

static struct pcm_file *find_file(struct pcm_dir *dir, const char *name)
{
	struct pcm_file *file;

	list_for_each_entry(file, &dir->files, node)
		if (!strcmp(file->name, name))
			return file;
	return NULL;
}

static int reveal_file(struct pcm_dir *dir, const char *name, pcm_show_t show,
		       const struct pcm_metric *metric)
{
	struct pcm_file *file = find_file(dir, name);
	size_t size = strlen(name) + 1;
	int err;

	if (!file) {
		file = kzalloc(struct_size(file, name, size), GFP_KERNEL);
		if (!file)
			return -ENOMEM;
		memcpy(file->name, name, size);
		sysfs_attr_init(&file->attr);
		file->attr.name = file->name;
		file->attr.mode = gid_valid(pcm_reader_gid) ? 0440 : 0400;
		file->dir = dir;
		file->show = show;
		file->decimals = metric ? metric->decimals : 0;
		list_add_tail(&file->node, &dir->files);
	}
	if (file->visible)
		return 0;
	err = sysfs_create_file(dir->kobj, &file->attr);
	file->visible = !err;
	return err;
}

static int reveal_dir(const struct pcm_tree_node *source, struct kobject *parent)
{
	const struct pcm_instance *instance = source->target->instance;
	struct pcm_dir *dir = dir_of(source);
	int err;

	if (!dir) {
		dir = kzalloc(sizeof(*dir), GFP_KERNEL);
		if (!dir)
			return -ENOMEM;
		INIT_LIST_HEAD(&dir->files);
		err = xa_insert(&dirs, instance->id, dir, GFP_KERNEL);
		if (err) {
			kfree(dir);
			return err;
		}
	}
	if (dir->kobj)
		return 0;

	dir->kobj = kzalloc(sizeof(*dir->kobj), GFP_KERNEL);
	if (!dir->kobj)
		return -ENOMEM;
	/* Old kernels do not take a const type, though they never change it. */
	err = kobject_init_and_add(dir->kobj, (void *)&dir_type, parent, "%s",
				   instance->name);
	if (err) {
		kobject_put(dir->kobj);
		dir->kobj = NULL;
	}
	return err;
}

/* Adds the files of @tree. Either switch to it next, or prune. */
int pcm_files_prepare(const struct pcm_tree *tree, struct kobject *parent)
{
	unsigned int i;
	int err = 0;

	for (i = 0; i < tree->nr_nodes && !err; i++)
		err = reveal_dir(&tree->nodes[i], parent) ?:
		      visit_files(tree, &tree->nodes[i], reveal_file);
	return err;
}

static int bind_file(struct pcm_dir *dir, const char *name, pcm_show_t show,
		     const struct pcm_metric *metric)
{
	struct pcm_file *file = find_file(dir, name);

	file->show = show;
	file->metric = metric;
	file->wanted = true;
	return 0;
}

/*
 * A total goes on across a change of sampler: it carries the old one's value at
 * the hand-over, less the new one's. This adds or subtracts the shown sampler's.
 */
static void carry_totals(bool add)
{
	struct pcm_file *file;
	struct pcm_dir *dir;
	unsigned long id;
	pcm_u128 total;

	pcm_load_totals(pcm_shown, pcm_shown->tree->nodes, true);
	xa_for_each(&dirs, id, dir) {
		list_for_each_entry(file, &dir->files, node) {
			if (file->show != pcm_show_total || !file->metric)
				continue;
			total = pcm_metric_total(file->metric,
						 &dir->source->node);
			file->carried += add ? total : -total;
		}
	}
}

static u64 windows_of(const struct pcm_sampler *sampler)
{
	s64 tick = ktime_get_ns() / sampler->settings.interval_ns;

	return max(tick, sampler->first_tick - 1) - sampler->opening_tick;
}

/**
 * pcm_files_switch() - show another tree
 * @loader: whose tree has been prepared; or NULL, which leaves the files with no values
 *
 * If it is of another sampler, call this right after pcm_sampler_hand_over().
 */
void pcm_files_switch(struct pcm_loader *loader)
{
	const struct pcm_tree *old = pcm_shown ? pcm_shown->tree : NULL;
	struct pcm_tree *tree = loader ? loader->tree : NULL;
	bool same_sampler = old && tree && old->sampler == tree->sampler;
	struct pcm_file *file;
	struct pcm_dir *dir;
	unsigned long id;
	unsigned int i;

	lockdep_assert_held(&pcm_values_lock);

	if (old && !same_sampler) {
		carry_totals(true);
		pcm_sequence_base += windows_of(old->sampler);
	}
	xa_for_each(&dirs, id, dir) {
		dir->source = NULL;
		list_for_each_entry(file, &dir->files, node) {
			file->metric = NULL;
			file->wanted &= !tree;
		}
	}

	pcm_shown = loader;
	for (i = 0; tree && i < tree->nr_nodes; i++) {
		dir_of(&tree->nodes[i])->source = &tree->nodes[i];
		visit_files(tree, &tree->nodes[i], bind_file);
	}
	if (tree && !same_sampler)
		carry_totals(false);
}

/* Removal waits for readers, so pcm_values_lock must not be held. */
static void prune_dir(struct pcm_dir *dir, bool all)
{
	struct pcm_file *file, *next;
	bool in_use = false;

	list_for_each_entry_safe(file, next, &dir->files, node) {
		if (file->wanted && !all) {
			in_use = true;
			continue;
		}
		if (file->visible)
			sysfs_remove_file(dir->kobj, &file->attr);
		file->visible = false;
		/* The totals of raw events are not kept: any number of names may come. */
		if (all || file->show != pcm_show_total ||
		    strstarts(file->name, "event_")) {
			list_del(&file->node);
			kfree(file);
		}
	}
	if (!in_use && dir->kobj) {
		kobject_del(dir->kobj);
		kobject_put(dir->kobj);
		dir->kobj = NULL;
	}
}

void pcm_files_prune(void)
{
	struct pcm_dir *dir;
	unsigned long id;

	xa_for_each(&dirs, id, dir)
		prune_dir(dir, false);
}

void pcm_files_exit(void)
{
	struct pcm_dir *dir;
	unsigned long id;

	xa_for_each(&dirs, id, dir) {
		prune_dir(dir, true);
		kfree(dir);
	}
	xa_destroy(&dirs);
}
