// SPDX-License-Identifier: GPL-2.0
/* The contents of an instance's files. Reading touches no hardware. */
#include <linux/sysfs.h>

#include "sysfs.h"

/* Covers the view that is shown, and all that files take from it. */
DEFINE_MUTEX(pcm_sysfs_lock);

/* NULL while the sysfs sampler is stopped */
struct pcm_view *pcm_shown_view;

/* The windows of all earlier samplers */
u64 pcm_sequence_base;

static bool evaluate(const struct pcm_metric *metric,
		     const struct pcm_view_node *source,
		     const struct pcm_window *window, struct pcm_result *result)
{
	if (!pcm_metric_eval(metric, &source->node, result))
		return false;
	if (result->known && !window->aligned && pcm_metric_is_count(metric))
		result->status |= BIT(PCM_STATUS_ESTIMATED);
	return true;
}

static ssize_t emit_number(char *page, pcm_u128 value, unsigned int decimals)
{
	char text[PCM_NUMBER_MAX];

	pcm_format(text, value, decimals);
	return sysfs_emit(page, "%s\n", text);
}

static struct pcm_window load_window(const struct pcm_dir *dir)
{
	if (!dir->source)
		return (struct pcm_window){};
	return pcm_view_load_window(pcm_shown_view, dir->source);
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
	struct pcm_view_node *source = file->dir->source;
	pcm_u128 total = file->carried;

	if (file->metric) {
		pcm_view_load_totals(pcm_shown_view, source, false);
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
				      pcm_shown_view->sampler->opening_tick);
	return sysfs_emit(page, "%llu\n", dir->sequence);
}

ssize_t pcm_show_status(const struct pcm_file *file, char *page)
{
	const struct pcm_view_node *source = file->dir->source;
	struct pcm_window window = load_window(file->dir);
	struct pcm_result result;
	unsigned int i, word;
	int length = 0;

	if (!source)
		return sysfs_emit(page, "disabled\n");

	for (i = 0; i < pcm_shown_view->nr_metrics; i++) {
		const struct pcm_metric *metric = pcm_shown_view->metrics[i];

		if (!evaluate(metric, source, &window, &result))
			continue;
		/* The last bytes of the page are kept for the newline. */
		for (word = 0; word < PCM_NR_STATUSES; word++)
			if (result.status & BIT(word))
				length += scnprintf(page + length,
						    PAGE_SIZE - 2 - length,
						    "%s%s:%s", length ? " " : "",
						    metric->name,
						    pcm_status_names[word]);
	}
	return length + sysfs_emit_at(page, length, "%s\n", length ? "" : "ok");
}
