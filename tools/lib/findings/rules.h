/* SPDX-License-Identifier: GPL-2.0 */
/* The table of rules, and what the files that apply it have in common. */
#ifndef PCM_RULES_H
#define PCM_RULES_H

#include "figures.h"

enum rule_id {
	RULE_PROCHOT, RULE_HEAT, RULE_HOT, RULE_POWER_LIMIT, RULE_CURRENT_LIMIT, RULE_SLOW_CLOCK,
	RULE_DRAM_THROTTLED, RULE_MEMORY_BUSY, RULE_ONE_CHANNEL, RULE_LINK_BUSY,
	RULE_REMOTE_MEMORY, RULE_NOISY_CGROUP, RULE_STACK_MISSES, RULE_IO_MISSES,
	RULE_DTLB, RULE_ITLB, RULE_BACKEND, RULE_FRONTEND, RULE_SPECULATION,
	RULE_SMI, RULE_SHALLOW_IDLE,
	NR_RULES
};

/**
 * struct condition - a test of one figure
 * @threshold: which itself passes
 * @figure: &enum figure_id
 * @at_most: it passes below the threshold, and not above
 * @if_known: it passes too if the figure is not known
 */
struct condition {
	double threshold;
	u8 figure;
	bool at_most;
	bool if_known;
};

#define MAX_CONDITIONS	4

#define for_each_condition(c, rule)	for ((c) = (rule)->conditions; (c)->figure; (c)++)

/**
 * struct rule - one row of the table of rules
 * @name: in the output and the manual
 * @text: the finding; see wording.c for its brackets
 * @advice: what to try
 * @conditions: all must pass; the list ends with NO_FIGURE
 * @worst: the value of the first condition's figure that gives the full weight
 * @weight: that weight; at the threshold a finding has half of it
 * @explained_by: a mask of the rules that name its cause, if the same instance,
 *	its socket or a box of that socket meets them
 * @explained_from_afar: likewise, if another socket does
 * @kind: of the instances that it is about
 * @folds: instances that differ only in their number share one finding
 * @between_sockets: it means nothing on a machine with one socket
 */
struct rule {
	const char *name;
	const char *text;
	const char *advice;
	struct condition conditions[MAX_CONDITIONS + 1];
	double worst;
	double weight;
	u32 explained_by;
	u32 explained_from_afar;
	u8 kind;
	bool folds;
	bool between_sockets;
};

extern const struct rule rule_table[NR_RULES];

/* Subjects of one kind, in the order of their names */
struct party {
	const struct subject **members;
	unsigned int count;
};

/* party.c */
void party_sort(struct party *party);
unsigned int party_count_alike(const struct party *party);
void party_name(const struct party *party, char name[PCM_SUBJECT_MAX]);
struct figure party_figure(const struct party *party, unsigned int id);

/* wording.c */
void word_finding(const struct pcm_observed *observed, const struct rule *rule,
		  const struct party *party, struct pcm_finding *finding);
void word_unmeasured(const struct pcm_observed *observed, unsigned int id,
		     struct figure figure, struct pcm_unmeasured *unmeasured);

#endif /* PCM_RULES_H */
