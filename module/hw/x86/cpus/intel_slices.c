// SPDX-License-Identifier: GPL-2.0
/*
 * The L3 slices of Intel CPUs: CBos on a ring, CHAs on a mesh.
 *
 * Up to Skylake-SP a box has one filter, config1, so it can count the lookups
 * that hit or those that miss, but not both.
 */
#include "intel.h"

/* Counter 0 alone can count occupancy; this event counts when it is not 0. */
#define NOT_EMPTY(queue, box) \
	PLUS(queue##_BUSY, 0x0100001f, box "COUNTER0_OCCUPANCY:c1")

/* The table of requests has the same unit masks for both of its events. */
#define TOR(queue, box, mask, name, ...)				\
	PLUS(queue##_OCCUPANCY, (mask) | 0x36, box "TOR_OCCUPANCY." name, \
	     __VA_ARGS__),						\
	PLUS(queue##_INSERTS, (mask) | 0x35, box "TOR_INSERTS." name,	\
	     __VA_ARGS__)

#define INGRESS_QUEUE(box, name)					\
	PLUS(INGRESS_OCCUPANCY, 0x0111, box name "_OCCUPANCY.IRQ"),	\
	PLUS(INGRESS_INSERTS, 0x0113, box name "_INSERTS.IRQ"),		\
	NOT_EMPTY(INGRESS, box)

/* The kernel loads the state filter only for a few masks: not for 0x0f. */
#define LOOKUPS(box, hit_states, miss_state)				\
	PLUS(SLICE_HITS, 0x0334, box "LLC_LOOKUP.DATA_READ",		\
	     .config1 = (hit_states)),					\
	PLUS(SLICE_MISSES, 0x0334, box "LLC_LOOKUP.DATA_READ",		\
	     .config1 = (miss_state))

/* Rings */

#define CBO	"UNC_C_"

#define RING(ring, name, event, up, up_name, down, down_name)		\
	PLUS(ring##_RING_UP, (up) << 8 | (event),			\
	     CBO "RING_" name "_USED." up_name),			\
	PLUS(ring##_RING_DOWN, (down) << 8 | (event),			\
	     CBO "RING_" name "_USED." down_name)

#define RINGS(...)							\
	RING(ADDRESS, "AD", 0x1b, __VA_ARGS__),				\
	RING(ACK, "AK", 0x1c, __VA_ARGS__),				\
	RING(DATA, "BL", 0x1d, __VA_ARGS__)

#define DATA_READS(filter)						\
	TOR(READ, CBO, 0x0100, "OPCODE", .config1 = (filter)),		\
	NOT_EMPTY(READ, CBO),						\
	TOR(MISS, CBO, 0x0300, "MISS_OPCODE", .config1 = (filter)),	\
	NOT_EMPTY(MISS, CBO)

#define OPCODE_DATA_READ	0x182ULL

const struct pcm_term pcm_cbo_common[] = {
	PLUS(SLICE_CLOCKS, 0x0000, CBO "CLOCKTICKS"),
	PLUS(SLICE_WRITEBACKS, 0x0137, CBO "LLC_VICTIMS.M_STATE"),
	INGRESS_QUEUE(CBO, "RxR"),
	TOR(REQUEST, CBO, 0x0800, "ALL"),
	NOT_EMPTY(REQUEST, CBO),
	{}
};

const struct pcm_term pcm_snbep_rings[] = {
	RINGS(0x03, "UP_EVEN+UP_ODD", 0x0c, "DOWN_EVEN+DOWN_ODD"),
	PLUS(INVALIDATE_RING_ODD, 0x0a1e, CBO "RING_IV_USED.UP_ODD+DOWN_ODD"),
	PLUS(INVALIDATE_RING_EVEN, 0x051e,
	     CBO "RING_IV_USED.UP_EVEN+DOWN_EVEN"),
	{}
};

const struct pcm_term pcm_snbep_cbo[] = {
	LOOKUPS(CBO, 0x780000, 0x040000),
	DATA_READS(OPCODE_DATA_READ << 23),
	PLUS(SLICE_BOUNCES, 0x0e05, CBO "RING_BOUNCES.AK_CORE+BL_CORE+IV_CORE"),
	{}
};

/* No masks are documented for the odd and even invalidate rings. */
const struct pcm_term pcm_ivt_cbo[] = {
	LOOKUPS(CBO, 0x7c0000, 0x020000),
	DATA_READS(OPCODE_DATA_READ << 52),
	PLUS(SLICE_BOUNCES, 0x1c05, CBO "RING_BOUNCES.AK+BL+IV"),
	RINGS(0x33, "UP", 0xcc, "DOWN"),
	{}
};

const struct pcm_term pcm_hsx_cbo[] = {
	LOOKUPS(CBO, 0xfc0000, 0x020000),
	DATA_READS(OPCODE_DATA_READ << 52),
	PLUS(SLICE_BOUNCES, 0x1605, CBO "RING_BOUNCES.AK+BL+IV"),
	{}
};

const struct pcm_term pcm_client_cbo[] = {
	HIT_RATE(0x8f34, "UNC_CBO_CACHE_LOOKUP.ANY_MESI",
		 0x8834, "UNC_CBO_CACHE_LOOKUP.ANY_I"),
	{}
};

/* Meshes. Their four directions do not map onto a ring's two. */

#define CHA	"UNC_CHA_"

#define MESH_BOUNCES(vertical, horizontal)				\
	PLUS(SLICE_BOUNCES, vertical, CHA "RING_BOUNCES_VERT.AK+BL+IV"), \
	PLUS(SLICE_BOUNCES, horizontal, CHA "RING_BOUNCES_HORZ.AK+BL+IV")

/* Each queue's filter also selects both local and remote memory. */
#define SKX_DATA_READS		0x0004043300000000
#define SKX_ANY_OPCODE		0x0000003b00000000

const struct pcm_term pcm_skx_cha[] = {
	PLUS(SLICE_CLOCKS, 0x0000, CHA "CLOCKTICKS"),
	LOOKUPS(CHA, 0x1e00000, 0x020000),
	PLUS(SLICE_WRITEBACKS, 0x0137, CHA "LLC_VICTIMS.TOTAL_M"),
	MESH_BOUNCES(0x0ea0, 0x0ea1),
	INGRESS_QUEUE(CHA, "RxC"),
	TOR(READ, CHA, 0x3100, "IA_HIT_DRD+IA_MISS_DRD",
	    .config1 = SKX_DATA_READS),
	TOR(MISS, CHA, 0x2100, "IA_MISS_DRD", .config1 = SKX_DATA_READS),
	TOR(REQUEST, CHA, 0x3100, "IA", .config1 = SKX_ANY_OPCODE),
	{}
};

const struct pcm_term pcm_icx_cha[] = {
	PLUS(SLICE_CLOCKS, 0x0000, CHA "CLOCKTICKS"),
	HIT_RATE(0x1bc10000ff34, CHA "LLC_LOOKUP.DATA_READ",
		 0x1bc100000134, CHA "LLC_LOOKUP.DATA_READ_MISS"),
	PLUS(SLICE_WRITEBACKS, 0x0137, CHA "LLC_VICTIMS.M_STATE"),
	MESH_BOUNCES(0x0eaa, 0x0eac),
	INGRESS_QUEUE(CHA, "RxC"),
	TOR(REQUEST, CHA, 0xc001ff00000100, "IA"),
	{}
};

/* From Sapphire Rapids on, no such event is documented. */
const struct pcm_term pcm_cha_busy[] = {
	NOT_EMPTY(READ, CHA),
	NOT_EMPTY(MISS, CHA),
	NOT_EMPTY(REQUEST, CHA),
	{}
};

const struct pcm_term pcm_spr_cha[] = {
	PLUS(SLICE_CLOCKS, 0x0001, CHA "CLOCKTICKS"),
	HIT_RATE(0x1fc10000ff34, CHA "LLC_LOOKUP.DATA_READ_ALL",
		 0x1fc100000134, CHA "LLC_LOOKUP.DATA_READ_MISS"),
	PLUS(SLICE_WRITEBACKS, 0x0137, CHA "LLC_VICTIMS.TOTAL_M"),
	TOR(REQUEST, CHA, 0xc001ff0000ff00, "ALL"),
	{}
};

const struct pcm_term pcm_cha_core_reads[] = {
	TOR(READ, CHA, 0xc817ff00000100, "IA_DRD"),
	TOR(MISS, CHA, 0xc817fe00000100, "IA_MISS_DRD"),
	{}
};

/* Atom cores read with another opcode. */
const struct pcm_term pcm_cha_atom_reads[] = {
	TOR(READ, CHA, 0xc827ff00000100, "IA_DRD_OPT"),
	TOR(MISS, CHA, 0xc827fe00000100, "IA_MISS_DRD_OPT"),
	{}
};
