// SPDX-License-Identifier: GPL-2.0
/* The contents of an instance's files. Reading touches no hardware. */
#include <linux/kernel.h>
#include <linux/sysfs.h>

#include "sysfs/files.h"

/* Covers the tree that is shown, and all that files take from it. */
DEFINE_MUTEX(pcm_values_lock);

/* NULL while the sysfs sampler is stopped */
struct pcm_loader *pcm_shown;

/* The windows of all earlier samplers */
u64 pcm_sequence_base;

static bool evaluate(const struct pcm_metric *metric,
		     const struct pcm_tree_node *source,
		     const struct pcm_window *window, struct pcm_result *result)
{
	if (!pcm_metric_eval(metric, &source->node, result))
		return false;
	if (result->known && !window->aligned && pcm_metric_is_count(metric))
		result->status |= BIT(PCM_STATUS_ESTIMATED);
	return true;
}

/* Rounds a fixed-point number, whose whole part may need more than 64 bits. */
static ssize_t emit_number(char *page, pcm_u128 value, unsigned int decimals)
{
	const u64 eighteen_digits = 1000000000000000000;
	u64 one = int_pow(10, decimals), high, low, fraction;
	pcm_u128 whole = value >> PCM_FRACTION_BITS;
	int length;

	fraction = DIV_ROUND_CLOSEST((u32)value * one,
				     BIT_ULL(PCM_FRACTION_BITS));
	whole += fraction / one;
	high = pcm_divide(whole, eighteen_digits);
	low = whole - (pcm_u128)high * eighteen_digits;

	if (high)
		length = sysfs_emit(page, "%llu%018llu", high, low);
	else
		length = sysfs_emit(page, "%llu", low);
	if (decimals)
		length += sysfs_emit_at(page, length, ".%0*llu", decimals,
					fraction % one);
	return length + sysfs_emit_at(page, length, "\n");
}

static struct pcm_window load_window(const struct pcm_dir *dir)
{
	if (!dir->source)
		return (struct pcm_window){};
	return pcm_load_window(pcm_shown, dir->source);
}

ssize_t pcm_show_value(const struct pcm_file *file, char *page)
{
	struct pcm_window window = load_window(file->dir);
	struct pcm_result result;

	if (!file->metric ||
	    !evaluate(file->metric, file->dir->source, &window, &result) ||
	    !result.known)
		return -ENODATA;
	return emit_number(page, result.value, file->metric->decimals);
}

ssize_t pcm_show_total(const struct pcm_file *file, char *page)
{
	struct pcm_tree_node *source = file->dir->source;
	pcm_u128 total = file->carried;

	if (file->metric) {
		pcm_load_totals(pcm_shown, source, false);
		total += pcm_metric_total(file->metric, &source->node);
	}
	return emit_number(page, total, file->decimals);
}

ssize_t pcm_show_window(const struct pcm_file *file, char *page)
{
	struct pcm_window window = load_window(file->dir);

	return window.ns ? sysfs_emit(page, "%llu\n", window.ns) : -ENODATA;
}

ssize_t pcm_show_sequence(const struct pcm_file *file, char *page)
{
	struct pcm_dir *dir = file->dir;
	struct pcm_window window = load_window(dir);

	if (window.ns)
		dir->sequence = max_t(u64, dir->sequence,
				      pcm_sequence_base + window.tick -
				      pcm_shown->tree->sampler->opening_tick);
	return sysfs_emit(page, "%llu\n", dir->sequence);
}

/* Adds a word for each bit of @status if they all fit, and returns whether they do. */
static bool add_words(char *page, size_t *length, size_t limit, const char *name,
		      u32 status)
{
	size_t end = *length;
	unsigned int word;

	for (word = 0; word < PCM_NR_STATUSES && end < limit; word++)
		if (status & BIT(word))
			end += snprintf(page + end, limit - end, "%s%s:%s",
					end ? " " : "", name, pcm_status_names[word]);
	if (end >= limit)
		return false;
	*length = end;
	return true;
}

/* A file holds one page. The metrics that do not fit are summed up as "more". */
ssize_t pcm_show_status(const struct pcm_file *file, char *page)
{
	const size_t limit = PAGE_SIZE - PCM_NR_STATUSES * sizeof(" more:estimated");
	const struct pcm_tree_node *source = file->dir->source;
	struct pcm_window window = load_window(file->dir);
	struct pcm_result result;
	size_t length = 0;
	unsigned int i;
	u32 more = 0;

	if (!source)
		return sysfs_emit(page, "disabled\n");

	for (i = 0; i < pcm_shown->tree->nr_metrics; i++) {
		const struct pcm_metric *metric = pcm_shown->tree->metrics[i];

		if (evaluate(metric, source, &window, &result) &&
		    (more ||
		     !add_words(page, &length, limit, metric->name, result.status)))
			more |= result.status;
	}
	add_words(page, &length, PAGE_SIZE, "more", more);
	return length + sysfs_emit_at(page, length, "%s\n", length ? "" : "ok");
}
