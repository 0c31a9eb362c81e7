/* SPDX-License-Identifier: GPL-2.0 */
/* Rules such as "total/ipc<0.1 for 1ms", and the rows that make them fire. */
#ifndef PCM_TRIGGER_H
#define PCM_TRIGGER_H

#include "rows.h"

#define PCM_MAX_TRIGGERS	32
#define PCM_TRIGGER_MAX		200	/* characters */

/**
 * struct pcm_episode - how long one instance has met one rule
 * @lasted_ns: 0 if its latest window did not
 * @fired: it has lasted long enough, and fires no more until it has ended
 * @known: @matches has been worked out
 * @matches: the rule is about this instance
 */
struct pcm_episode {
	u64 lasted_ns;
	bool fired;
	bool known;
	bool matches;
};

/**
 * struct pcm_trigger - one rule
 * @text: tidied, and printable
 * @instances: a glob
 * @metric: a name
 * @above: it is met above @threshold, and not below
 * @threshold: in the metric's unit
 * @for_ns: how long that must last; 0 for one window
 * @column: of the metric, which the caller sets
 * @episodes: by the number of the instance
 * @nr_episodes: entries in @episodes
 */
struct pcm_trigger {
	char text[PCM_TRIGGER_MAX + 1];
	char instances[PCM_TRIGGER_MAX + 1];
	char metric[PCM_TRIGGER_MAX + 1];
	bool above;
	double threshold;
	u64 for_ns;
	unsigned int column;
	struct pcm_episode *episodes;
	unsigned int nr_episodes;
};

/**
 * struct pcm_firing - a rule that has just been met for long enough
 * @trigger: that rule
 * @row: with the value of the last of those windows
 * @since_ns: when the first of them began
 */
struct pcm_firing {
	const struct pcm_trigger *trigger;
	const struct pcm_row *row;
	u64 since_ns;
};

int pcm_trigger_parse(struct pcm_trigger *trigger, char *text, struct pcm_error *error);
bool pcm_trigger_is_about(const struct pcm_trigger *trigger, const struct pcm_instance *instance);
int pcm_trigger_test(struct pcm_trigger *trigger, const struct pcm_rows *rows,
		     void (*fire)(const struct pcm_firing *firing, void *data), void *data);
void pcm_trigger_free(struct pcm_trigger *trigger);

#endif /* PCM_TRIGGER_H */
