// SPDX-License-Identifier: GPL-2.0
/* The links and power controllers of Intel CPUs, and each part's uncore. */
#include "intel.h"

/* Links. A QPI flit carries 8 bytes; nine UPI flits carry a line. */

static const struct pcm_term qpi_in[] = {
	TIMES(8, LINK_IN, 0x0201, "UNC_Q_RxL_FLITS_G0.DATA"),
	{}
};

static const struct pcm_term qpi_out[] = {
	TIMES(8, LINK_OUT, 0x0200, "UNC_Q_TxL_FLITS_G0.DATA"),
	{}
};

static const struct pcm_term upi_in[] = {
	{ PCM_EVENT_SCALED(LINK_IN, PCM_LINE_BYTES, 9, 0x0f03,
			   "UNC_UPI_RxL_FLITS.ALL_DATA") },
	{}
};

static const struct pcm_term upi_out[] = {
	{ PCM_EVENT_SCALED(LINK_OUT, PCM_LINE_BYTES, 9, 0x0f02,
			   "UNC_UPI_TxL_FLITS.ALL_DATA") },
	{}
};

#define LINK_STATES(box, clocks, l0p, l1)				\
	CLOCKS(LINK_CLOCKS, clocks, box "CLOCKTICKS"),			\
	CLOCKS(LINK_L0P, l0p, box "TxL0P_POWER_CYCLES"),		\
	CLOCKS(LINK_L1, l1, box "L1_POWER_CYCLES")

/* From Haswell on, a clock has room for one flit. */
static const struct pcm_term qpi_use[] = {
	CLOCKS(LINK_BUSY, 0x0600, "UNC_Q_TxL_FLITS_G0.DATA+NON_DATA"),
	LINK_STATES("UNC_Q_", 0x14, 0x0d, 0x12),
	{}
};

/* 20 lanes send five flits of three slots in six clocks. Later links have more lanes. */
static const struct pcm_term upi_busy[] = {
	{ PCM_EVENT_SCALED(LINK_BUSY, 6, 5 * 3, 0x9f02,
			   "UNC_UPI_TxL_FLITS.ALL_DATA+NON_DATA"),
	  .flags = PCM_TERM_CLOCKS },
	{}
};

static const struct pcm_term upi_states[] = {
	LINK_STATES("UNC_UPI_", 0x01, 0x27, 0x21), {}
};

/* Power controllers and clocks */

#define LIMITS(clocks)							\
	CLOCKS(LIMIT_CLOCKS, clocks, "UNC_P_CLOCKTICKS"),		\
	CLOCKS(LIMIT_THERMAL, 0x04, "UNC_P_FREQ_MAX_LIMIT_THERMAL_CYCLES"), \
	CLOCKS(LIMIT_POWER, 0x05, "UNC_P_FREQ_MAX_POWER_CYCLES"),	\
	CLOCKS(LIMIT_PROCHOT, 0x0a, "UNC_P_PROCHOT_EXTERNAL_CYCLES")

static const struct pcm_term hsx_limits[] = { LIMITS(0x00), {} };
static const struct pcm_term spr_limits[] = { LIMITS(0x01), {} };

static const struct pcm_term ubox_clock[] = {
	FIXED_CLOCK(1, UNCORE_CLOCKS, "UNC_U_CLOCKTICKS"), {}
};

/* The driver has no fixed counter for it here, and each die has its own clock. */
static const struct pcm_term cha_clock[] = {
	CLOCKS(UNCORE_CLOCKS, 0x0001, "UNC_CHA_CLOCKTICKS"), {}
};

static const struct pcm_term client_clock[] = {
	FIXED_CLOCK(1, UNCORE_CLOCKS, "UNC_CLOCK.SOCKET"), {}
};

#define BOX(_pmu, _kind, ...)						\
	.pmu = _pmu, .kind = PCM_KIND_##_kind, .scope = PCM_SCOPE_DIE,	\
	.terms = { __VA_ARGS__ }

#define IMC(peak, ...) \
	{ BOX("uncore_imc", CHANNEL, __VA_ARGS__), PEAK(peak, PCM_LINE_BYTES) }
#define QPI(...)	{ BOX("uncore_qpi", LINK, __VA_ARGS__), PEAK(20, 8) }
#define UPI(peak, ...)	{ BOX("uncore_upi", LINK, __VA_ARGS__), PEAK(peak, 7) }
#define CBO(...) \
	{ BOX("uncore_cbox", SLICE, __VA_ARGS__), .flags = PCM_BOX_READBACK }
#define CHA(...) \
	{ BOX("uncore_cha", SLICE, __VA_ARGS__), .flags = PCM_BOX_READBACK }
#define IIO(terms)							\
	{ BOX("uncore_iio", STACK, terms), PEAK(128, 4),		\
	  .flags = PCM_BOX_READBACK | PCM_BOX_NO_RAW_EVENTS }
#define PCU(terms)	{ BOX("uncore_pcu", PMU, terms), .flags = PCM_BOX_READBACK }
#define UBOX		{ BOX("uncore_ubox", PMU, ubox_clock), .flags = PCM_BOX_READBACK }
#define OPTIONAL(pmu, terms) { BOX(pmu, PMU, terms), .flags = PCM_BOX_OPTIONAL }

/* Servers */

const struct pcm_box pcm_nhm_boxes[] = {
	{ BOX("uncore", CHANNEL, pcm_nhm_memory), PEAK(48, PCM_LINE_BYTES),
	  .flags = PCM_BOX_READBACK | PCM_BOX_EXACT_NAME },
	{}
};

const struct pcm_box pcm_snbep_boxes[] = {
	IMC(20, pcm_snbep_memory),
	QPI(qpi_in, qpi_out),
	CBO(pcm_cbo_common, pcm_snbep_cbo, pcm_snbep_rings),
	{}
};

const struct pcm_box pcm_ivt_boxes[] = {
	IMC(20, pcm_snbep_memory),
	QPI(qpi_in, qpi_out),
	CBO(pcm_cbo_common, pcm_ivt_cbo),
	{}
};

#define HSX_IMC		IMC(26, pcm_snbep_memory, pcm_hsx_memory_use)
#define HSX_CBO		CBO(pcm_cbo_common, pcm_hsx_cbo, pcm_snbep_rings, pcm_hsx_ddio)

/* Intel withdrew the event for incoming data, and its own tool shows none. */
const struct pcm_box pcm_hsx_boxes[] = {
	HSX_IMC, QPI(qpi_out, qpi_use), HSX_CBO, PCU(hsx_limits), UBOX,
	{ BOX("uncore_ha", PMU, pcm_ha_requests) },
	{}
};

const struct pcm_box pcm_bdx_de_boxes[] = {
	HSX_IMC, HSX_CBO, PCU(hsx_limits), UBOX, {}
};

#define SKX_IMC(peak)	IMC(peak, pcm_snbep_memory, pcm_hsx_memory_use, pcm_skx_read_queue)
#define SKX_REST							\
	CHA(pcm_skx_cha, pcm_cha_busy, pcm_cha_requests, pcm_skx_ddio),	\
	IIO(pcm_skx_stack), PCU(hsx_limits), UBOX

/* Intel's own tool shows no incoming data on these steppings either. */
const struct pcm_box pcm_early_skx_boxes[] = {
	SKX_IMC(26), UPI(23, upi_out, upi_busy, upi_states), SKX_REST, {}
};

const struct pcm_box pcm_skx_boxes[] = {
	SKX_IMC(32), UPI(23, upi_in, upi_out, upi_busy, upi_states), SKX_REST, {}
};

#define ICX_REST	IIO(pcm_icx_stack), PCU(hsx_limits), UBOX

/* For Ice Lake-D's sake, the driver may offer a third channel of each controller. */
const struct pcm_box pcm_icx_boxes[] = {
	{ BOX("uncore_imc", CHANNEL, pcm_icx_memory, pcm_icx_memory_use),
	  PEAK(32, PCM_LINE_BYTES),
	  .phantoms = BIT(2) | BIT(5) | BIT(8) | BIT(11), .nr_with_phantoms = 12 },
	UPI(23, upi_in, upi_out, upi_busy, upi_states),
	CHA(pcm_icx_cha, pcm_cha_core_reads, pcm_cha_busy, pcm_cha_requests, pcm_icx_ddio),
	ICX_REST,
	{}
};

const struct pcm_box pcm_icx_d_boxes[] = {
	IMC(32, pcm_icx_memory, pcm_icx_memory_use),
	CHA(pcm_icx_cha, pcm_cha_core_reads, pcm_cha_busy, pcm_icx_ddio),
	ICX_REST,
	{}
};

const struct pcm_box pcm_snr_boxes[] = {
	IMC(26, pcm_icx_memory, pcm_icx_memory_use),
	CHA(pcm_icx_cha, pcm_cha_atom_reads, pcm_cha_busy, pcm_icx_ddio),
	ICX_REST,
	{}
};

#define SPR_UPI(peak)	UPI(peak, upi_in, upi_out, upi_states)
#define SPR_CHA(...)	CHA(pcm_spr_cha, __VA_ARGS__, pcm_icx_ddio, cha_clock)

const struct pcm_box pcm_spr_boxes[] = {
	IMC(55, pcm_spr_memory, pcm_spr_memory_use),
	SPR_UPI(48),
	SPR_CHA(pcm_cha_core_reads, pcm_cha_requests),
	IIO(pcm_icx_stack),
	PCU(spr_limits),
	OPTIONAL("uncore_hbm", pcm_hbm),
	OPTIONAL("uncore_cxlcm", pcm_spr_cxl_writes),
	{}
};

#define GNR_IMC(peak)	IMC(peak, pcm_gnr_memory, pcm_gnr_memory_use)
#define GNR_REST							\
	IIO(pcm_icx_stack), PCU(spr_limits),				\
	OPTIONAL("uncore_cxlcm", pcm_gnr_cxl_reads),			\
	OPTIONAL("uncore_cxldp", pcm_gnr_cxl_writes)

const struct pcm_box pcm_gnr_boxes[] = {
	GNR_IMC(71), SPR_UPI(58), SPR_CHA(pcm_cha_core_reads, pcm_cha_requests), GNR_REST, {}
};

const struct pcm_box pcm_gnr_d_boxes[] = {
	GNR_IMC(71), SPR_CHA(pcm_cha_core_reads), GNR_REST, {}
};

const struct pcm_box pcm_srf_boxes[] = {
	GNR_IMC(71), SPR_UPI(58), SPR_CHA(pcm_cha_atom_reads, pcm_cha_requests), GNR_REST, {}
};

/* Its power controller has no event for the limits. */
const struct pcm_box pcm_grr_boxes[] = {
	GNR_IMC(55), SPR_CHA(pcm_cha_atom_reads), IIO(pcm_icx_stack), {}
};

/* Clients. Their "channels" are whole controllers. */

#define CLIENT_IMC							\
	{ BOX("uncore_imc", CHANNEL, pcm_snb_memory),			\
	  PEAK(80, PCM_LINE_BYTES), .flags = PCM_BOX_EXACT_NAME }
#define FREE_RUNNING_IMC						\
	{ BOX("uncore_imc_free_running", CHANNEL, pcm_tgl_memory),	\
	  PEAK(70, PCM_LINE_BYTES) }
#define MTL_IMC \
	{ BOX("uncore_imc", CHANNEL, pcm_mtl_memory, pcm_adl_memory_use), PEAK(80, 32) }
#define CLOCK(pmu)	{ BOX(pmu, PMU, client_clock) }
#define CBO_CLOCK							\
	{ BOX("uncore_cbox_0", PMU, client_clock),			\
	  .flags = PCM_BOX_READBACK | PCM_BOX_EXACT_NAME }

const struct pcm_box pcm_snb_boxes[] = { CLIENT_IMC, CBO(pcm_client_cbo), {} };
const struct pcm_box pcm_hsw_boxes[] = { CLIENT_IMC, CBO(pcm_client_cbo), CBO_CLOCK, {} };
const struct pcm_box pcm_cml_boxes[] = { CLIENT_IMC, CBO_CLOCK, {} };

/* From Ice Lake on, no event for lookups is documented. */
const struct pcm_box pcm_icl_boxes[] = { CLIENT_IMC, CLOCK("uncore_clock"), {} };
const struct pcm_box pcm_tgl_boxes[] = { FREE_RUNNING_IMC, CLOCK("uncore_clock"), {} };

const struct pcm_box pcm_adl_boxes[] = {
	FREE_RUNNING_IMC, CLOCK("uncore_clock"),
	{ BOX("uncore_imc", PMU, pcm_adl_memory_use) },
	{}
};

const struct pcm_box pcm_mtl_boxes[] = { MTL_IMC, CLOCK("uncore_cncu"), {} };
const struct pcm_box pcm_lnl_boxes[] = { MTL_IMC, {} };
