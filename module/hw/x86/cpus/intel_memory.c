// SPDX-License-Identifier: GPL-2.0
/* What the memory controllers of Intel CPUs count, and the homes of memory. */
#include "intel.h"

/* Traffic */

const struct pcm_term pcm_nhm_memory[] = {
	LINES(MEM_READ, 0x072c, "UNC_QMC_NORMAL_READS.ANY"),
	LINES(MEM_WRITE, 0x072f, "UNC_QMC_WRITES.FULL_ANY"),
	{}
};

/* A server's commands to read and to write a line */
#define CAS(mul, reads, writes, count, read, write, ...)		\
	TIMES(mul, reads, read, "UNC_M_CAS_" count ".RD", __VA_ARGS__),	\
	TIMES(mul, writes, write, "UNC_M_CAS_" count ".WR", __VA_ARGS__)
#define SNBEP_CAS(...)	CAS(__VA_ARGS__, "COUNT", 0x0304, 0x0c04)
#define ICX_CAS(...)	CAS(__VA_ARGS__, "COUNT", 0x0f04, 0x3004)
#define SPR_CAS(...)	CAS(__VA_ARGS__, "COUNT", 0xcf05, 0xf005)
#define GNR_CAS(mul, reads, writes, ...)				\
	CAS(mul, reads, writes, "COUNT_SCH0", 0xcf05, 0xf005, __VA_ARGS__), \
	CAS(mul, reads, writes, "COUNT_SCH1", 0xcf06, 0xf006, __VA_ARGS__)

#define TRAFFIC(cas)	cas(PCM_LINE_BYTES, MEM_READ, MEM_WRITE)

const struct pcm_term pcm_snbep_memory[] = { TRAFFIC(SNBEP_CAS), {} };
const struct pcm_term pcm_icx_memory[] = { TRAFFIC(ICX_CAS), {} };
const struct pcm_term pcm_spr_memory[] = { TRAFFIC(SPR_CAS), {} };
const struct pcm_term pcm_gnr_memory[] = { TRAFFIC(GNR_CAS), {} };

const struct pcm_term pcm_snb_memory[] = {
	LINES(MEM_READ, 0x01, "data_reads"),
	LINES(MEM_WRITE, 0x02, "data_writes"),
	{}
};

const struct pcm_term pcm_tgl_memory[] = {
	LINES(MEM_READ, 0x20ff, "UNC_MC0_RDCAS_COUNT_FREERUN"),
	LINES(MEM_WRITE, 0x30ff, "UNC_MC0_WRCAS_COUNT_FREERUN"),
	{}
};

/* Here the free-running counters count commands of either 32 or 64 bytes. */
const struct pcm_term pcm_mtl_memory[] = {
	TIMES(32, MEM_READ, 0x3a, "UNC_M_RD_DATA"),
	TIMES(32, MEM_WRITE, 0x3b, "UNC_M_WR_DATA"),
	{}
};

/* Use of the bus and of rows. At 16 bytes a clock, a line takes the bus for four. */

#define USE(cas, ...)							\
	cas(4, MEM_BUS_USED, MEM_BUS_USED, ##__VA_ARGS__),		\
	cas(1, MEM_ACCESSES, MEM_ACCESSES, ##__VA_ARGS__)

const struct pcm_term pcm_hsx_memory_use[] = {
	FIXED_CLOCK(1, MEM_CLOCKS, "UNC_M_CLOCKTICKS_F"),
	USE(SNBEP_CAS),
	PLUS(MEM_ACTIVATES, 0x0b01, "UNC_M_ACT_COUNT.RD+WR+BYP"),
	PLUS(MEM_CONFLICTS, 0x0102, "UNC_M_PRE_COUNT.PAGE_MISS"),
	{}
};

const struct pcm_term pcm_skx_read_queue[] = {
	CLOCKS(MEM_READ_OCCUPANCY, 0x0080, "UNC_M_RPQ_OCCUPANCY"),
	PLUS(MEM_READ_INSERTS, 0x0010, "UNC_M_RPQ_INSERTS"),
	{}
};

/* One of the two read queues is a fair sample. */
const struct pcm_term pcm_icx_memory_use[] = {
	FIXED_CLOCK(2, MEM_CLOCKS, "UNC_M_HCLOCKTICKS"),
	USE(ICX_CAS),
	PLUS(MEM_ACTIVATES, 0x0b01, "UNC_M_ACT_COUNT.ALL"),
	PLUS(MEM_CONFLICTS, 0x0c02, "UNC_M_PRE_COUNT.PAGE_MISS"),
	CLOCKS(MEM_READ_OCCUPANCY, 0x0080, "UNC_M_RPQ_OCCUPANCY_PCH0"),
	PLUS(MEM_READ_INSERTS, 0x0110, "UNC_M_RPQ_INSERTS.PCH0"),
	{}
};

/* No source says at which rate the fixed counter runs here, or the read queue. */
const struct pcm_term pcm_spr_memory_use[] = {
	CLOCKS(MEM_CLOCKS, 0x0101, "UNC_M_CLOCKTICKS"),
	USE(SPR_CAS),
	PLUS(MEM_ACTIVATES, 0xff02, "UNC_M_ACT_COUNT.ALL"),
	PLUS(MEM_CONFLICTS, 0x3303, "UNC_M_PRE_COUNT.RD+WR"),
	{}
};

#define NO_ROOM		.flags = PCM_TERM_NO_ROOM

const struct pcm_term pcm_gnr_memory_use[] = {
	PLUS(MEM_CLOCKS, 0x0101, "UNC_M_CLOCKTICKS", NO_ROOM),
	USE(GNR_CAS, NO_ROOM),
	PLUS(MEM_ACTIVATES, 0xf702, "UNC_M_ACT_COUNT.ALL", NO_ROOM),
	PLUS(MEM_CONFLICTS, 0xf303, "UNC_M_PRE_COUNT.RD+WR", NO_ROOM),
	{}
};

/* A client's memory changes its clock, and so has no one peak. */
const struct pcm_term pcm_adl_memory_use[] = {
	PLUS(MEM_ACCESSES, 0x22, "UNC_M_CAS_COUNT_RD"),
	PLUS(MEM_ACCESSES, 0x23, "UNC_M_CAS_COUNT_WR"),
	PLUS(MEM_ACTIVATES, 0x26, "UNC_M_ACT_COUNT_TOTAL"),
	PLUS(MEM_CONFLICTS, 0x27, "UNC_M_PRE_COUNT_PAGE_MISS"),
	{}
};

/* Other kinds of memory */

const struct pcm_term pcm_hbm[] = {
	TIMES(32, HBM_READ, 0xcf05, "UNC_MCHBM_CAS_COUNT.RD"),
	TIMES(32, HBM_WRITE, 0xf005, "UNC_MCHBM_CAS_COUNT.WR"),
	{}
};

const struct pcm_term pcm_spr_cxl_writes[] = {
	TIMES(32, CXL_WRITE, 0x1002, "UNC_CXLCM_TxC_PACK_BUF_INSERTS.MEM_DATA"),
	{}
};

const struct pcm_term pcm_gnr_cxl_reads[] = {
	LINES(CXL_READ, 0x1041, "UNC_CXLCM_RxC_PACK_BUF_INSERTS.MEM_DATA"),
	{}
};

const struct pcm_term pcm_gnr_cxl_writes[] = {
	LINES(CXL_WRITE, 0x2002, "UNC_CXLDP_TxC_AGF_INSERTS.M2S_DATA"),
	{}
};

/* The requests that reach a memory's home, by the socket that they come from */

#define REQUESTS(event, name)						\
	LINES(MEM_LOCAL, 0x0100 | (event), name "REQUESTS.READS_LOCAL"), \
	LINES(MEM_REMOTE, 0x0200 | (event), name "REQUESTS.READS_REMOTE"), \
	LINES(MEM_LOCAL, 0x0400 | (event), name "REQUESTS.WRITES_LOCAL"), \
	LINES(MEM_REMOTE, 0x0800 | (event), name "REQUESTS.WRITES_REMOTE")

const struct pcm_term pcm_ha_requests[] = { REQUESTS(0x01, "UNC_H_"), {} };
const struct pcm_term pcm_cha_requests[] = { REQUESTS(0x50, "UNC_CHA_"), {} };
