// SPDX-License-Identifier: GPL-2.0
#include <linux/topology.h>

static inline int probe(unsigned int cpu)
{
	return topology_amd_node_id(cpu);
}
