// SPDX-License-Identifier: GPL-2.0
#include <linux/topology.h>

typeof(per_cpu_llc_id) *probe = per_cpu_llc_id;
