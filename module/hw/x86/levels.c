// SPDX-License-Identifier: GPL-2.0
/* Reads temperatures and power limits, on a CPU that sees them, with interrupts off. */
#include <linux/bitops.h>

#include "hw/arch.h"
#include "hw/machine.h"
#include "hw/pmu.h"
#include "hw/polled.h"
#include "hw/x86/vendor.h"

static enum pcm_status read_temperature(u32 address, u8 sensor, u64 *degrees)
{
	u64 below;

	if (!pcm_sensor_read(address, sensor, &below) || below > pcm_tj_max)
		return PCM_STATUS_FAULTY;
	*degrees = pcm_tj_max - below;
	return PCM_STATUS_OK;
}

static enum pcm_status read_limit(u32 address, u64 field, u64 *limit)
{
	u64 value;

	if (pcm_register_read(address, &value) || value == PCM_NO_ANSWER)
		return PCM_STATUS_FAULTY;
	if (!(value & BIT_ULL(fls64(field))))
		return PCM_STATUS_OFFLINE;
	*limit = (value & field) >> __ffs64(field);
	return PCM_STATUS_OK;
}

/* Sets @level only if it returns PCM_STATUS_OK. */
enum pcm_status pcm_level_read(const struct pcm_spec *spec, u64 now, u64 *level)
{
	switch (spec->source) {
	case PCM_SOURCE_CORE_TEMPERATURE:
		return read_temperature(spec->config[0], PCM_SOURCE_CORE_SENSOR, level);
	case PCM_SOURCE_PKG_TEMPERATURE:
		return read_temperature(spec->config[0], PCM_SOURCE_PKG_SENSOR, level);
	case PCM_SOURCE_POLLED_TEMPERATURE:
		return pcm_polled_read(now, level);
	default:
		return read_limit(spec->config[0], spec->config[1], level);
	}
}
