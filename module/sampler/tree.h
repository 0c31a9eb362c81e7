/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_VIEW_H
#define PCM_VIEW_H

#include "sampler/sampler.h"

/**
 * struct pcm_view_node - one tap, as the metric code sees it
 * @node: holds whatever was last loaded
 * @tap: the source
 * @oldest: while loading, the first position in its ring that may be used
 * @start: while loading, the position of the window's first snapshot
 * @end: while loading, the position of its last
 */
struct pcm_view_node {
	struct pcm_node node;
	const struct pcm_tap *tap;
	u64 oldest;
	u64 start;
	u64 end;
};

struct pcm_view_event {
	struct pcm_metric metric;
	char name[PCM_EVENT_METRIC_NAME];
};

/**
 * struct pcm_view - a sampler's metrics, and its taps as a tree of nodes
 * @sampler: outlives the view
 * @generation: the sampler's when the view was made
 * @nr_metrics: entries in @metrics
 * @nr_nodes: entries in @nodes
 * @metrics: those of its groups, then its raw events
 * @events: behind the last of @metrics
 * @members: scratch for window.c
 * @nodes: by the ids of the taps, so the total is first
 */
struct pcm_view {
	const struct pcm_sampler *sampler;
	unsigned int generation;
	unsigned int nr_metrics;
	unsigned int nr_nodes;
	const struct pcm_metric **metrics;
	struct pcm_view_event *events;
	struct pcm_view_node **members;
	struct pcm_view_node nodes[];
};

/**
 * struct pcm_window - the last finished window of an instance
 * @tick: at which it ended
 * @ns: its length; 0 if there is none
 * @aligned: all members sampled both its ends; if not, counts are estimates
 */
struct pcm_window {
	s64 tick;
	u64 ns;
	bool aligned;
};

/* view.c */
struct pcm_view *pcm_view_create(const struct pcm_sampler *sampler);
void pcm_view_free(struct pcm_view *view);

/* window.c; the caller keeps others away from the view */
struct pcm_window pcm_view_load_window(struct pcm_view *view,
				       struct pcm_view_node *top);
void pcm_view_load_totals(struct pcm_view *view, struct pcm_view_node *top,
			  bool at_mark);

/* missing.c */
int pcm_view_missing(const struct pcm_view *view,
		     const struct pcm_metric *metric);
const char *pcm_reason_text(enum pcm_reason reason);
void pcm_view_log_missing(const struct pcm_view *view,
			  const struct pcm_view *before);

#endif /* PCM_VIEW_H */
