// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include "fault.h"
#include "module.h"

void fault_msr(const char *instance, enum rig_fault kind, uint32_t address,
	       uint64_t value)
{
	rig_call(&(struct rig_request) {
		.op = kind,
		.unit = rig_unit(instance),
		.arg = { RIG_BUS_MSR, address, address, (int64_t)value },
	});
}

void fault_pci(enum rig_fault kind, uint32_t first, uint32_t size)
{
	rig_call(&(struct rig_request) {
		.op = kind,
		.arg = { RIG_BUS_PCI, first, first + size - 1 },
	});
}

void fault_stall(unsigned int cpu, int64_t ns)
{
	run_on_cpu(cpu);
	rig_call(&(struct rig_request){ .op = RIG_FAULT_STALL, .time = ns });
}

uint64_t fault_hits(void)
{
	struct rig_request request = { .op = RIG_FAULT_HITS };

	rig_call(&request);
	return (uint64_t)request.value;
}

void fault_clear(void)
{
	rig_call(&(struct rig_request){ .op = RIG_FAULT_CLEAR });
}

void machine_mend(void)
{
	fault_clear();
	rig_set_latency(RIG_ANY, RIG_ANY, 0);
	rig_steady(false);
	if (module_loaded() && module_unload())
		errx(1, "cannot unload pcm");
	klog_mark();
}
