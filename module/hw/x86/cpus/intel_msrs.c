// SPDX-License-Identifier: GPL-2.0
/* The free-running counters of Intel CPUs: SMIs, idle states and energy. */
#include "intel.h"

const struct pcm_term pcm_intel_smi[] = {
	{ PCM_MSR(SMI, CPU, BROADCAST, 0x34) },
	{}
};

#define CC3	{ PCM_MSR(CORE_C3, CORE, RESIDENCY, 0x3fc) }
#define CC6	{ PCM_MSR(CORE_C6, CORE, RESIDENCY, 0x3fd) }
#define CC7	{ PCM_MSR(CORE_C7, CORE, RESIDENCY, 0x3fe) }
#define PC2	{ PCM_MSR(PKG_C2, SOCKET, RESIDENCY, 0x60d) }
#define PC3	{ PCM_MSR(PKG_C3, SOCKET, RESIDENCY, 0x3f8) }
#define PC6	{ PCM_MSR(PKG_C6, SOCKET, RESIDENCY, 0x3f9) }
#define PC7	{ PCM_MSR(PKG_C7, SOCKET, RESIDENCY, 0x3fa) }
#define PC8	{ PCM_MSR(PKG_C8, SOCKET, RESIDENCY, 0x630) }
#define PC9	{ PCM_MSR(PKG_C9, SOCKET, RESIDENCY, 0x631) }
#define PC10	{ PCM_MSR(PKG_C10, SOCKET, RESIDENCY, 0x632) }

/*
 * Core C1 and package C0 are what the other states leave, so a state that is
 * missing here makes them wrong. A client therefore has each state that the
 * kernel's cstate PMU or turbostat gives it. Servers follow turbostat, since
 * the PMU lends them a client's states.
 */
const struct pcm_term pcm_nhm_states[] = { CC3, CC6, PC3, PC6, PC7, {} };
const struct pcm_term pcm_snb_states[] = {
	CC3, CC6, CC7, PC2, PC3, PC6, PC7, {}
};

const struct pcm_term pcm_skl_states[] = {
	CC3, CC6, CC7, PC2, PC3, PC6, PC7, PC8, PC9, PC10, {}
};

const struct pcm_term pcm_icl_states[] = {
	CC6, CC7, PC2, PC3, PC6, PC7, PC8, PC9, PC10, {}
};

const struct pcm_term pcm_adl_states[] = {
	CC6, CC7, PC2, PC3, PC6, PC8, PC10, {}
};

const struct pcm_term pcm_lnl_states[] = { CC6, CC7, PC2, PC3, PC6, PC10, {} };
const struct pcm_term pcm_ptl_states[] = { CC6, CC7, PC2, PC6, PC10, {} };
const struct pcm_term pcm_bdx_states[] = { CC3, CC6, PC2, PC3, PC6, {} };
const struct pcm_term pcm_skx_states[] = { CC6, PC2, PC6, {} };
const struct pcm_term pcm_core_c6_only[] = { CC6, {} };

/* Package C6 is where others have C7. */
const struct pcm_term pcm_slm_states[] = {
	CC6, { PCM_MSR(PKG_C6, SOCKET, RESIDENCY, 0x3fa) }, {}
};

#define ENERGY(domain, address)						\
	{ PCM_MSR(domain##_ENERGY, SOCKET, STEPPED, address),		\
	  .flags = PCM_TERM_ENERGY_UNIT | PCM_TERM_NONZERO }

#define PACKAGE_RAPL	ENERGY(PACKAGE, 0x611)
#define DRAM_RAPL	ENERGY(DRAM, 0x619)
#define CORES_RAPL	ENERGY(CORE, 0x639)

const struct pcm_term pcm_package_energy[] = { PACKAGE_RAPL, {} };
const struct pcm_term pcm_snb_energy[] = { PACKAGE_RAPL, CORES_RAPL, {} };
const struct pcm_term pcm_full_energy[] = {
	PACKAGE_RAPL, DRAM_RAPL, CORES_RAPL, {}
};

/* From Haswell on, servers do not meter their cores. */
const struct pcm_term pcm_spr_energy[] = { PACKAGE_RAPL, DRAM_RAPL, {} };

/* DRAM counts in 2^-16 J, whatever the unit register says. */
const struct pcm_term pcm_hsx_energy[] = {
	PACKAGE_RAPL,
	{ PCM_MSR_SCALED(DRAM_ENERGY, 1, 65536, SOCKET, STEPPED, 0x619),
	  .flags = PCM_TERM_NONZERO },
	{}
};
