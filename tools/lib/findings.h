/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Findings: what stands out in a stream's rows, and holds the machine back.
 * Documentation/explain.rst gives the rules.
 *
 *	pcm_findings_prepare(&findings, &rows);		before the first sample
 *	pcm_findings_observe(&findings, &rows);		after each pcm_rows_take()
 *	pcm_findings_judge(&findings, stream);		whenever findings are wanted
 */
#ifndef PCM_FINDINGS_H
#define PCM_FINDINGS_H

#include "owners.h"

#define PCM_FINDINGS_METRICS	48	/* that pcm_findings_prepare() may add */
#define PCM_MAX_EVIDENCE	8
#define PCM_SUBJECT_MAX		96
#define PCM_CULPRIT_MAX		224

/**
 * struct pcm_evidence - a number that a finding rests on
 * @subject: the instances that it is about, as in "socket0" or "cpu4-7"
 * @name: of a metric, or of a figure that the rules derive from metrics
 * @unit: as a metric's
 * @value: its mean over the time that was observed
 * @estimated: it is an estimate, or covers only part of that time
 */
struct pcm_evidence {
	char subject[PCM_SUBJECT_MAX];
	const char *name;
	const char *unit;
	double value;
	bool estimated;
};

/**
 * struct pcm_finding - a rule that is met; a copy stays valid, but for @instances
 * @rule: its name
 * @advice: what to try, in a line
 * @text: the finding with its main evidence, in a line of printable ASCII
 * @cgroup: the path of the one that it blames, printable and perhaps cut; or empty
 * @weight: up to 100
 * @instances: those that meet the rule
 * @nr_instances: entries in @instances
 * @evidence: what the rule tests comes first
 * @nr_evidence: entries in @evidence
 */
struct pcm_finding {
	const char *rule;
	const char *advice;
	char text[320];
	char cgroup[PCM_CULPRIT_MAX];
	double weight;
	const struct pcm_instance **instances;
	unsigned int nr_instances;
	struct pcm_evidence evidence[PCM_MAX_EVIDENCE];
	unsigned int nr_evidence;
};

/**
 * struct pcm_unmeasured - a rule that could not be applied
 * @rule: its name
 * @metric: the name of one that it lacked
 * @subject: the instances that lacked it; empty if the rule applied nowhere
 * @why: in a line of printable ASCII
 */
struct pcm_unmeasured {
	const char *rule;
	const char *metric;
	char subject[PCM_SUBJECT_MAX];
	char why[200];
};

/**
 * struct pcm_findings - for one stream; starts as zeros
 * @found: from the latest pcm_findings_judge(), the weightiest first
 * @nr_found: entries in @found
 * @unmeasured: from that too, in the order of the rules
 * @nr_unmeasured: entries in @unmeasured
 * @nr_applied: the rules that could be applied; with none, no finding means nothing
 * @window_ns: the time that was judged
 * @cgroups: private
 * @observed: private
 */
struct pcm_findings {
	struct pcm_finding *found;
	unsigned int nr_found;
	struct pcm_unmeasured *unmeasured;
	unsigned int nr_unmeasured;
	unsigned int nr_applied;
	u64 window_ns;
	struct pcm_owners cgroups;
	struct pcm_observed *observed;
};

/* A mask of the groups that the rules draw on */
u64 pcm_findings_groups(void);

/*
 * Adds the kinds and owners that the rules need to @rows, and the metrics that it lacks
 * as hidden ones. Its array of metrics must have room for PCM_FINDINGS_METRICS more.
 */
void pcm_findings_prepare(struct pcm_findings *findings, struct pcm_rows *rows);

/* Adds the rows just taken to what has been observed. Returns -1 if out of memory. */
int pcm_findings_observe(struct pcm_findings *findings, const struct pcm_rows *rows);

/*
 * Applies the rules to all that has been observed since the last call, and then
 * forgets that. Returns -1 if out of memory.
 */
int pcm_findings_judge(struct pcm_findings *findings, const struct pcm_stream *stream);

/* Leaves @findings as zeros, fit for another stream. */
void pcm_findings_free(struct pcm_findings *findings);

#endif /* PCM_FINDINGS_H */
