/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The devices of a server's six PCIe stacks. Stack 1 of each socket has an NVMe
 * drive, stack 2 of the first socket a network card of two ports, and the rest
 * nothing.
 */
#ifndef RIG_STACKS_H
#define RIG_STACKS_H

#include "machine.h"

#define STACKS			6
/* How far the root bus of a stack lies below the die's own */
#define STACK_DEPTH(n)		(4 * (STACKS - (n)))
#define ROOT_BUS(n)		BUSES_BELOW(STACK_DEPTH(n))
#define PORT_BUS(n)		BUSES_BELOW(STACK_DEPTH(n) - 1)

static bool is_first_die(const struct unit *die)
{
	return !die->node;
}

#define ROOT_PORT(n, id) \
	{ ROOT_BUS(n) + PCI_AT(2, 0), id, .class = 0x060400 }
#define NETWORK_PORT(function)						\
	{ PORT_BUS(2) + PCI_AT(0, function), 0x1017, 0x15b3,		\
	  .class = 0x020000, .present = is_first_die }

#define STACK_DEVICES(port_id)						\
	ROOT_PORT(1, port_id), ROOT_PORT(2, port_id),			\
	{ PORT_BUS(1) + PCI_AT(0, 0), 0xa80a, 0x144d, .class = 0x010802 },\
	NETWORK_PORT(0), NETWORK_PORT(1)

#endif
