// SPDX-License-Identifier: GPL-2.0
#include <linux/topology.h>

typeof(get_llc_id) *probe = get_llc_id;
