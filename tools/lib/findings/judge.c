// SPDX-License-Identifier: GPL-2.0
/* Applies the rules to the figures. */
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "rules.h"

static_assert(NR_RULES <= 32, "a mask of rules is a u32");

enum verdict { NOT_MET, MET, UNMEASURED };

/* The first of its kind from the instance @next on, which then follows it */
static struct subject *next_subject(const struct pcm_observed *observed, unsigned int kind,
				    unsigned int *next)
{
	while (*next < observed->nr_instances) {
		struct subject *subject = observed->subjects[(*next)++];

		if (subject && subject->instance->node.kind == kind)
			return subject;
	}
	return NULL;
}

#define for_each_subject(subject, observed, kind) \
	for (unsigned int _next = 0; ((subject) = next_subject(observed, kind, &_next));)

/*
 * A known figure that fails settles the matter, but a metric that is absent is
 * always reported. @lacking is then the first figure that was not known.
 */
static enum verdict test(const struct rule *rule, const struct subject *subject,
			 unsigned int *lacking)
{
	const struct condition *condition;
	bool failed = false;

	*lacking = NO_FIGURE;
	for_each_condition(condition, rule) {
		struct figure figure = figure_of(subject, condition->figure);

		if (figure.state == FIGURE_KNOWN) {
			failed |= condition->at_most ? figure.value > condition->threshold :
						       figure.value < condition->threshold;
		} else if (!condition->if_known) {
			if (figure.state == FIGURE_ABSENT) {
				*lacking = condition->figure;
				return UNMEASURED;
			}
			*lacking = *lacking ?: condition->figure;
		}
	}
	if (failed)
		return NOT_MET;
	return *lacking ? UNMEASURED : MET;
}

static void note_met(struct subject *subject, const struct rule *rule)
{
	subject->meets |= BIT(rule - rule_table);
	if (pcm_kinds[rule->kind].flags & PCM_KIND_BOX)
		subject->above->parts_meet |= BIT(rule - rule_table);
}

/* The first that it tests on its own kind of instance: without it, there may be none. */
static unsigned int own_figure(const struct rule *rule)
{
	const struct condition *condition = rule->conditions;

	while (!(figure_table[condition->figure].kinds & BIT(rule->kind)))
		condition++;
	return condition->figure;
}

/* Marks the subjects that meet @rule. @party is room for those that cannot tell. */
static void apply(struct pcm_findings *findings, const struct rule *rule, struct party party)
{
	unsigned int lacking = own_figure(rule), each;
	struct pcm_unmeasured *unmeasured;
	struct figure figure = {};
	struct subject *subject;
	bool applied = false;

	for_each_subject(subject, findings->observed, rule->kind) {
		enum verdict verdict = test(rule, subject, &each);

		if (verdict == MET)
			note_met(subject, rule);
		if (verdict != UNMEASURED) {
			applied = true;
			continue;
		}
		if (!party.count) {
			lacking = each;
			figure = figure_of(subject, each);
		}
		party.members[party.count++] = subject;
	}
	findings->nr_applied += applied;
	if (applied && !party.count)
		return;

	unmeasured = &findings->unmeasured[findings->nr_unmeasured++];
	*unmeasured = (struct pcm_unmeasured){ .rule = rule->name };
	word_unmeasured(findings->observed, lacking, figure, unmeasured);
	if (applied) {
		party_sort(&party);
		party_name(&party, unmeasured->subject);
	}
}

static bool is_explained(const struct pcm_observed *observed, const struct rule *rule,
			 const struct subject *subject)
{
	const struct subject *socket = rule->kind == PCM_KIND_SOCKET ? subject : subject->above;
	const struct subject *other;

	if (!socket)
		return false;
	if (rule->explained_by & (subject->meets | socket->meets | socket->parts_meet))
		return true;
	for_each_below(other, observed->subjects[0], PCM_KIND_SOCKET)
		if (other != socket &&
		    rule->explained_from_afar & (other->meets | other->parts_meet))
			return true;
	return false;
}

static double weigh(const struct rule *rule, const struct party *party)
{
	const struct condition *first = rule->conditions;
	double excess = (party_figure(party, first->figure).value - first->threshold) /
			(rule->worst - first->threshold);

	return rule->weight * (1 + fmin(excess, 1)) / 2;
}

static int add_finding(struct pcm_findings *findings, const struct rule *rule,
		       const struct party *party)
{
	struct pcm_finding *finding;

	finding = reallocarray(findings->found, findings->nr_found + 1, sizeof(*finding));
	if (!finding)
		return -1;
	findings->found = finding;
	finding += findings->nr_found;
	*finding = (struct pcm_finding){
		.rule = rule->name, .advice = rule->advice, .weight = weigh(rule, party),
		.instances = calloc(party->count, sizeof(void *)), .nr_instances = party->count,
	};
	if (!finding->instances)
		return -1;
	findings->nr_found++;
	for (unsigned int i = 0; i < party->count; i++)
		finding->instances[i] = party->members[i]->instance;
	word_finding(findings->observed, rule, party, finding);
	return 0;
}

/* @rest is room for the subjects. */
static int report(struct pcm_findings *findings, const struct rule *rule, struct party rest)
{
	const struct subject *subject;

	for_each_subject(subject, findings->observed, rule->kind)
		if (subject->meets & BIT(rule - rule_table) &&
		    !is_explained(findings->observed, rule, subject))
			rest.members[rest.count++] = subject;
	party_sort(&rest);
	while (rest.count) {
		struct party party = { rest.members, rule->folds ? party_count_alike(&rest) : 1 };

		if (add_finding(findings, rule, &party))
			return -1;
		rest.members += party.count;
		rest.count -= party.count;
	}
	return 0;
}

/* Whole weights, so that noise does not shuffle the sockets of an even load */
static int compare_findings(const void *left, const void *right)
{
	const struct pcm_finding *a = left, *b = right;

	return (int)(lround(b->weight) - lround(a->weight)) ?: strverscmp(a->text, b->text);
}

static bool has_one_socket(const struct pcm_observed *observed)
{
	return count_sockets(observed) < 2 && has_every_socket(observed);
}

static int apply_all(struct pcm_findings *findings, struct party room)
{
	const struct rule *rule;

	for (rule = rule_table; rule < rule_table + NR_RULES; rule++)
		if (!rule->between_sockets || !has_one_socket(findings->observed))
			apply(findings, rule, room);
	for (rule = rule_table; rule < rule_table + NR_RULES; rule++)
		if (report(findings, rule, room))
			return -1;
	if (findings->nr_found)
		qsort(findings->found, findings->nr_found, sizeof(*findings->found),
		      compare_findings);
	return 0;
}

static void drop_verdicts(struct pcm_findings *findings)
{
	while (findings->nr_found)
		free(findings->found[--findings->nr_found].instances);
	findings->nr_unmeasured = 0;
	findings->nr_applied = 0;
}

int pcm_findings_judge(struct pcm_findings *findings, const struct pcm_stream *stream)
{
	struct party room = { calloc(stream->nr_instances, sizeof(void *)) };
	int ret = -1;

	drop_verdicts(findings);
	if (!findings->unmeasured)
		findings->unmeasured = calloc(NR_RULES, sizeof(*findings->unmeasured));
	if (room.members && findings->unmeasured && !figures_settle(findings, stream)) {
		ret = apply_all(findings, room);
		figures_forget(findings->observed);
	}
	free(room.members);
	return ret;
}

void pcm_findings_free(struct pcm_findings *findings)
{
	drop_verdicts(findings);
	free(findings->found);
	free(findings->unmeasured);
	figures_free(findings->observed);
	pcm_owners_clear(&findings->cgroups);
	*findings = (struct pcm_findings){};
}
