// SPDX-License-Identifier: GPL-2.0
#include <linux/types.h>
#include <asm/amd/node.h>

typeof(amd_smn_read) *probe = amd_smn_read;
