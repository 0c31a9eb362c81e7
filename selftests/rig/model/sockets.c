// SPDX-License-Identifier: GPL-2.0
/*
 * QEMU always boots on socket 0. With "-o boot_socket=N", the CPUs say that
 * they are on their socket's number XOR N, and units.c numbers them likewise.
 * Only a kernel that takes its topology from CPUID believes it: up to 6.8.
 */
#include "model.h"

#define LEAF_TOPOLOGY 0xb

static void renumber(const struct unit *cpu, uint32_t leaf, uint32_t subleaf,
		     uint32_t out[4])
{
	if (leaf == LEAF_TOPOLOGY)
		out[EDX] = cpu->index;
}

static const struct extension sockets = {
	.cpuid = renumber,
};

EXTENSION(sockets)
