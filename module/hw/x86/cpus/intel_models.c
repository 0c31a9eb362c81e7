// SPDX-License-Identifier: GPL-2.0
/* The generations of Intel CPUs. */
#include "intel.h"

#define MODELS(...)	.family = 6, .models = { __VA_ARGS__ }
#define CORES(...)	.model.cores = { __VA_ARGS__ }
#define NAME(text)	.model.name = text
#define BOXES(part)	.model.boxes = pcm_##part##_boxes
#define TCC_OFFSET(bits) .model.sensor_offset_bits = (bits)
#define ANNOUNCED	pcm_architectural_msrs, pcm_thermal_msrs
#define MSRS(...)							\
	.model.registers = { ANNOUNCED, pcm_intel_smi, pcm_intel_temperatures, \
			     __VA_ARGS__ },				\
	.model.energy_unit_register = 0x606

const struct pcm_row pcm_intel_rows[] = {
	/* Servers */
	{ NAME("Nehalem, Westmere-EP"), MODELS({ 0x1a }, { 0x1e }, { 0x2c }),
	  CORES(&pcm_nhm_core), MSRS(pcm_nhm_states), BOXES(nhm) },
	{ NAME("Nehalem-EX, Westmere-EX"), MODELS({ 0x2e, 0x2f }),
	  CORES(&pcm_nhm_ex_core), MSRS(pcm_nhm_states) },
	{ NAME("Sandy Bridge-EP"), MODELS({ 0x2d }), CORES(&pcm_snb_core),
	  MSRS(pcm_snb_states, pcm_full_energy, pcm_xeon_power), BOXES(snbep) },
	{ NAME("Ivy Bridge-EP"), MODELS({ 0x3e }), CORES(&pcm_snb_core),
	  MSRS(pcm_snb_states, pcm_full_energy, pcm_xeon_power), BOXES(ivt), TCC_OFFSET(4) },
	{ NAME("Haswell-EP"), MODELS({ 0x3f }), CORES(&pcm_hsw_core),
	  MSRS(pcm_snb_states, pcm_hsx_energy, pcm_xeon_power), BOXES(hsx), TCC_OFFSET(4) },
	{ NAME("Broadwell-EP"), MODELS({ 0x4f }), CORES(&pcm_bdw_core),
	  MSRS(pcm_bdx_states, pcm_hsx_energy, pcm_xeon_power), BOXES(hsx), TCC_OFFSET(4) },
	{ NAME("Broadwell-DE"), MODELS({ 0x56 }), CORES(&pcm_bdw_core),
	  MSRS(pcm_bdx_states, pcm_hsx_energy, pcm_xeon_power), BOXES(bdx_de), TCC_OFFSET(4) },
	{ NAME("Skylake-SP samples"), MODELS({ 0x55 }), .steppings = { 0, 1 },
	  CORES(&pcm_skx_core), MSRS(pcm_skx_states, pcm_hsx_energy, pcm_xeon_power),
	  BOXES(early_skx), TCC_OFFSET(4) },
	{ NAME("Skylake-SP, Cascade Lake, Cooper Lake"), MODELS({ 0x55 }),
	  .steppings = { 2, 15 }, CORES(&pcm_skx_core),
	  MSRS(pcm_skx_states, pcm_hsx_energy, pcm_xeon_power), BOXES(skx),
	  .model.flags = PCM_MODEL_PER_DIE, TCC_OFFSET(4) },
	{ NAME("Ice Lake-SP"), MODELS({ 0x6a }), CORES(&pcm_icl_core),
	  MSRS(pcm_skx_states, pcm_hsx_energy, pcm_xeon_power), BOXES(icx), TCC_OFFSET(6) },
	{ NAME("Ice Lake-D"), MODELS({ 0x6c }), CORES(&pcm_icl_core),
	  MSRS(pcm_skx_states, pcm_hsx_energy, pcm_xeon_power), BOXES(icx_d), TCC_OFFSET(6) },
	{ NAME("Sapphire Rapids, Emerald Rapids"), MODELS({ 0x8f }, { 0xcf }),
	  CORES(&pcm_spr_core), MSRS(pcm_skx_states, pcm_spr_energy, pcm_spr_power),
	  BOXES(spr), TCC_OFFSET(6) },
	{ NAME("Granite Rapids"), MODELS({ 0xad }), CORES(&pcm_spr_core),
	  MSRS(pcm_skx_states, pcm_spr_energy, pcm_gnr_power), BOXES(gnr), TCC_OFFSET(7),
	  .model.flags = PCM_MODEL_PER_DIE },
	{ NAME("Granite Rapids-D"), MODELS({ 0xae }), CORES(&pcm_spr_core),
	  MSRS(pcm_skx_states, pcm_spr_energy, pcm_gnr_power), BOXES(gnr_d), TCC_OFFSET(7),
	  .model.flags = PCM_MODEL_PER_DIE },
	{ NAME("Sierra Forest"), MODELS({ 0xaf }), CORES(&pcm_cmt_core),
	  MSRS(pcm_skx_states, pcm_spr_energy, pcm_gnr_power), BOXES(srf), TCC_OFFSET(7),
	  .model.flags = PCM_MODEL_PER_DIE },
	{ NAME("Clearwater Forest"), MODELS({ 0xdd }), CORES(&pcm_dkt_core),
	  MSRS(pcm_skx_states, pcm_spr_energy, pcm_gnr_power), BOXES(srf), TCC_OFFSET(7),
	  .model.flags = PCM_MODEL_PER_DIE },

	/* Clients. The memory controller of the first is on another chip. */
	{ NAME("Westmere"), MODELS({ 0x1f }, { 0x25 }), CORES(&pcm_nhm_core),
	  MSRS(pcm_nhm_states) },
	{ NAME("Sandy Bridge, Ivy Bridge"), MODELS({ 0x2a }, { 0x3a }),
	  CORES(&pcm_snb_core), MSRS(pcm_snb_states, pcm_snb_energy, pcm_snb_power),
	  BOXES(snb) },
	{ NAME("Haswell"), MODELS({ 0x3c }, { 0x46 }), CORES(&pcm_hsw_core),
	  MSRS(pcm_snb_states, pcm_full_energy, pcm_hsw_power), BOXES(hsw) },
	{ NAME("Haswell-ULT"), MODELS({ 0x45 }), CORES(&pcm_hsw_core),
	  MSRS(pcm_skl_states, pcm_full_energy, pcm_hsw_power), BOXES(hsw) },
	{ NAME("Broadwell"), MODELS({ 0x3d }), CORES(&pcm_bdw_core),
	  MSRS(pcm_skl_states, pcm_full_energy, pcm_snb_power), BOXES(hsw), TCC_OFFSET(6) },
	{ NAME("Broadwell-H"), MODELS({ 0x47 }), CORES(&pcm_bdw_core),
	  MSRS(pcm_snb_states, pcm_full_energy, pcm_snb_power), BOXES(hsw), TCC_OFFSET(6) },
	{ NAME("Skylake to Comet Lake-U"),
	  MODELS({ 0x4e }, { 0x5e }, { 0x8e }, { 0x9e }, { 0xa6 }),
	  CORES(&pcm_skl_core), MSRS(pcm_skl_states, pcm_full_energy, pcm_skl_power),
	  BOXES(hsw), TCC_OFFSET(6) },
	/* It has up to ten slices, of which the kernel offers eight. */
	{ NAME("Comet Lake"), MODELS({ 0xa5 }), CORES(&pcm_skl_core),
	  MSRS(pcm_skl_states, pcm_full_energy, pcm_skl_power), BOXES(cml), TCC_OFFSET(6) },
	{ NAME("Ice Lake, Rocket Lake"), MODELS({ 0x7d, 0x7e }, { 0xa7 }),
	  CORES(&pcm_icl_core), MSRS(pcm_icl_states, pcm_full_energy, pcm_skl_power),
	  BOXES(icl), TCC_OFFSET(6) },
	{ NAME("Tiger Lake"), MODELS({ 0x8c, 0x8d }), CORES(&pcm_icl_core),
	  MSRS(pcm_icl_states, pcm_full_energy, pcm_skl_power), BOXES(tgl), TCC_OFFSET(6) },
	/* Raptor Lake's P-cores. No kernel drives its uncore. */
	{ NAME("Bartlett Lake"), MODELS({ 0xd7 }),
	  CORES(&pcm_btl_core, &pcm_adl_p_core),
	  MSRS(pcm_adl_states, pcm_full_energy, pcm_skl_power), TCC_OFFSET(7) },

	/* Hybrids */
	{ NAME("Alder Lake, Raptor Lake"),
	  MODELS({ 0x97 }, { 0x9a }, { 0xb7 }, { 0xba }, { 0xbf }),
	  CORES(&pcm_adl_p_core, &pcm_adl_e_core, &pcm_mixed_core),
	  MSRS(pcm_adl_states, pcm_full_energy, pcm_skl_power), BOXES(adl), TCC_OFFSET(6) },
	{ NAME("Meteor Lake"), MODELS({ 0xaa }, { 0xac }),
	  CORES(&pcm_adl_p_core, &pcm_mtl_e_core, &pcm_mixed_core),
	  MSRS(pcm_icl_states, pcm_full_energy, pcm_skl_power), BOXES(mtl), TCC_OFFSET(7) },
	{ NAME("Arrow Lake-U"), MODELS({ 0xb5 }),
	  CORES(&pcm_adl_p_core, &pcm_mtl_e_core, &pcm_mixed_core),
	  MSRS(pcm_adl_states, pcm_full_energy, pcm_skl_power), BOXES(mtl), TCC_OFFSET(7) },
	{ NAME("Lunar Lake"), MODELS({ 0xbd }),
	  CORES(&pcm_lnl_p_core, &pcm_lnl_e_core, &pcm_mixed_core),
	  MSRS(pcm_lnl_states, pcm_full_energy, pcm_skl_power), BOXES(lnl), TCC_OFFSET(7) },
	{ NAME("Arrow Lake"), MODELS({ 0xc5, 0xc6 }),
	  CORES(&pcm_lnl_p_core, &pcm_arl_e_core, &pcm_arl_lp_core,
		&pcm_mixed_core),
	  MSRS(pcm_adl_states, pcm_full_energy, pcm_skl_power), BOXES(mtl), TCC_OFFSET(7) },
	{ NAME("Panther Lake, Wildcat Lake"),
	  MODELS({ 0xcc }, { 0xd5 }, { 0xe5 }),
	  CORES(&pcm_lnl_p_core, &pcm_lnl_e_core, &pcm_mixed_core),
	  MSRS(pcm_ptl_states, pcm_full_energy, pcm_skl_power), BOXES(lnl), TCC_OFFSET(7) },

	/* Atoms */
	{ NAME("Bonnell, Saltwell"),
	  MODELS({ 0x1c }, { 0x26, 0x27 }, { 0x35, 0x36 }),
	  CORES(&pcm_slm_core), .model.registers = { ANNOUNCED } },
	{ NAME("Bay Trail"), MODELS({ 0x37 }), CORES(&pcm_slm_core),
	  MSRS(pcm_slm_states, pcm_snb_energy),
	  .model.flags = PCM_MODEL_MICROJOULES, TCC_OFFSET(6) },
	{ NAME("Avoton"), MODELS({ 0x4d }), CORES(&pcm_slm_core),
	  MSRS(pcm_slm_states, pcm_snb_energy), TCC_OFFSET(6) },
	/* The kernel and turbostat disagree on where package C6 is. */
	{ NAME("Cherry Trail, Merrifield, Moorefield"),
	  MODELS({ 0x4a }, { 0x4c }, { 0x5a }), CORES(&pcm_slm_core),
	  MSRS(pcm_core_c6_only, pcm_package_energy),
	  .model.flags = PCM_MODEL_MICROJOULES, TCC_OFFSET(6) },
	{ NAME("Goldmont, Goldmont Plus"), MODELS({ 0x5c }, { 0x7a }),
	  CORES(&pcm_glm_core), MSRS(pcm_skl_states, pcm_full_energy, pcm_snb_power),
	  TCC_OFFSET(7) },
	{ NAME("Denverton"), MODELS({ 0x5f }), CORES(&pcm_glm_core),
	  MSRS(pcm_skx_states, pcm_full_energy, pcm_xeon_power), TCC_OFFSET(7) },
	{ NAME("Elkhart Lake, Jasper Lake"), MODELS({ 0x96 }, { 0x9c }),
	  CORES(&pcm_tnt_core), MSRS(pcm_skl_states, pcm_full_energy, pcm_tnt_power),
	  TCC_OFFSET(6) },
	{ NAME("Snow Ridge"), MODELS({ 0x86 }), CORES(&pcm_tnt_core),
	  MSRS(pcm_core_c6_only, pcm_package_energy, pcm_snr_power), BOXES(snr),
	  TCC_OFFSET(6) },
	/* Some kernels take it for a hybrid. */
	{ NAME("Alder Lake-N"), MODELS({ 0xbe }),
	  CORES(&pcm_grt_core, &pcm_adl_e_core),
	  MSRS(pcm_adl_states, pcm_full_energy, pcm_skl_power), BOXES(adl), TCC_OFFSET(6) },
	{ NAME("Grand Ridge"), MODELS({ 0xb6 }), CORES(&pcm_cmt_core),
	  MSRS(pcm_core_c6_only, pcm_spr_energy, pcm_gnr_power), BOXES(grr), TCC_OFFSET(7) },
	{}
};

const struct pcm_model pcm_unknown_intel = {
	.cores = { &pcm_unknown_p_core, &pcm_unknown_e_core,
		   &pcm_unknown_lp_core, &pcm_unknown_core },
	.registers = { ANNOUNCED },
	.sensor_offset_bits = 7,
};
