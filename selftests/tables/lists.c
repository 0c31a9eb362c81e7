// SPDX-License-Identifier: GPL-2.0
#include <json-c/json.h>
#include <perfmon/pfmlib.h>
#include <stdlib.h>

#include "linux.h"
#include "lists.h"

#define LISTS	"tools/perf/pmu-events/arch/x86/"

/* The bits of an event select register that perf sets itself */
#define PERF_BITS	(BIT(16) | BIT(17) | BIT(20) | BIT(22))

/* SNBEP_CBO_PMON_CTL_TID_EN in the driver */
#define THREAD_FILTER_BIT	BIT(19)

static const char *match_mapfile(const char *model, unsigned int stepping)
{
	static GPtrArray *patterns, *lists;
	char full[40];

	if (!patterns) {
		const char *map = linux_text(LINUX_NEWEST, LISTS "mapfile.csv");
		char **lines = g_strsplit(map, "\n", 0);

		patterns = g_ptr_array_new();
		lists = g_ptr_array_new();
		for (char **line = lines + 1; *line && **line; line++) {
			char **fields = g_strsplit(*line, ",", 0);
			char *whole = g_strdup_printf("^%s(-.)?$", fields[0]);

			g_ptr_array_add(patterns, g_regex_new(whole, 0, 0, NULL));
			g_ptr_array_add(lists, fields[2]);
		}
	}
	snprintf(full, sizeof(full), "%s-%X", model, stepping);
	for (unsigned int i = 0; i < patterns->len; i++)
		if (g_regex_match(patterns->pdata[i], full, 0, NULL))
			return lists->pdata[i];
	return g_intern_string(model);
}

const char *list_for(const struct cpu *cpu)
{
	const char *vendor = "GenuineIntel";
	char model[32];

	/* perf's map takes these for the next Zen; the kernel knows better. */
	if (cpu->family == 0x19 && cpu->model >> 4 == 3)
		return "amdzen3";
	if (cpu->family == 0x1a && cpu->model >= 0xd0 && cpu->model <= 0xd7)
		return "amdzen5";
	if (cpu->vendor == PCM_VENDOR_AMD)
		vendor = cpu->family == 0x18 ? "HygonGenuine" : "AuthenticAMD";
	snprintf(model, sizeof(model), "%s-%u-%X", vendor, cpu->family,
		 cpu->model);
	return match_mapfile(model, cpu->stepping);
}

/* Puts an event and its unit mask where @pmu wants them. */
static u64 encode(const char *pmu, u64 event, u64 mask)
{
	int upper_mask = g_str_equal(pmu, "amd_df") ? 24 : 32;

	return (event & 0xff) | event >> 8 << 32 | (mask & 0xff) << 8 |
	       mask >> 8 << upper_mask;
}

static const char *text(json_object *event, const char *field)
{
	return json_object_get_string(json_object_object_get(event, field));
}

static u64 number(json_object *event, const char *field)
{
	return strtoull(text(event, field) ?: "0", NULL, 0);
}

static const char *pmu_of(json_object *event)
{
	static const char *const pmus[][2] = {
		{ "L3PMC", "amd_l3" }, { "DFPMC", "amd_df" },
		{ "UMCPMC", "amd_umc" }, { "CBOX", "uncore_cbox" },
		{ "CHA", "uncore_cha" }, { "iMC", "uncore_imc" },
		{ "QPI", "uncore_qpi" }, { "UPI", "uncore_upi" },
		{ "IIO", "uncore_iio" }, { "HA", "uncore_ha" },
		{ "PCU", "uncore_pcu" }, { "UBOX", "uncore_ubox" },
		{ "MCHBM", "uncore_hbm" }, { "CXLCM", "uncore_cxlcm" },
		{ "CXLDP", "uncore_cxldp" }, { "CLOCK", "uncore_clock" },
		{ "CNCU", "uncore_cncu" }, { "cbox_0", "uncore_cbox_0" },
		{ "imc_free_running_0", "uncore_imc_free_running" },
	};
	const char *unit = text(event, "Unit") ?: "cpu";

	for (unsigned int i = 0; i < ARRAY_SIZE(pmus); i++)
		if (!g_ascii_strcasecmp(unit, pmus[i][0]))
			return pmus[i][1];
	return unit;
}

static u64 filter_field(const char *filter, const char *name)
{
	const char *field = strstr(filter, name);

	return field ? strtoull(field + strlen(name), NULL, 0) : 0;
}

/* The mask of traffic classes follows that of the ports, which has grown. */
static struct code *decode(json_object *event, bool has_four_ports)
{
	const char *counters = text(event, "Counter") ?: "";
	const char *filter = text(event, "Filter") ?: "";
	struct code *code = g_new0(struct code, 1);

	code->config = encode(pmu_of(event), number(event, "EventCode"),
			      number(event, "UMask")) |
		       number(event, "RdWrMask") << 8 |
		       number(event, "EdgeDetect") << 18 |
		       number(event, "AnyThread") << 21 |
		       number(event, "Invert") << 23 |
		       number(event, "CounterMask") << 24 |
		       number(event, "PortMask") << 36 |
		       number(event, "FCMask") << (has_four_ports ? 44 : 48) |
		       number(event, "EnAllSlices") << 46 |
		       number(event, "EnAllCores") << 47 |
		       number(event, "SliceId") << 48 |
		       number(event, "ThreadMask") << 56;
	code->config1 = filter_field(filter, "config1=") |
			filter_field(filter, "filter_opc=") << 52 |
			filter_field(filter, "filter_tid=");
	if (g_ascii_isdigit(*counters))
		for (; *counters; counters++)
			if (g_ascii_isdigit(*counters))
				code->counters |= BIT(*counters - '0');
	return code;
}

static void load_file(GHashTable *events, const char *path)
{
	bool has_four_ports = strstr(path, "skylakex") || strstr(path, "cascadelakex");
	json_object *file = json_object_from_file(path);

	if (!file)
		g_error("%s", json_util_get_last_err());
	for (size_t i = 0; i < json_object_array_length(file); i++) {
		json_object *event = json_object_array_get_idx(file, i);
		const char *name = text(event, "EventName");

		if (name)
			g_hash_table_insert(events,
					    g_strjoin("/", pmu_of(event), name, NULL),
					    decode(event, has_four_ports));
	}
	json_object_put(file);
}

static void load_directory(GHashTable *events, const char *directory)
{
	GDir *files = g_dir_open(directory, 0, NULL);
	const char *file;

	while (files && (file = g_dir_read_name(files)))
		if (!strstr(file, "metric"))
			load_file(events, g_build_filename(directory, file, NULL));
}

/* Returns the codes of a list by "PMU/NAME". The newer tree only fills gaps. */
static GHashTable *load(const char *list)
{
	static GData *loaded;
	GHashTable *events = g_datalist_get_data(&loaded, list);
	char *directory;

	if (events)
		return events;
	events = g_hash_table_new(g_str_hash, g_str_equal);
	g_datalist_set_data(&loaded, list, events);
	directory = g_strconcat(LISTS, list, NULL);
	load_directory(events, linux_path(LINUX_NEWEST, directory));
	load_directory(events, linux_path(LINUX_6_12, directory));
	return events;
}

/* Reads the notation of module/hw/x86/cpus/tables.h. */
bool find_in_list(const char *list, const char *pmu, const char *name,
		  struct code *code)
{
	g_autofree char *key = g_strjoin("/", pmu, name, NULL);
	char *threshold = strstr(key, ":c"), *more = strchr(key, '+');
	char *by_thread = strstr(key, ":tid");
	const struct code *found;

	*code = (struct code){};
	if (by_thread) {
		code->config = THREAD_FILTER_BIT;
		*by_thread = '\0';
	}
	if (threshold) {
		code->config = strtoull(threshold + 2, NULL, 10) << 24;
		*threshold = '\0';
	}
	for (;;) {
		if (more)
			*more++ = '\0';
		found = g_hash_table_lookup(load(list), key);
		if (!found)
			return false;
		code->config |= found->config;
		code->config1 |= found->config1;
		code->counters = found->counters;
		if (!more)
			return true;
		/* The next unit mask takes the place of this one. */
		memmove(strrchr(key, '.') + 1, more, strlen(more) + 1);
		more = strchr(key, '+');
	}
}

bool find_in_libpfm(const char *event, struct code *code)
{
	uint64_t codes[4] = {};
	pfm_pmu_encode_arg_t result = {
		.codes = codes, .count = ARRAY_SIZE(codes),
		.size = sizeof(result),
	};

	setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
	if (pfm_initialize() ||
	    pfm_get_os_event_encoding(event, PFM_PLM0 | PFM_PLM3, PFM_OS_NONE,
				      &result))
		return false;
	*code = (struct code){
		.config = codes[0] & ~PERF_BITS,
		.config1 = codes[1] | codes[2] << 32,
	};
	return true;
}
