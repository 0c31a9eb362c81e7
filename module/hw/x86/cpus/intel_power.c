// SPDX-License-Identifier: GPL-2.0
/* The registers that tell what holds an Intel CPU back: heat, and limits on power. */
#include "intel.h"

const struct pcm_term pcm_intel_temperatures[] = {
	{ PCM_MSR(TEMPERATURE, CORE, CORE_TEMPERATURE, 0x19c),
	  .condition = PCM_IF_CORE_TEMPERATURE },
	{ PCM_MSR(TEMPERATURE, SOCKET, PKG_TEMPERATURE, 0x1b1),
	  .condition = PCM_IF_PKG_TEMPERATURE },
	{}
};

#define LIMIT(quantity, field)						\
	{ PCM_MSR(quantity, SOCKET, LIMIT, 0x610), .config1 = (field),	\
	  .flags = PCM_TERM_POWER_UNIT }
#define LIMITS \
	LIMIT(POWER_LIMIT, 0x7fff), LIMIT(POWER_LIMIT_SHORT, 0x7fffULL << 32)

#define PACKAGE_THROTTLED \
	{ PCM_MSR(THROTTLED, SOCKET, STEPPED, 0x613), .flags = PCM_TERM_TIME_UNIT }

/* Where the board does not meter its memory, this would only ever be 0. */
#define DRAM_THROTTLED							\
	{ PCM_MSR(DRAM_THROTTLED, SOCKET, STEPPED, 0x61b),		\
	  .condition = PCM_IF_DRAM_RAPL, .flags = PCM_TERM_TIME_UNIT }

#define GRAPHICS							\
	{ PCM_MSR(GRAPHICS_ENERGY, SOCKET, STEPPED, 0x641),		\
	  .flags = PCM_TERM_ENERGY_UNIT | PCM_TERM_NONZERO }

#define PLATFORM(unit)							\
	{ PCM_MSR(PLATFORM_ENERGY, SOCKET, STEPPED, 0x64d),		\
	  .condition = PCM_IF_BOOT_SOCKET, .flags = (unit) | PCM_TERM_NONZERO }

/*
 * The reasons for which the cores are below the frequency that was asked for.
 * Their log bits stay set until they are written, so only the live ones are read.
 */
#define REASON(name, address, bits) \
	{ PCM_MSR(LIMIT_##name, SOCKET, FLAGS, address), .config1 = (bits) }
#define REASONS(address, thermal, power, current)			\
	{ PCM_MSR(LIMIT_CLOCKS, SOCKET, CLOCK, 0) },			\
	REASON(THERMAL, address, thermal), REASON(POWER, address, power), \
	REASON(CURRENT, address, current), REASON(PROCHOT, address, BIT(0))

#define TOO_HOT			BIT(1)
#define TOO_HOT_ON_AVERAGE	BIT(5)	/* from Skylake on */
#define REGULATOR_HOT		BIT(6)
#define REGULATOR_CURRENT	BIT(7)	/* from Skylake on */
#define PEAK_CURRENT		BIT(8)
#define CORE_POWER		BIT(9)	/* on Haswell */
#define PACKAGE_POWER		(BIT(10) | BIT(11))

/* Clients */

const struct pcm_term pcm_snb_power[] = { LIMITS, GRAPHICS, {} };

const struct pcm_term pcm_hsw_power[] = {
	LIMITS, GRAPHICS,
	REASONS(0x690, TOO_HOT | REGULATOR_HOT, CORE_POWER | PACKAGE_POWER,
		PEAK_CURRENT),
	{}
};

const struct pcm_term pcm_skl_power[] = {
	LIMITS, PACKAGE_THROTTLED, DRAM_THROTTLED, GRAPHICS,
	PLATFORM(PCM_TERM_ENERGY_UNIT),
	REASONS(0x64f, TOO_HOT | TOO_HOT_ON_AVERAGE | REGULATOR_HOT, PACKAGE_POWER,
		REGULATOR_CURRENT | PEAK_CURRENT),
	{}
};

/* Servers. Their power controllers count the reasons; see intel_boxes.c. */

const struct pcm_term pcm_xeon_power[] = {
	LIMITS, PACKAGE_THROTTLED, DRAM_THROTTLED, {}
};

/* The board's energy is in whole joules, whatever the unit register says. */
const struct pcm_term pcm_spr_power[] = {
	LIMITS, PACKAGE_THROTTLED, DRAM_THROTTLED, PLATFORM(0), {}
};

/* Limits are set through TPMI, and no source says that the MSR follows. */
const struct pcm_term pcm_gnr_power[] = { PACKAGE_THROTTLED, DRAM_THROTTLED, {} };

/* Atoms */

const struct pcm_term pcm_snr_power[] = { LIMITS, PACKAGE_THROTTLED, {} };

const struct pcm_term pcm_tnt_power[] = {
	LIMITS, PACKAGE_THROTTLED, DRAM_THROTTLED, GRAPHICS, {}
};
