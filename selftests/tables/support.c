// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: support [MACHINE VENDOR FAMILY MODEL STEPPING]...
 *
 * Prints the rows of the manual's support table, given the rig's machines.
 */
#include <stdio.h>
#include <stdlib.h>

#include "codes.h"
#include "drivers.h"

#define MACHINE	(BARE_METAL | WITH_SMT)

static struct pcm_node *add_node(struct pcm_node *parent, unsigned int kind)
{
	struct pcm_node *node = g_new0(struct pcm_node, 1);

	node->columns = g_new0(struct pcm_column, PCM_MAX_COUNTERS);
	node->kind = kind;
	node->parent = parent;
	if (parent) {
		node->sibling = parent->child;
		parent->child = node;
	}
	return node;
}

/* Gives @node the events of @lists, and those MSRs that are of its kind. */
static void add_terms(struct pcm_node *node, const struct pcm_term *const *lists)
{
	struct selection terms = select_terms(lists, PCM_GROUPS_ALL, MACHINE);

	for_each_term(term, terms)
		if (!(term->flags & PCM_TERM_NO_ROOM) &&
		    (term->source == PCM_SOURCE_EVENT || term->kind == node->kind))
			node->columns[node->nr_columns++].quantity = term->quantity;
	pcm_node_index(node);
}

static struct pcm_node *make_socket(const struct pcm_model *row)
{
	struct pcm_node *socket = add_node(NULL, PCM_KIND_SOCKET);

	add_terms(socket, row->registers);
	for_each_core_type(type, row) {
		struct pcm_node *core = add_node(socket, PCM_KIND_CORE);
		struct pcm_node *cpu = add_node(core, PCM_KIND_CPU);

		add_terms(core, row->registers);
		add_terms(cpu, row->registers);
		add_terms(cpu, type->terms);
	}
	for_each_box(box, row)
		add_terms(add_node(socket, box->kind), box->terms);
	return socket;
}

static u64 groups_of(const struct pcm_node *node)
{
	const struct pcm_metric *metric;
	u64 groups = 0;

	pcm_for_each_metric(metric)
		if (pcm_metric_exists(metric, node))
			groups |= BIT_ULL(metric->group);
	return groups;
}

static void append(GString *cell, const char *word)
{
	g_string_append_printf(cell, "%s%s", cell->len ? ", " : "", word);
}

static void end_cell(GString *cell, const char *if_empty, const char *end)
{
	printf("\"%s\"%s", cell->len ? cell->str : if_empty, end);
	g_string_truncate(cell, 0);
}

static void list_cpus(GString *cell, const struct pcm_row *row)
{
	g_string_printf(cell, "%X:", row->family);
	for (unsigned int i = 0; i < ARRAY_SIZE(row->models); i++) {
		struct pcm_range models = row->models[i];

		if (models.first || models.last)
			g_string_append_printf(cell, " %02X", models.first);
		if (models.last)
			g_string_append_printf(cell, "-%02X", models.last);
	}
	if (row->steppings.last)
		g_string_append_printf(cell, ", steppings %X-%X",
				       row->steppings.first, row->steppings.last);
}

static void list_groups(GString *cell, u64 groups)
{
	u64 profiles = BIT_ULL(PCM_GROUP_L3_REQUESTS + 1) - BIT_ULL(PCM_GROUP_L3_HITS);
	bool all_profiles = (groups & profiles) == profiles;

	if (all_profiles)
		groups &= ~profiles;
	for (int group = 0; group < PCM_NR_GROUPS; group++)
		if (groups & BIT_ULL(group))
			append(cell, pcm_group_names[group]);
	if (all_profiles)
		append(cell, "every l3 profile");
}

static void list_boxes(GString *cell, const struct pcm_model *row)
{
	for_each_box(box, row) {
		bool rotated = box->flags & PCM_BOX_ROTATED;

		g_string_append_printf(cell, "%s%s",
				       box->stands_in_for ? " or " : cell->len ? ", " : "",
				       box->pmu);
		if (box->kind != PCM_KIND_PMU)
			g_string_append_printf(cell, " (%ss%s)", pcm_kinds[box->kind].name,
					       rotated ? ", rotated" : "");
		else if (rotated)
			g_string_append(cell, " (rotated)");
	}
}

static void list_machines(GString *cell, const struct pcm_model *row,
			  char **machines)
{
	for (char **words = machines; *words; words += 5) {
		enum pcm_vendor vendor = PCM_VENDOR_OTHER;

		if (g_str_equal(words[1], "GenuineIntel"))
			vendor = PCM_VENDOR_INTEL;
		else if (g_str_equal(words[1], "AuthenticAMD") ||
			 g_str_equal(words[1], "HygonGenuine"))
			vendor = PCM_VENDOR_AMD;
		if (row == pcm_find_model(vendor, strtoul(words[2], NULL, 0),
					  strtoul(words[3], NULL, 0),
					  strtoul(words[4], NULL, 0)))
			append(cell, words[0]);
	}
	if (cell->len)
		g_string_prepend(cell, "rig: ");
}

static void note_once(GString *cell, const char *word)
{
	if (!strstr(cell->str, word))
		append(cell, word);
}

static void note_events(GString *cell, const char *list, const char *pmu,
			const struct pcm_term *const *lists)
{
	struct selection terms = select_terms(lists, PCM_GROUPS_ALL, ANY_MACHINE);
	struct code code;

	for_each_term(term, terms) {
		enum evidence evidence;

		if (term->source != PCM_SOURCE_EVENT)
			continue;
		evidence = find_code(list, pmu, term, &code);
		if (evidence == BORROWED)
			note_once(cell, "codes of a relative");
		else if (evidence != CONFIRMED)
			note_once(cell, pcm_quantities[term->quantity].name);
	}
}

static void note_msrs(GString *cell, const struct cpu *cpu)
{
	struct selection terms = select_terms(cpu->row->registers,
					      PCM_GROUPS_ALL, ANY_MACHINE);
	g_autofree char *note = g_strdup_printf("MSRs of %02X", cpu->model);

	for_each_term(term, terms) {
		struct votes votes = poll_drivers(cpu->model, term->quantity);

		if (votes.msr && !votes.yes)
			note_once(cell, note);
	}
}

/* What no source confirms, for one or more of the row's CPUs */
static void list_unchecked(GString *cell, const struct pcm_row *row)
{
	g_autoptr(GHashTable) lists = g_hash_table_new(g_str_hash, g_str_equal);

	for_each_cpu(cpu) {
		if (cpu.row != &row->model)
			continue;
		if (cpu.vendor == PCM_VENDOR_INTEL && cpu.stepping == row->steppings.first)
			note_msrs(cell, &cpu);
		if (!g_hash_table_add(lists, (char *)list_for(&cpu)))
			continue;
		for_each_core_type(type, cpu.row)
			note_events(cell, list_for(&cpu), type->pmu, type->terms);
		for_each_box(box, cpu.row)
			note_events(cell, list_for(&cpu), box->pmu, box->terms);
	}
}

static void print_rows(const struct pcm_row *row, char **machines)
{
	GString *cell = g_string_new("");

	for (; row->family; row++) {
		printf("   \"%s\", ", row->model.name);
		list_cpus(cell, row);
		end_cell(cell, "", ", ");
		list_groups(cell, groups_of(make_socket(&row->model)));
		end_cell(cell, "", ", ");
		list_boxes(cell, &row->model);
		end_cell(cell, "none", ", ");
		list_machines(cell, &row->model, machines);
		end_cell(cell, "lists only", ", ");
		list_unchecked(cell, row);
		end_cell(cell, "", "\n");
	}
	g_string_free(cell, true);
}

int main(int argc, char **argv)
{
	if (argc % 5 != 1) {
		fprintf(stderr, "each machine needs five arguments\n");
		return 2;
	}
	print_rows(pcm_intel_rows, argv + 1);
	print_rows(pcm_amd_rows, argv + 1);
	return 0;
}
