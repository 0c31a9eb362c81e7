// SPDX-License-Identifier: GPL-2.0
#include <linux/topology.h>

typeof(amd_get_nb_id) *probe = amd_get_nb_id;
