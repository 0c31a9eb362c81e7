// SPDX-License-Identifier: GPL-2.0
/* The memory controllers and links of Intel CPUs, and each part's uncore. */
#include "intel.h"

/* Memory */

static const struct pcm_term nhm_memory[] = {
	LINES(MEM_READ, 0x072c, "UNC_QMC_NORMAL_READS.ANY"),
	LINES(MEM_WRITE, 0x072f, "UNC_QMC_WRITES.FULL_ANY"),
	{}
};

#define CAS(count, read, write)						\
	LINES(MEM_READ, read, "UNC_M_CAS_" count ".RD"),		\
	LINES(MEM_WRITE, write, "UNC_M_CAS_" count ".WR")

static const struct pcm_term snbep_memory[] = {
	CAS("COUNT", 0x0304, 0x0c04), {}
};

static const struct pcm_term icx_memory[] = {
	CAS("COUNT", 0x0f04, 0x3004), {}
};

static const struct pcm_term spr_memory[] = {
	CAS("COUNT", 0xcf05, 0xf005), {}
};

static const struct pcm_term gnr_memory[] = {
	CAS("COUNT_SCH0", 0xcf05, 0xf005), CAS("COUNT_SCH1", 0xcf06, 0xf006), {}
};

static const struct pcm_term snb_memory[] = {
	LINES(MEM_READ, 0x01, "data_reads"),
	LINES(MEM_WRITE, 0x02, "data_writes"),
	{}
};

static const struct pcm_term tgl_memory[] = {
	LINES(MEM_READ, 0x20ff, "UNC_MC0_RDCAS_COUNT_FREERUN"),
	LINES(MEM_WRITE, 0x30ff, "UNC_MC0_WRCAS_COUNT_FREERUN"),
	{}
};

/* Here the free-running counters count commands of either 32 or 64 bytes. */
static const struct pcm_term mtl_memory[] = {
	TIMES(32, MEM_READ, 0x3a, "UNC_M_RD_DATA"),
	TIMES(32, MEM_WRITE, 0x3b, "UNC_M_WR_DATA"),
	{}
};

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

#define BOX(_pmu, _kind, ...)						\
	.pmu = _pmu, .kind = PCM_KIND_##_kind, .scope = PCM_SCOPE_DIE,	\
	.terms = { __VA_ARGS__ }

#define IMC(peak, terms) \
	{ BOX("uncore_imc", CHANNEL, terms), PEAK(peak, PCM_LINE_BYTES) }
#define QPI(...)	{ BOX("uncore_qpi", LINK, __VA_ARGS__), PEAK(20, 8) }
#define UPI(peak, ...)	{ BOX("uncore_upi", LINK, __VA_ARGS__), PEAK(peak, 7) }
#define CBO(...) \
	{ BOX("uncore_cbox", SLICE, __VA_ARGS__), .flags = PCM_BOX_READBACK }
#define CHA(...) \
	{ BOX("uncore_cha", SLICE, __VA_ARGS__), .flags = PCM_BOX_READBACK }

/* Servers */

const struct pcm_box pcm_nhm_boxes[] = {
	{ BOX("uncore", CHANNEL, nhm_memory), PEAK(48, PCM_LINE_BYTES),
	  .flags = PCM_BOX_READBACK | PCM_BOX_EXACT_NAME },
	{}
};

const struct pcm_box pcm_snbep_boxes[] = {
	IMC(20, snbep_memory),
	QPI(qpi_in, qpi_out),
	CBO(pcm_cbo_common, pcm_snbep_cbo, pcm_snbep_rings),
	{}
};

const struct pcm_box pcm_ivt_boxes[] = {
	IMC(20, snbep_memory),
	QPI(qpi_in, qpi_out),
	CBO(pcm_cbo_common, pcm_ivt_cbo),
	{}
};

/* Intel withdrew the event for incoming data, and its own tool shows none. */
const struct pcm_box pcm_hsx_boxes[] = {
	IMC(26, snbep_memory),
	QPI(qpi_out),
	CBO(pcm_cbo_common, pcm_hsx_cbo, pcm_snbep_rings),
	{}
};

const struct pcm_box pcm_bdx_de_boxes[] = {
	IMC(26, snbep_memory),
	CBO(pcm_cbo_common, pcm_hsx_cbo, pcm_snbep_rings),
	{}
};

/* Intel's own tool shows no incoming data on these steppings either. */
const struct pcm_box pcm_early_skx_boxes[] = {
	IMC(26, snbep_memory),
	UPI(23, upi_out),
	CHA(pcm_skx_cha, pcm_cha_busy),
	{}
};

const struct pcm_box pcm_skx_boxes[] = {
	IMC(32, snbep_memory),
	UPI(23, upi_in, upi_out),
	CHA(pcm_skx_cha, pcm_cha_busy),
	{}
};

/* For Ice Lake-D's sake, the driver may offer a third channel of each controller. */
const struct pcm_box pcm_icx_boxes[] = {
	{ BOX("uncore_imc", CHANNEL, icx_memory), PEAK(32, PCM_LINE_BYTES),
	  .phantoms = BIT(2) | BIT(5) | BIT(8) | BIT(11), .nr_with_phantoms = 12 },
	UPI(23, upi_in, upi_out),
	CHA(pcm_icx_cha, pcm_cha_core_reads, pcm_cha_busy),
	{}
};

const struct pcm_box pcm_icx_d_boxes[] = {
	IMC(32, icx_memory),
	CHA(pcm_icx_cha, pcm_cha_core_reads, pcm_cha_busy),
	{}
};

const struct pcm_box pcm_spr_boxes[] = {
	IMC(55, spr_memory),
	UPI(48, upi_in, upi_out),
	CHA(pcm_spr_cha, pcm_cha_core_reads),
	{}
};

const struct pcm_box pcm_gnr_boxes[] = {
	IMC(71, gnr_memory),
	UPI(58, upi_in, upi_out),
	CHA(pcm_spr_cha, pcm_cha_core_reads),
	{}
};

const struct pcm_box pcm_gnr_d_boxes[] = {
	IMC(71, gnr_memory),
	CHA(pcm_spr_cha, pcm_cha_core_reads),
	{}
};

const struct pcm_box pcm_snr_boxes[] = {
	IMC(26, icx_memory),
	CHA(pcm_icx_cha, pcm_cha_atom_reads, pcm_cha_busy),
	{}
};

const struct pcm_box pcm_srf_boxes[] = {
	IMC(71, gnr_memory),
	UPI(58, upi_in, upi_out),
	CHA(pcm_spr_cha, pcm_cha_atom_reads),
	{}
};

const struct pcm_box pcm_grr_boxes[] = {
	IMC(55, gnr_memory),
	CHA(pcm_spr_cha, pcm_cha_atom_reads),
	{}
};

/* Clients. Their "channels" are whole controllers. */

#define CLIENT_IMC							\
	{ BOX("uncore_imc", CHANNEL, snb_memory),			\
	  PEAK(80, PCM_LINE_BYTES), .flags = PCM_BOX_EXACT_NAME }

const struct pcm_box pcm_snb_boxes[] = { CLIENT_IMC, CBO(pcm_client_cbo), {} };

/* From Ice Lake on, no event for lookups is documented. */
const struct pcm_box pcm_icl_boxes[] = { CLIENT_IMC, {} };

const struct pcm_box pcm_tgl_boxes[] = {
	{ BOX("uncore_imc_free_running", CHANNEL, tgl_memory),
	  PEAK(70, PCM_LINE_BYTES) },
	{}
};

const struct pcm_box pcm_mtl_boxes[] = {
	{ BOX("uncore_imc", CHANNEL, mtl_memory), PEAK(80, 32) },
	{}
};
