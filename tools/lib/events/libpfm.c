// SPDX-License-Identifier: GPL-2.0
/* The names that libpfm4 has for this machine's events, where perf has none. */
#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>
#include <string.h>

#include "events/parser.h"

static bool get_pmu(pfm_pmu_t id, pfm_pmu_info_t *pmu)
{
	*pmu = (pfm_pmu_info_t){ .size = sizeof(*pmu) };
	return pfm_get_pmu_info(id, pmu) == PFM_SUCCESS &&
	       (pmu->type == PFM_PMU_TYPE_CORE ||
		pmu->type == PFM_PMU_TYPE_UNCORE);
}

static bool get_event(int index, pfm_event_info_t *event)
{
	*event = (pfm_event_info_t){ .size = sizeof(*event) };
	return pfm_get_event_info(index, PFM_OS_NONE, event) == PFM_SUCCESS;
}

int libpfm_encode(const char *name, struct libpfm_event *event,
		  struct pcm_error *error)
{
	struct perf_event_attr attr = {};
	pfm_perf_encode_arg_t arg = { .attr = &attr, .size = sizeof(arg) };
	pfm_event_info_t info;
	pfm_pmu_info_t pmu;
	int ret;

	ret = pfm_initialize() ?:
	      pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3,
					PFM_OS_PERF_EVENT, &arg);
	if (ret && ret != PFM_ERR_NOTFOUND)
		return pcm_fail(error, "%s; see 'pcmdump list events'",
				pfm_strerror(ret));
	if (ret || !get_event(arg.idx, &info) || !get_pmu(info.pmu, &pmu))
		return pcm_fail(error,
				"no such hardware event here; see 'pcmdump list events'");

	*event = (struct libpfm_event){
		.config = { attr.config, attr.config1 },
		.pmu_type = attr.type,
		.architectural = info.pmu == PFM_PMU_INTEL_X86_ARCH,
	};
	if (pmu.type == PFM_PMU_TYPE_CORE && attr.exclude_user)
		event->flags |= PCM_EVENT_EXCLUDE_USER;
	if (pmu.type == PFM_PMU_TYPE_CORE && attr.exclude_kernel)
		event->flags |= PCM_EVENT_EXCLUDE_KERNEL;
	return 0;
}

static void list_masks(const pfm_event_info_t *event, event_visitor *visit, void *data)
{
	char name[EVENT_TEXT_MAX];
	int i;

	visit(event->name, event->desc ?: "", data);
	for (i = 0; i < event->nattrs; i++) {
		pfm_event_attr_info_t mask = { .size = sizeof(mask) };

		if (pfm_get_event_attr_info(event->idx, i, PFM_OS_NONE, &mask) ||
		    mask.type != PFM_ATTR_UMASK)
			continue;
		snprintf(name, sizeof(name), "%s.%s", event->name, mask.name);
		visit(name, mask.desc ?: "", data);
	}
}

/* Each event, bare and with each unit mask. Some repeat; some are not valid. */
void libpfm_list_names(event_visitor *visit, void *data)
{
	pfm_event_info_t event;
	pfm_pmu_info_t pmu;
	pfm_pmu_t id;
	int i;

	if (pfm_initialize())
		return;
	for (id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		if (!get_pmu(id, &pmu) || !pmu.is_present)
			continue;
		for (i = pmu.first_event; i >= 0; i = pfm_get_event_next(i))
			if (get_event(i, &event))
				list_masks(&event, visit, data);
	}
}
