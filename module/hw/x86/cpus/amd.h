/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of which amd_models.c makes its rows. */
#ifndef PCM_AMD_H
#define PCM_AMD_H

#include "tables.h"

/* The upper bits of the event and of the unit mask lie apart from the rest. */
#define AMD_EVENT(event, mask)						\
	(((event) & 0xffULL) | ((event) & ~0xffULL) << 24 |		\
	 ((mask) & 0xffULL) << 8 | ((mask) & ~0xffULL) << 16)

/* amd_boxes.c */
extern const struct pcm_box pcm_k10_boxes[], pcm_magny_cours_boxes[],
	pcm_bulldozer_boxes[], pcm_zen_boxes[], pcm_zen2_server_boxes[],
	pcm_zen2_client_boxes[], pcm_zen3_server_boxes[],
	pcm_zen3_client_boxes[], pcm_zen2_l3_boxes[], pcm_zen3_l3_boxes[],
	pcm_zen4_server_boxes[], pcm_zen5_server_boxes[],
	pcm_zen4_client_boxes[];

#endif /* PCM_AMD_H */
