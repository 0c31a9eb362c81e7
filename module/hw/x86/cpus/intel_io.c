// SPDX-License-Identifier: GPL-2.0
/* What Intel's servers count of their devices: at the PCIe stacks, and in the L3. */
#include "intel.h"

/* A count is four bytes. @ports selects every port, and every class of traffic. */
#define STACK(ports, parts)						\
	TIMES(4, IO_READ, (ports) | 0x0483,				\
	      "UNC_IIO_DATA_REQ_OF_CPU.MEM_READ." parts),		\
	TIMES(4, IO_WRITE, (ports) | 0x0183,				\
	      "UNC_IIO_DATA_REQ_OF_CPU.MEM_WRITE." parts),		\
	TIMES(4, MMIO_READ, (ports) | 0x04c0,				\
	      "UNC_IIO_DATA_REQ_BY_CPU.MEM_READ." parts),		\
	TIMES(4, MMIO_WRITE, (ports) | 0x01c0,				\
	      "UNC_IIO_DATA_REQ_BY_CPU.MEM_WRITE." parts)

#define FOUR_PARTS	"PART0+PART1+PART2+PART3"
#define EIGHT_PARTS	FOUR_PARTS "+PART4+PART5+PART6+PART7"

const struct pcm_term pcm_skx_stack[] = { STACK(0x70f000000000, FOUR_PARTS), {} };
const struct pcm_term pcm_icx_stack[] = { STACK(0x70ff000000000, EIGHT_PARTS), {} };

/* DDIO. Up to Skylake-SP a slice has one filter, so reads and writes take turns. */

#define CBO_DDIO(what, control, modifier, filter)			\
	PLUS(DDIO_##what##_HITS, (control) | 0x0135,			\
	     "UNC_C_TOR_INSERTS.OPCODE" modifier, .config1 = (filter)),	\
	MINUS(DDIO_##what##_HITS, (control) | 0x0335,			\
	      "UNC_C_TOR_INSERTS.MISS_OPCODE" modifier, .config1 = (filter)), \
	PLUS(DDIO_##what##_MISSES, (control) | 0x0335,			\
	     "UNC_C_TOR_INSERTS.MISS_OPCODE" modifier, .config1 = (filter))

/* Cores write with the same opcode, so devices are told by their thread id. */
#define FILTER_BY_THREAD	BIT(19)
#define DEVICES_THREAD		0x3e

const struct pcm_term pcm_hsx_ddio[] = {
	CBO_DDIO(READ, 0, "", 0x19eULL << 52),
	CBO_DDIO(WRITE, FILTER_BY_THREAD, ":tid", 0x1c8ULL << 52 | DEVICES_THREAD),
	{}
};

#define SKX_DDIO(what, filter)						\
	PLUS(DDIO_##what##_HITS, 0x1435, "UNC_CHA_TOR_INSERTS.IO_HIT",	\
	     .config1 = (filter)),					\
	PLUS(DDIO_##what##_MISSES, 0x2435, "UNC_CHA_TOR_INSERTS.IO_MISS", \
	     .config1 = (filter))

const struct pcm_term pcm_skx_ddio[] = {
	SKX_DDIO(READ, 0x43c33ULL << 32), SKX_DDIO(WRITE, 0x49033ULL << 32), {}
};

const struct pcm_term pcm_icx_ddio[] = {
	PLUS(DDIO_READ_HITS, 0xc8f3fd00000435, "UNC_CHA_TOR_INSERTS.IO_HIT_PCIRDCUR"),
	PLUS(DDIO_READ_MISSES, 0xc8f3fe00000435, "UNC_CHA_TOR_INSERTS.IO_MISS_PCIRDCUR"),
	PLUS(DDIO_WRITE_HITS, 0xcc43fd00000435, "UNC_CHA_TOR_INSERTS.IO_HIT_ITOM"),
	PLUS(DDIO_WRITE_MISSES, 0xcc43fe00000435, "UNC_CHA_TOR_INSERTS.IO_MISS_ITOM"),
	{}
};
