// SPDX-License-Identifier: GPL-2.0
/* AMD's System Management Network, behind an index and a data register: only Tctl. */
#include <math.h>
#include "model.h"

#define SMN_INDEX	0x60
#define SMN_DATA	0x64
#define SMN_TCTL	0x59800
#define HOTTEST		100	/* degrees at a headroom of 0 */

struct window {
	const struct unit *die;
	uint32_t index;
};

static uint64_t read_index(struct reg *reg)
{
	return ((struct window *)reg->owner)->index;
}

static bool write_index(struct reg *reg, uint64_t value)
{
	((struct window *)reg->owner)->index = value;
	return true;
}

/* Either of two settings starts the scale at -49 degrees; the second socket has neither. */
static uint64_t read_data(struct reg *reg)
{
	const struct window *window = reg->owner;
	double degrees = HOTTEST - workload_rate(window->die, RIG_PKG_HEADROOM, host->now());
	uint64_t range = host->now() / NSEC_PER_SEC % 2 ? BIT(19) : BIT(16) | BIT(17);

	if (window->index != SMN_TCTL)
		return 0;
	if (window->die->node == 1)
		return lround(8 * degrees) << 21 | BIT(16);
	return lround(8 * (degrees + 49)) << 21 | range;
}

void smn_add(uint64_t root)
{
	for (struct unit **die = units[RIG_DIE]; *die; die++) {
		struct window *window = g_new0(struct window, 1);

		window->die = *die;
		bus_map((struct reg){ read_index, write_index, window }, *die, SPACE_PCI,
			root + SMN_INDEX);
		bus_map((struct reg){ read_data, NULL, window }, *die, SPACE_PCI,
			root + SMN_DATA);
	}
}
