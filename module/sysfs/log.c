// SPDX-License-Identifier: GPL-2.0
/* Tells the kernel log which metrics have no file, and why. */
#include "sysfs/files.h"

static bool was_missing(const struct pcm_tree *before,
			const struct pcm_metric *metric, int reason)
{
	return before &&
	       before->sampler->settings.groups & BIT_ULL(metric->group) &&
	       pcm_tree_missing(before, metric) == reason;
}

static void log_reason(const struct pcm_tree *tree,
		       const struct pcm_tree *before, int reason)
{
	unsigned int i, count = 0;
	size_t length = 0;
	char names[400];

	for (i = 0; i < tree->nr_metrics; i++) {
		const struct pcm_metric *metric = tree->metrics[i];

		if (pcm_tree_missing(tree, metric) != reason ||
		    was_missing(before, metric, reason))
			continue;
		if (length + strlen(metric->name) + 2 > sizeof(names)) {
			pr_info("no%s: %s\n", names, pcm_reason_text(reason));
			length = 0;
		}
		length += scnprintf(names + length, sizeof(names) - length,
				    " %s", metric->name);
		count++;
	}
	if (count)
		pr_info("no%s: %s\n", names, pcm_reason_text(reason));
}

/* Logs what @tree lacks, unless the tree @before it lacked that too. */
void pcm_log_missing(const struct pcm_tree *tree, const struct pcm_tree *before)
{
	int reason;

	for (reason = 0; reason < PCM_NR_REASONS; reason++)
		log_reason(tree, before, reason);
}
