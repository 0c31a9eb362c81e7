// SPDX-License-Identifier: GPL-2.0
/* The settings as text, for module parameters and sysfs alike. */
#include <linux/ctype.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "compat/compat.h"
#include "metrics/metrics.h"
#include "sysfs/parse.h"

#define SPACES		" \t\r\n"
#define EVENT_FORM	"PMU/config=N[,config1=N][,config2=N],name=NAME/[u|k][H]"
/* In place of "config", for one of perf's generic cache events */
#define HW_CACHE_TERM	"hw_cache"

/* The arguments of "%*pE" for a piece of the user's text */
#define QUOTED(text)	(int)strnlen(text, 40), (text)

/* The longest text that fits a page when it is read back */
#define MAX_TEXT	(PAGE_SIZE - 2)

static const char *const config_names[] = { "config", "config1", "config2" };

static bool is_none(const char *text)
{
	return !*text || !strcmp(text, "none");
}

static int parse_interval(struct pcm_settings *settings, char *text,
			  struct pcm_error *error)
{
	u64 us;

	if (kstrtou64(text, 10, &us))
		return pcm_refuse(error, -EINVAL,
				  "'%*pE' is not a whole number of microseconds",
				  QUOTED(text));
	settings->interval_ns = min(us, PCM_MAX_INTERVAL_NS) * NSEC_PER_USEC;
	return 0;
}

static int show_interval(const struct pcm_settings *settings, char *page)
{
	return scnprintf(page, PAGE_SIZE, "%llu\n",
			 settings->interval_ns / NSEC_PER_USEC);
}

static int parse_groups(struct pcm_settings *settings, char *text,
			struct pcm_error *error)
{
	char *word;
	int group;

	settings->groups = 0;
	while ((word = strsep(&text, "," SPACES))) {
		if (is_none(word))
			continue;
		group = match_string(pcm_group_names, PCM_NR_GROUPS, word);
		if (group < 0)
			return pcm_refuse(error, -EINVAL,
					  "'%*pE' is not core, socket, link, cache, topdown, power, memory, numa, link-use, io, ddio, branch, tlb, flops or an l3:PROFILE",
					  QUOTED(word));
		settings->groups |= BIT_ULL(group);
	}
	return 0;
}

static int end_list(char *page, int length)
{
	return length + scnprintf(page + length, PAGE_SIZE - length, "%s\n",
				  length ? "" : "none");
}

static int show_groups(const struct pcm_settings *settings, char *page)
{
	int group, length = 0;

	for (group = 0; group < PCM_NR_GROUPS; group++)
		if (settings->groups & BIT_ULL(group))
			length += scnprintf(page + length, PAGE_SIZE - length,
					    "%s%s", length ? "," : "",
					    pcm_group_names[group]);
	return end_list(page, length);
}

static int parse_cpus(struct pcm_settings *settings, char *text,
		      struct pcm_error *error)
{
	int err;

	if (!*text) {
		pcm_housekeeping_cpus(&settings->cpus);
		return 0;
	}
	/* The kernel's parser would stop at a line end, and drop the rest. */
	strreplace(text, '\n', ' ');
	/* It takes the last CPU only as a capital N. */
	strreplace(text, 'n', 'N');
	err = cpulist_parse(text, &settings->cpus);
	strreplace(text, 'N', 'n');
	if (err)
		return pcm_refuse(error, -EINVAL,
				  "'%*pE' is not a list of CPUs out of %*pbl",
				  QUOTED(text),
				  cpumask_pr_args(cpu_possible_mask));
	return 0;
}

static int show_cpus(const struct pcm_settings *settings, char *page)
{
	return scnprintf(page, PAGE_SIZE, "%*pbl\n",
			 cpumask_pr_args(&settings->cpus));
}

static int parse_terms(struct pcm_event *event, char *text,
		       struct pcm_error *error)
{
	bool has_config = false;
	char *key, *value;
	int index;

	while ((value = strsep(&text, ","))) {
		key = strim(strsep(&value, "="));
		if (!value)
			return pcm_refuse(error, -EINVAL,
					  "'%*pE' has no value; the form is " EVENT_FORM,
					  QUOTED(key));
		value = strim(value);
		if (!strcmp(key, "name")) {
			/* If this cuts it, it is still too long, and is refused. */
			strscpy(event->name, value, sizeof(event->name));
			continue;
		}
		if (!strcmp(key, HW_CACHE_TERM))
			event->flags |= PCM_EVENT_HW_CACHE;
		index = match_string(config_names, ARRAY_SIZE(config_names),
				     strcmp(key, HW_CACHE_TERM) ? key : "config");
		if (index < 0)
			return pcm_refuse(error, -EINVAL,
					  "'%*pE' is no term of %s; 'pcmdump list -e' converts",
					  QUOTED(key), EVENT_FORM);
		/* Not base 0: a leading zero does not mean octal. */
		if (kstrtou64(value, strstarts(value, "0x") ? 16 : 10,
			      &event->config[index]))
			return pcm_refuse(error, -EINVAL,
					  "'%*pE' is not a 64-bit number",
					  QUOTED(value));
		has_config |= !index;
	}
	return has_config ? 0 :
	       pcm_refuse(error, -EINVAL, "an event has no config");
}

/* Takes one event, and the comma after it, off the front of @text. */
static int parse_event(struct pcm_event *event, char **text,
		       struct pcm_error *error)
{
	char *pmu = strim(strsep(text, "/")), *terms = strsep(text, "/");
	char *modes = strsep(text, ",");

	*event = (struct pcm_event){};
	if (!modes || strscpy(event->pmu, pmu, sizeof(event->pmu)) < 0)
		return pcm_refuse(error, -EINVAL,
				  "'%*pE' does not begin an event of the form " EVENT_FORM,
				  QUOTED(pmu));

	modes = strim(modes);
	if (modes[strspn(modes, "ukh")])
		return pcm_refuse(error, -EINVAL,
				  "'%*pE' is not u, k or H; commas separate events",
				  QUOTED(modes));
	if (strchr(modes, 'u') && !strchr(modes, 'k'))
		event->flags |= PCM_EVENT_EXCLUDE_KERNEL;
	if (strchr(modes, 'k') && !strchr(modes, 'u'))
		event->flags |= PCM_EVENT_EXCLUDE_USER;
	if (strchr(modes, 'h'))
		event->flags |= PCM_EVENT_EXCLUDE_GUEST;
	return parse_terms(event, terms, error);
}

/* With a @size of 0, this only measures. */
static int format_event(char *buf, size_t size, const struct pcm_event *event)
{
	char filters[2][sizeof(",config1=0x") + 16] = {};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(filters); i++)
		if (event->config[i + 1])
			scnprintf(filters[i], sizeof(filters[i]), ",%s=0x%llx",
				  config_names[i + 1], event->config[i + 1]);
	return snprintf(buf, size, "%s/%s=0x%llx%s%s,name=%s/%s%s", event->pmu,
			event->flags & PCM_EVENT_HW_CACHE ? HW_CACHE_TERM : "config",
			event->config[0], filters[0], filters[1], event->name,
			event->flags & PCM_EVENT_EXCLUDE_KERNEL ? "u" :
			event->flags & PCM_EVENT_EXCLUDE_USER ? "k" : "",
			event->flags & PCM_EVENT_EXCLUDE_GUEST ? "H" : "");
}

static int parse_events(struct pcm_settings *settings, char *text,
			struct pcm_error *error)
{
	struct pcm_event *event;
	size_t length = 0;
	int err;

	settings->nr_events = 0;
	while (text && !is_none(skip_spaces(text))) {
		if (settings->nr_events == PCM_MAX_EVENTS)
			return pcm_refuse(error, -E2BIG, "more than %d events",
					  PCM_MAX_EVENTS);
		event = &settings->events[settings->nr_events++];
		err = parse_event(event, &text, error);
		if (err)
			return err;
		length += format_event(NULL, 0, event) + 1;
		if (length > MAX_TEXT)
			return pcm_refuse(error, -E2BIG,
					  "the events take more than %lu bytes",
					  MAX_TEXT);
	}
	return 0;
}

static int show_events(const struct pcm_settings *settings, char *page)
{
	unsigned int i;
	int length = 0;

	for (i = 0; i < settings->nr_events; i++) {
		if (i)
			page[length++] = ',';
		length += format_event(page + length, PAGE_SIZE - length,
				       &settings->events[i]);
	}
	return end_list(page, length);
}

static int parse_switch(bool *on, const char *text, struct pcm_error *error)
{
	/* kstrtobool() would take "10" or "nonsense" by the first letter. */
	static const char *const words[] = {
		"0", "1", "n", "y", "no", "yes", "off", "on", "false", "true",
	};
	int index = match_string(words, ARRAY_SIZE(words), text);

	if (index < 0)
		return pcm_refuse(error, -EINVAL, "'%*pE' is not 0 or 1",
				  QUOTED(text));
	*on = index % 2;
	return 0;
}

static int parse_enable(struct pcm_settings *settings, char *text,
			struct pcm_error *error)
{
	return parse_switch(&settings->enable, text, error);
}

static int show_enable(const struct pcm_settings *settings, char *page)
{
	return scnprintf(page, PAGE_SIZE, "%d\n", settings->enable);
}

static int parse_rotate(struct pcm_settings *settings, char *text,
			struct pcm_error *error)
{
	return parse_switch(&settings->rotate, text, error);
}

static int show_rotate(const struct pcm_settings *settings, char *page)
{
	return scnprintf(page, PAGE_SIZE, "%d\n", settings->rotate);
}

const struct pcm_setting pcm_setting_interval_us = {
	"interval_us", parse_interval, show_interval
};

const struct pcm_setting pcm_setting_groups = {
	"groups", parse_groups, show_groups
};

const struct pcm_setting pcm_setting_cpus = {
	"cpus", parse_cpus, show_cpus
};

const struct pcm_setting pcm_setting_events = {
	"events", parse_events, show_events
};

const struct pcm_setting pcm_setting_enable = {
	"enable", parse_enable, show_enable
};

const struct pcm_setting pcm_setting_rotate = {
	"rotate", parse_rotate, show_rotate
};

/* Changes one of @settings, and checks the whole. Failure leaves them spoilt. */
int pcm_setting_parse(const struct pcm_setting *setting,
		      struct pcm_settings *settings, const char *text,
		      struct pcm_error *error)
{
	char *copy, *letter;
	int err;

	/* sysfs cuts a longer write short without telling us. */
	if (strnlen(text, PAGE_SIZE) == PAGE_SIZE)
		return pcm_refuse(error, -E2BIG, "longer than %lu bytes",
				  PAGE_SIZE - 1);
	copy = kstrdup(text, GFP_KERNEL);
	if (!copy)
		return -ENOMEM;
	for (letter = copy; *letter; letter++)
		*letter = tolower(*letter);

	err = setting->parse(settings, strim(copy), error);
	kfree(copy);
	return err ?: pcm_settings_check(settings, PCM_MIN_INTERVAL_NS, error);
}
