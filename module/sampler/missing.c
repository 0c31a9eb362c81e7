// SPDX-License-Identifier: GPL-2.0
/* Says why a metric that was asked for is on no instance. */
#include "hw/arch.h"
#include "hw/machine.h"
#include "sampler/tree.h"

static const char *const reason_texts[PCM_NR_REASONS] = {
	[PCM_REASON_NOT_ON_MODEL] =
		"this CPU model has no such counter",
	[PCM_REASON_UNKNOWN_MODEL] =
		"pcm does not know this CPU model, and does not guess; try a newer pcm",
	[PCM_REASON_NO_PMU] =
		"the kernel found no core PMU; a virtual machine needs one from its hypervisor (QEMU: -cpu host,pmu=on)",
	[PCM_REASON_PMU_STUCK] =
		"the core PMU's counters never move; the hypervisor only pretends to have them",
	[PCM_REASON_HYPERVISOR] =
		"the hypervisor does not pass this counter on; measure on the host",
	[PCM_REASON_NO_DRIVER] =
		"the kernel's driver for it is not loaded, or is older than this CPU; modprobe "
		PCM_UNCORE_DRIVERS ", or use a newer kernel",
	[PCM_REASON_NO_DEVICE] =
		"the uncore driver has no device for it; look for a BIOS setting that hides performance devices, or reload the driver if one was unbound",
	[PCM_REASON_NO_REGISTER] =
		"its register is absent or does not count on this machine",
	[PCM_REASON_LEFT_FOR_PERF] =
		"the default groups leave its counter to perf; add the cache group, or use a raw event",
	[PCM_REASON_CPU_EXCLUDED] =
		"only a CPU that is not sampled can read it; add the first CPU of each socket to the CPU list",
	[PCM_REASON_BOX_FULL] =
		"other metrics take all the counters of its box",
	[PCM_REASON_NOT_FITTED] =
		"this machine has no such memory, or its kernel is older than 6.11",
};

const char *pcm_reason_text(enum pcm_reason reason)
{
	return reason_texts[reason];
}

static bool is_counted(const struct pcm_tree *tree, unsigned int quantity)
{
	unsigned int i;

	for (i = 0; i < tree->nr_nodes; i++)
		if (tree->nodes[i].node.first[quantity])
			return true;
	return false;
}

/*
 * Looks through a list of operands for one that planning had to leave out, and
 * sets @reason. Returns false if one is needed that the CPU tables lack: then no
 * remedy would bring the metric.
 */
static bool find_reason(const struct pcm_tree *tree, const u16 *operand,
			u8 *reason)
{
	for (; *operand; operand++) {
		unsigned int quantity = *operand & PCM_OPERAND_QUANTITY;
		u8 noted = READ_ONCE(tree->sampler->reasons[quantity]);

		if (is_counted(tree, quantity))
			continue;
		if (!noted && !(*operand & PCM_OPERAND_OPTIONAL))
			return false;
		*reason = *reason ?: noted;
	}
	return true;
}

/* The &enum pcm_reason for which the tree lacks @metric, or -1 if it has it */
int pcm_tree_missing(const struct pcm_tree *tree,
		     const struct pcm_metric *metric)
{
	if (metric->group >= PCM_NR_GROUPS ||
	    pcm_metric_exists(metric, &tree->nodes[0].node))
		return -1;

	for (; metric; metric = metric->alternative) {
		u8 reason = 0;

		if (find_reason(tree, metric->numerator, &reason) &&
		    find_reason(tree, metric->denominator, &reason) &&
		    find_reason(tree, metric->clock, &reason) && reason)
			return reason;
	}
	return pcm_model->name ? PCM_REASON_NOT_ON_MODEL :
				 PCM_REASON_UNKNOWN_MODEL;
}
