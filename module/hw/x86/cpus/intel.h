/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of which intel_models.c makes its rows. */
#ifndef PCM_INTEL_H
#define PCM_INTEL_H

#include "tables.h"

/* intel_cores.c */
extern const struct pcm_core_type pcm_nhm_core, pcm_nhm_ex_core, pcm_snb_core,
	pcm_hsw_core, pcm_bdw_core, pcm_skl_core, pcm_skx_core, pcm_icl_core,
	pcm_spr_core, pcm_btl_core, pcm_slm_core, pcm_glm_core, pcm_tnt_core, pcm_grt_core,
	pcm_cmt_core, pcm_dkt_core, pcm_adl_p_core, pcm_lnl_p_core,
	pcm_adl_e_core, pcm_mtl_e_core, pcm_lnl_e_core, pcm_arl_e_core,
	pcm_arl_lp_core, pcm_mixed_core, pcm_unknown_core, pcm_unknown_p_core,
	pcm_unknown_e_core, pcm_unknown_lp_core;

/* intel_msrs.c */
extern const struct pcm_term pcm_intel_smi[], pcm_nhm_states[],
	pcm_snb_states[], pcm_skl_states[], pcm_icl_states[], pcm_adl_states[],
	pcm_lnl_states[], pcm_ptl_states[], pcm_bdx_states[], pcm_skx_states[],
	pcm_core_c6_only[], pcm_slm_states[], pcm_package_energy[],
	pcm_snb_energy[], pcm_full_energy[], pcm_spr_energy[], pcm_hsx_energy[];

/* intel_power.c */
extern const struct pcm_term pcm_intel_temperatures[], pcm_snb_power[],
	pcm_hsw_power[], pcm_skl_power[], pcm_xeon_power[], pcm_spr_power[],
	pcm_gnr_power[], pcm_snr_power[], pcm_tnt_power[];

/* intel_memory.c */
extern const struct pcm_term pcm_nhm_memory[], pcm_snbep_memory[],
	pcm_icx_memory[], pcm_spr_memory[], pcm_gnr_memory[], pcm_snb_memory[],
	pcm_tgl_memory[], pcm_mtl_memory[], pcm_hsx_memory_use[],
	pcm_skx_read_queue[], pcm_icx_memory_use[], pcm_spr_memory_use[],
	pcm_gnr_memory_use[], pcm_adl_memory_use[], pcm_hbm[],
	pcm_spr_cxl_writes[], pcm_gnr_cxl_reads[], pcm_gnr_cxl_writes[],
	pcm_ha_requests[], pcm_cha_requests[];

/* intel_io.c */
extern const struct pcm_term pcm_skx_stack[], pcm_icx_stack[], pcm_hsx_ddio[],
	pcm_skx_ddio[], pcm_icx_ddio[];

/* intel_slices.c */
extern const struct pcm_term pcm_cbo_common[], pcm_snbep_rings[],
	pcm_snbep_cbo[], pcm_ivt_cbo[], pcm_hsx_cbo[], pcm_client_cbo[],
	pcm_skx_cha[], pcm_icx_cha[], pcm_cha_busy[], pcm_spr_cha[],
	pcm_cha_core_reads[], pcm_cha_atom_reads[];

/* intel_boxes.c */
extern const struct pcm_box pcm_nhm_boxes[], pcm_snbep_boxes[], pcm_ivt_boxes[],
	pcm_hsx_boxes[], pcm_bdx_de_boxes[], pcm_early_skx_boxes[],
	pcm_skx_boxes[], pcm_icx_boxes[], pcm_icx_d_boxes[], pcm_spr_boxes[],
	pcm_gnr_boxes[], pcm_gnr_d_boxes[], pcm_snr_boxes[], pcm_srf_boxes[],
	pcm_grr_boxes[], pcm_snb_boxes[], pcm_hsw_boxes[], pcm_cml_boxes[],
	pcm_icl_boxes[], pcm_tgl_boxes[], pcm_adl_boxes[], pcm_mtl_boxes[],
	pcm_lnl_boxes[];

#endif /* PCM_INTEL_H */
