// SPDX-License-Identifier: GPL-2.0
/* Checks every event of the CPU tables by its name, on every CPU of its row. */
#include <kselftest_harness.h>

#include "codes.h"

#define NO_LIMIT	(~0U)

static unsigned int nr_confirmed;

static void check_code(const char *list, const char *pmu,
		       const struct pcm_term *term)
{
	struct code code;
	enum evidence evidence = find_code(list, pmu, term, &code);

	if (evidence == NOT_FOUND)
		complain("%s/%s/%s has no source", list, pmu, term->name);
	else if (evidence == UNCHECKED)
		remark("unchecked: %s/%s/%s", list, pmu, term->name);
	else if (code.config != term->config || code.config1 != term->config1)
		complain("%s/%s/%s is %#llx, %#llx, not %#llx, %#llx", list, pmu,
			 term->name, code.config, code.config1, term->config,
			 term->config1);
	else if (evidence == BORROWED)
		remark("checked only against a relative: some of %s/%s", list, pmu);
	else
		nr_confirmed++;
}

static void check_codes(const char *list, const char *pmu,
			const struct pcm_term *const *lists)
{
	struct selection all = select_terms(lists, PCM_GROUPS_ALL, ANY_MACHINE);

	for_each_term(term, all)
		if (term->source == PCM_SOURCE_EVENT)
			check_code(list, pmu, term);
}

/* Calls @check for each row, once with each list that one of its CPUs takes. */
static void on_every_list(void (*check)(const char *list,
					const struct pcm_model *row))
{
	GHashTable *seen = g_hash_table_new(g_str_hash, g_str_equal);

	for_each_cpu(cpu) {
		const char *list = list_for(&cpu);

		if (g_hash_table_add(seen, g_strconcat(list, cpu.row->name, NULL)))
			check(list, cpu.row);
	}
}

static void check_row_codes(const char *list, const struct pcm_model *row)
{
	for_each_core_type(type, row)
		check_codes(list, type->pmu, type->terms);
	for_each_box(box, row)
		check_codes(list, box->pmu, box->terms);
}

TEST(every_code_has_a_source)
{
	on_every_list(check_row_codes);
	complain_of_unused_sources();
	EXPECT_EQ(0, nr_complaints);
	EXPECT_LT(1000, nr_confirmed);
}

/* Whether each event, as a mask of counters, can have one of those in @idle */
static bool can_assign(const unsigned int *events, unsigned int count,
		       unsigned int idle)
{
	if (count > __builtin_popcount(idle))
		return false;
	if (!count)
		return true;
	for (unsigned int left = *events & idle; left; left &= left - 1)
		if (can_assign(events + 1, count - 1, idle & ~(left & -left)))
			return true;
	return false;
}

/* Intel's cycles have a fixed counter if the watchdog is off. */
static bool can_be_fixed(const struct pcm_term *term)
{
	return term->flags & PCM_TERM_FIXED ||
	       g_str_has_prefix(term->name, "CPU_CLK_UNHALTED.THREAD_P");
}

static bool fits(const char *list, const char *pmu,
		 const struct selection *wanted, unsigned int nr_counters)
{
	unsigned int events[PCM_MAX_COUNTERS], count = 0;
	struct code code;

	for (unsigned int i = 0; i < wanted->count; i++) {
		const struct pcm_term *term = wanted->terms[i];
		unsigned int first = 0;

		while (!same_counter(wanted->terms[first], term))
			first++;
		if (first < i || term->source != PCM_SOURCE_EVENT ||
		    can_be_fixed(term))
			continue;
		if (find_code(list, pmu, term, &code) == NOT_FOUND ||
		    !code.counters)
			code.counters = NO_LIMIT;
		events[count++] = code.counters;
	}
	return can_assign(events, count, BIT(nr_counters) - 1);
}

/* From the kernel's drivers. The lists narrow a client's CBo down to two. */
static unsigned int counters_of(const char *list, const char *pmu)
{
	if (g_str_equal(pmu, "amd_l3"))
		return 6;
	if (g_str_equal(pmu, "amd_df") && strcmp(list, "amdzen4") >= 0)
		return 16;
	return 4;
}

static void check_core_fits(const char *list, const struct pcm_core_type *type,
			    int group)
{
	static const unsigned long machines[] = {
		BARE_METAL | WITH_SMT, BARE_METAL | WITHOUT_SMT,
		GUEST | WITH_SMT, GUEST | WITHOUT_SMT,
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(machines); i++) {
		struct selection wanted = select_terms(type->terms, BIT(group),
						       machines[i]);

		if (!fits(list, type->pmu, &wanted, type->general_counters))
			complain("%s: %s does not fit %s", list,
				 pcm_group_names[group], type->pmu);
	}
}

/* All that is pinned on one PMU, which several boxes may name */
static void check_boxes_fit(const char *list, const struct pcm_model *row,
			    const char *pmu, u64 groups)
{
	struct selection pinned = {};
	bool rotated = false;

	for_each_box(box, row) {
		struct selection more = select_terms(box->terms, groups,
						     ANY_MACHINE);

		if (!g_str_equal(box->pmu, pmu))
			continue;
		if (box->flags & PCM_BOX_ROTATED)
			rotated |= more.count;
		else
			for_each_term(term, more)
				pinned.terms[pinned.count++] = term;
	}
	if (!fits(list, pmu, &pinned, counters_of(list, pmu) - rotated))
		complain("%s: groups %#llx do not fit %s", list, groups, pmu);
}

/* Beside the defaults, a box must have a counter for turns, or say that it has none. */
static void check_room_for_turns(const char *list, const struct pcm_model *row,
				 const struct pcm_box *box)
{
	struct selection causes = select_terms(box->terms, -BIT_ULL(FIRST_CAUSE), ANY_MACHINE);
	struct selection defaults = {};
	bool full;

	for_each_box(other, row) {
		struct selection more = select_terms(other->terms, PCM_GROUPS_DEFAULT, ANY_MACHINE);

		if (g_str_equal(other->pmu, box->pmu) && !(other->flags & PCM_BOX_ROTATED))
			for_each_term(term, more)
				defaults.terms[defaults.count++] = term;
	}
	full = !fits(list, box->pmu, &defaults, counters_of(list, box->pmu) - 1);
	for_each_term(term, causes)
		if (full != !!(term->flags & PCM_TERM_NO_ROOM))
			complain("%s: %s is wrong about the room on %s", list, term->name,
				 box->pmu);
}

/* A driver that is older than the CPU does not know this, so the tables must. */
static void check_slots(const char *list, const struct pcm_core_type *type)
{
	struct selection causes = select_terms(type->terms, -BIT_ULL(FIRST_CAUSE), ANY_MACHINE);
	struct code code;

	for_each_term(term, causes)
		if (find_code(list, type->pmu, term, &code) == CONFIRMED && code.counters &&
		    !can_be_fixed(term) &&
		    ~code.counters & (BIT(MIN(term->nr_slots ?: 8, type->general_counters)) - 1))
			complain("%s: %s cannot use all of its counters", list, term->name);
}

static void check_row_fits(const char *list, const struct pcm_model *row)
{
	for_each_box(box, row)
		check_room_for_turns(list, row, box);
	for_each_core_type(type, row)
		check_slots(list, type);
	for (int group = 0; group < FIRST_CAUSE; group++) {
		for_each_core_type(type, row)
			check_core_fits(list, type, group);
		for_each_box(box, row)
			check_boxes_fit(list, row, box->pmu,
					PCM_GROUPS_DEFAULT | BIT(group));
	}
	for_each_core_type(type, row) {
		struct code code;

		if (find_listed(list, type->pmu, "LONGEST_LAT_CACHE.MISS", &code) &&
		    type->general_counters > __builtin_popcount(code.counters))
			complain("%s: %s has fewer than %u counters", list,
				 type->pmu, type->general_counters);
	}
}

TEST(each_group_fits_its_counters)
{
	on_every_list(check_row_fits);
	EXPECT_EQ(0, nr_complaints);
}

TEST(wrong_tables_are_caught)
{
	static const struct pcm_term wrong[] = {
		PLUS(MEM_READ, 0x0f04, "UNC_M_CAS_COUNT.RD"),
		PLUS(MEM_READ, 0x0304, "UNC_M_CAS_COUNT.READ"),
		PLUS(MEM_READ, 0x0304, "UNC_M_CAS_COUNT.RD", .config1 = 1),
		PLUS(MEM_READ, 0x0200, "UNC_Q_TxL_FLITS_G0.DATA"),
	};
	const struct pcm_model *row = pcm_find_model(PCM_VENDOR_INTEL, 6, 0x2d, 7);

	for (unsigned int i = 0; i < ARRAY_SIZE(wrong); i++) {
		check_code("jaketown", "uncore_imc", &wrong[i]);
		EXPECT_EQ(i + 1, nr_complaints);
	}

	/* Too many events, and too many for the first two counters */
	nr_complaints = 0;
	check_boxes_fit("jaketown", row, "uncore_cbox",
			BIT(PCM_GROUP_L3_HITS) | BIT(PCM_GROUP_L3_INGRESS));
	EXPECT_EQ(1, nr_complaints);
	EXPECT_FALSE(can_assign((unsigned int[]){ 0x1, 0x3, 0x3, 0xf }, 4, 0xf));
}

TEST_HARNESS_MAIN
