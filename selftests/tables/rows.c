// SPDX-License-Identifier: GPL-2.0
/* What the module relies on in every row of the CPU tables. */
#include <kselftest_harness.h>

#include "walk.h"

#define name_of(row)	((row)->name ?: "an unknown model")

static const unsigned long machines[] = {
	BARE_METAL | WITH_SMT, BARE_METAL | WITHOUT_SMT,
	GUEST | WITH_SMT, GUEST | WITHOUT_SMT,
};

static struct selection every_term(const struct pcm_term *const *lists)
{
	return select_terms(lists, PCM_GROUPS_ALL, ANY_MACHINE);
}

static unsigned int count_terms(const struct selection *selection,
				unsigned int quantity)
{
	unsigned int count = 0;

	for_each_term(term, *selection)
		count += term->quantity == quantity;
	return count;
}

TEST(no_cpu_is_in_two_rows)
{
	for_each_cpu(cpu) {
		const struct pcm_row *row = cpu.vendor == PCM_VENDOR_AMD ?
					    pcm_amd_rows : pcm_intel_rows;

		for (; row->family; row++)
			if (&row->model != cpu.row &&
			    pcm_row_matches(row, cpu.family, cpu.model,
					    cpu.stepping))
				complain("%s overlaps %s", row->model.name,
					 cpu.row->name);
	}
	EXPECT_EQ(0, nr_complaints);
}

static bool is_promised(enum pcm_vendor vendor, unsigned int family,
			unsigned int model)
{
	static const u8 intel[] = {
		0x1a, 0x1e, 0x1f, 0x25, 0x2c, 0x2e, 0x2f, 0x2a, 0x2d, 0x3a,
		0x3e, 0x3c, 0x3f, 0x45, 0x46, 0x3d, 0x47, 0x4f, 0x56, 0x4e,
		0x5e, 0x8e, 0x9e, 0xa5, 0xa6, 0x55, 0x7d, 0x7e, 0x8c, 0x8d,
		0xa7, 0x6a, 0x6c, 0x8f, 0xcf, 0xad, 0xae, 0x97, 0x9a, 0xb7,
		0xba, 0xbf, 0xbe, 0xaa, 0xac, 0xb5, 0xbd, 0xc5, 0xc6, 0xaf,
		0xb6, 0x86, 0x96, 0x9c, 0x5c, 0x5f, 0x7a, 0x37, 0x4a, 0x4d,
		0x4c, 0x5a, 0x1c, 0x26, 0x27, 0x35, 0x36, 0xdd, 0xd7, 0xcc,
		0xd5, 0xe5,
	};
	/* Zen's are those of Linux, arch/x86/kernel/cpu/amd.c. */
	static const u8 amd[][3] = {
		{ 0x10, 0x00, 0x0a }, { 0x15, 0x00, 0x7f },
		{ 0x17, 0x00, 0x7f }, { 0x17, 0x90, 0x91 },
		{ 0x17, 0xa0, 0xaf }, { 0x19, 0x00, 0xaf },
		{ 0x1a, 0x00, 0x2f }, { 0x1a, 0x40, 0x4f },
		{ 0x1a, 0x60, 0x7f }, { 0x1a, 0xd0, 0xd7 },
		{ 0x18, 0x00, 0x03 },
	};

	if (vendor == PCM_VENDOR_INTEL)
		return family == 6 && memchr(intel, (int)model, sizeof(intel));
	for (unsigned int i = 0; i < ARRAY_SIZE(amd); i++)
		if (family == amd[i][0] && model >= amd[i][1] &&
		    model <= amd[i][2])
			return vendor == PCM_VENDOR_AMD;
	return false;
}

TEST(the_promised_models_have_rows_and_no_others)
{
	for (unsigned int id = 0; id < 3 << 17; id++) {
		unsigned int vendor = id >> 17, family = id >> 12 & 0x1f;
		unsigned int model = id >> 4 & 0xff, stepping = id & 0xf;
		const struct pcm_model *row;

		row = pcm_find_model(vendor, family, model, stepping);
		if (!!row->name != is_promised(vendor, family, model))
			complain("vendor %u, family %#x, model %#x is %s",
				 vendor, family, model, name_of(row));
	}
	EXPECT_EQ(0, nr_complaints);
}

TEST(unknown_models_get_nothing_guessed)
{
	for_each_row(row) {
		struct selection msrs = every_term(row->registers);

		if (row->name)
			continue;
		EXPECT_EQ(NULL, row->boxes);
		for_each_term(term, msrs)
			EXPECT_TRUE(term->source == PCM_SOURCE_CLOCK ||
				    term->condition != PCM_ALWAYS);
		for_each_core_type(type, row) {
			struct selection events = every_term(type->terms);

			for_each_term(term, events)
				EXPECT_LE(term->quantity, PCM_Q_INSTRUCTIONS);
		}
	}
	/* Event 0xc0 is not instructions on a Pentium 4. */
	EXPECT_EQ(NULL,
		  pcm_find_model(PCM_VENDOR_INTEL, 0xf, 4, 1)->cores[0]->terms[0]);
}

static const char *fault_of(const struct pcm_model *row,
			    const struct pcm_term *term)
{
	bool is_energy = g_str_equal(pcm_quantities[term->quantity].unit,
				     "joules");

	if (!term->mul || !term->div)
		return "has no scale";
	if (term->source == PCM_SOURCE_EVENT)
		return term->name ? NULL : "has no name";
	if (term->kind < PCM_KIND_SOCKET || term->kind > PCM_KIND_CPU)
		return "belongs to no CPU, core or socket";
	if (is_energy && (term->source != PCM_SOURCE_STEPPED ||
			  !(term->flags & PCM_TERM_NONZERO)))
		return "is not a 32-bit counter that must be running";
	if (term->flags & PCM_TERM_MODEL_UNIT && !row->energy_unit_register)
		return "has no unit";
	return NULL;
}

static void check_terms(const struct pcm_model *row,
			const struct pcm_term *const *lists)
{
	struct selection used = every_term(lists);
	unsigned int count = 0;

	for (int i = 0; i < PCM_MAX_LISTS && lists[i]; i++)
		for (const struct pcm_term *term = lists[i]; term->quantity; term++)
			count++;
	if (count != used.count)
		complain("%s has a term that no metric needs", name_of(row));
	for_each_term(term, used)
		if (fault_of(row, term))
			complain("%s: %s %s", name_of(row),
				 pcm_quantities[term->quantity].name,
				 fault_of(row, term));
}

TEST(terms_are_well_formed)
{
	struct pcm_header_record header;

	for_each_row(row) {
		EXPECT_LT(strlen(name_of(row)), sizeof(header.generation));
		check_terms(row, row->registers);
		for_each_core_type(type, row)
			check_terms(row, type->terms);
		for_each_box(box, row)
			check_terms(row, box->terms);
	}
	EXPECT_EQ(0, nr_complaints);
}

/* A term that is there twice would double its quantity. */
static void check_no_repeats(const struct pcm_model *row,
			     const struct selection *selection)
{
	for (unsigned int i = 0; i < selection->count; i++) {
		const struct pcm_term *a = selection->terms[i];

		for (unsigned int j = 0; j < i; j++)
			if (a->quantity == selection->terms[j]->quantity &&
			    same_counter(a, selection->terms[j]))
				complain("%s counts %s twice", name_of(row),
					 pcm_quantities[a->quantity].name);
	}
}

static struct selection cpu_terms(const struct pcm_model *row,
				  const struct pcm_core_type *type, u64 groups,
				  unsigned long machine)
{
	struct selection terms = select_terms(type->terms, groups, machine);
	struct selection msrs = select_terms(row->registers, groups, machine);

	for_each_term(term, msrs)
		if (term->kind == PCM_KIND_CPU)
			terms.terms[terms.count++] = term;
	return terms;
}

TEST(nothing_is_counted_twice)
{
	for_each_row(row) {
		struct selection terms = every_term(row->registers);

		check_no_repeats(row, &terms);
		for_each_box(box, row) {
			terms = every_term(box->terms);
			check_no_repeats(row, &terms);
		}
		for_each_core_type(type, row) {
			for (unsigned int i = 0; i < ARRAY_SIZE(machines); i++) {
				terms = cpu_terms(row, type, PCM_GROUPS_ALL,
						  machines[i]);
				check_no_repeats(row, &terms);
				EXPECT_EQ(1, count_terms(&terms, PCM_Q_TSC));
				if (type->terms[0])
					EXPECT_EQ(1, count_terms(&terms, PCM_Q_CYCLES));
				EXPECT_GE(1, count_terms(&terms, PCM_Q_REF_CYCLES));
				EXPECT_GE(1, count_terms(&terms, PCM_Q_SLOTS));
			}
		}
	}
	EXPECT_EQ(0, nr_complaints);
}

TEST(the_defaults_are_small_and_leave_perf_a_counter)
{
	for_each_row(row) {
		for_each_core_type(type, row) {
			struct selection terms;
			unsigned int kept = type->watchdog_takes_general;

			if (!type->terms[0])
				continue;
			/* Only events that need the first slots come before. */
			EXPECT_EQ(PCM_Q_INSTRUCTIONS,
				  type->terms[!!type->terms[0]->nr_slots]->quantity);
			terms = cpu_terms(row, type, PCM_GROUPS_DEFAULT,
					  BARE_METAL | WITH_SMT);
			EXPECT_GE(128, PCM_SAMPLE_SIZE((size_t)terms.count));

			terms = select_terms(type->terms, PCM_GROUPS_DEFAULT,
					     GUEST | WITH_SMT);
			for_each_term(term, terms)
				kept += !(term->flags & (PCM_TERM_FIXED |
							 PCM_TERM_DROPPABLE));
			EXPECT_LT(kept, type->general_counters);
		}
	}
}

static bool is_slots(const struct pcm_term *term)
{
	return term->quantity == PCM_Q_SLOTS ||
	       term->quantity == PCM_Q_SHARED_SLOTS;
}

/* How much the shares of the slots exceed the slots for each of its counts */
static int excess(const struct selection *terms, const struct pcm_term *counter)
{
	int sum = 0;

	for_each_term(term, *terms)
		if (same_counter(term, counter))
			sum += is_slots(term) ? -term->mul : term->mul;
	return sum;
}

/* Where one share is what the others leave, it draws on the slots' counter. */
static bool has_remainder(const struct selection *terms)
{
	for_each_term(slots, *terms)
		if (is_slots(slots))
			return excess(terms, slots) != -slots->mul;
	return false;
}

TEST(topdown_shares_add_up_to_the_slots)
{
	unsigned int nr_checked = 0;

	for_each_row(row) {
		for_each_core_type(type, row) {
			for (unsigned int i = 0; i < ARRAY_SIZE(machines); i++) {
				struct selection terms =
					select_terms(type->terms,
						     BIT(PCM_GROUP_TOPDOWN),
						     machines[i]);

				EXPECT_EQ(!!terms.count,
					  count_terms(&terms, PCM_Q_SLOTS) +
					  count_terms(&terms, PCM_Q_SHARED_SLOTS));
				for (int q = PCM_Q_SLOTS_RETIRING; q <= PCM_Q_SLOTS_BACKEND; q++)
					EXPECT_EQ(!terms.count, !count_terms(&terms, q));
				if (!has_remainder(&terms))
					continue;
				for_each_term(term, terms)
					if (excess(&terms, term))
						complain("%s: %#llx does not cancel",
							 row->name, term->config);
				nr_checked++;
			}
		}
	}
	EXPECT_EQ(0, nr_complaints);
	EXPECT_LT(0, nr_checked);
}

static void check_profile(const struct pcm_model *row,
			  const struct pcm_box *box, int group)
{
	struct selection terms = select_terms(box->terms, BIT(group),
					      ANY_MACHINE);
	bool has_occupancy = false;
	u64 filter = 0;

	for_each_term(term, terms) {
		const char *quantity = pcm_quantities[term->quantity].name;

		if (filter && term->config1 && term->config1 != filter)
			complain("%s: %s needs two filters", row->name,
				 pcm_group_names[group]);
		filter = term->config1 ?: filter;

		has_occupancy |= g_str_has_suffix(quantity, "_occupancy");
		if (g_str_has_suffix(quantity, "_busy") && !has_occupancy)
			complain("%s: %s has nothing to watch", row->name,
				 quantity);
	}
}

TEST(each_profile_has_one_filter_and_its_own_occupancy)
{
	for_each_row(row)
		for_each_box(box, row)
			for (int group = 0; group < FIRST_CAUSE; group++)
				check_profile(row, box, group);
	EXPECT_EQ(0, nr_complaints);
}

TEST(the_channels_and_links_of_a_box_are_alike)
{
	for_each_row(row) {
		for_each_box(box, row) {
			struct selection terms = every_term(box->terms);
			int balance[256][PCM_NR_QUANTITIES] = {};
			unsigned int nr_parts = box->nr_parts ?: 1;

			for_each_term(term, terms) {
				EXPECT_LT(term->part, nr_parts);
				balance[term->part][term->quantity] += term->mul;
			}
			for (unsigned int unit = 1; unit < nr_parts; unit++)
				EXPECT_EQ(0, memcmp(balance[0], balance[unit],
						    sizeof(*balance)));
			EXPECT_EQ(box->kind == PCM_KIND_SLICE || box->kind == PCM_KIND_PMU,
				  !box->max_per_us);
			if (box->stands_in_for)
				EXPECT_TRUE(box != row->boxes &&
					    box[-1].kind == box->kind &&
					    g_str_equal(box[-1].pmu, box->stands_in_for));
		}
	}
}

/* A box's limit is on its traffic; a clock or a queue would be taken for a misreading. */
TEST(clocks_are_not_held_to_the_limit_on_traffic)
{
	for_each_row(row) {
		for_each_box(box, row) {
			struct selection terms = every_term(box->terms);

			for_each_term(term, terms)
				if (box->max_per_us && !strstr(term->name, "CAS") &&
				    g_str_equal(pcm_quantities[term->quantity].unit, "clocks") &&
				    !(term->flags & (PCM_TERM_CLOCKS | PCM_TERM_NO_ROOM)))
					complain("%s: %s has a limit", row->name, term->name);
		}
	}
	EXPECT_EQ(0, nr_complaints);
}

TEST(sandy_bridge_ep_has_every_profile_in_full)
{
	const struct pcm_model *row = pcm_find_model(PCM_VENDOR_INTEL, 6, 0x2d, 7);
	struct selection terms = {};

	for_each_box(box, row)
		if (box->kind == PCM_KIND_SLICE)
			terms = every_term(box->terms);
	/* All lookups would need a second filter. */
	for (int q = PCM_Q_SLICE_CLOCKS; q <= PCM_Q_REQUEST_BUSY; q++)
		EXPECT_EQ(q != PCM_Q_SLICE_LOOKUPS, !!count_terms(&terms, q));
}

TEST_HARNESS_MAIN
