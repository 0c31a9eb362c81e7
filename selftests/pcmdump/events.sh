#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The spelling of raw events.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=host.sh
. "$(dirname "$0")/host.sh"
prepare fuzzers
"$tests/pmus.sh" .
export LIBPFM_FORCE_PMU=snb_ep

# gives MACHINE TYPED SETTING
gives() {
	exits 0 events "$1" "$2"
	is "$(<out)" "$3"
}

test_fields_go_where_the_format_files_say() {
	gives xeon cpu/event=0xc0,umask=0x3,edge,inv,cmask=2,name=mine/u \
		cpu/config=0x28403c0,name=mine/u
	gives zen cpu/event=0x1c0,umask=0x3,edge,inv,cmask=2,name=mine/u \
		cpu/config=0x1028403c0,name=mine/u
	gives zen cpu/event=0x4e1,name=a/k cpu/config=0x4000000e1,name=a/k
	gives zen amd_df/event=0x3007,name=a/ amd_df/config=0x1800000000000007,name=a/
	gives xeon uncore_qpi/event=0x102,umask=8,name=a/ \
		uncore_qpi/config=0x200802,name=a/
	gives xeon cbox_1/event=0x34,umask=3,filter_state=0x1f,name=a/ \
		uncore_cbox_1/config=0x334,config1=0x7c0000,name=a/
	gives xeon cpu/config=010,config2=2,name=a/uk cpu/config=0xa,config2=0x2,name=a/
}

test_raw_configs_lose_the_bits_that_perf_owns() {
	gives xeon r412e cpu/config=0x412e,name=r412e/
	gives xeon r53412e:u cpu/config=0x412e,name=r53412e_u/u
	gives xeon cpu/r0x412e/k cpu/config=0x412e,name=cpu_r0x412e_k/k
}

test_aliases() {
	gives xeon cycles,cache-misses:k \
		cpu/config=0x3c,name=cycles/,cpu/config=0x412e,name=cache_misses_k/k
	gives xeon cas_count_read uncore_imc/config=0x304,name=cas_count_read/
	gives xeon uncore_imc/cas_count_read,umask=0xc,name=a/ \
		uncore_imc/config=0xc04,name=a/
}

test_vendor_names() {
	gives xeon BR_INST_RETIRED.NEAR_CALL \
		cpu/config=0x2c4,name=br_inst_retired_near_call/
	gives xeon uops_issued:any:c=1:i:u cpu/config=0x180010e,name=uops_issued_any_c_1_i_u/u
	exits 0 events xeon offcore_response_0:dmnd_data_rd:any_response
	has out '^cpu/config=0x1b7,config1=0x10001,name=offcore_response_0_dmnd_dat_[0-9a-f]{4}/$'
}

test_a_hybrid_gets_an_event_for_each_type_of_core() {
	gives hybrid rc0 cpu_atom/config=0xc0,name=rc0/,cpu_core/config=0xc0,name=rc0/
	gives hybrid cpu_atom/topdown-retiring,name=a/ cpu_atom/config=0xc2,name=a/
	refused 2 "on cpu_core it needs a group leader.*-g topdown" events hybrid topdown-retiring
	gives hybrid cpu_core/event=1,name=a/ cpu_core/config=0x1,name=a/
}

test_case_and_spaces_do_not_matter() {
	gives xeon $' CPU/ Event = 0XC0 , INV, name = \'Mine\' ,/U , R1\r\n' \
		cpu/config=0x8000c0,name=mine/u,cpu/config=0x1,name=r1/
}

test_mistakes_are_named() {
	refused 2 "0x1c0 does not fit the 8 bits of 'event'" events xeon cpu/event=0x1c0/
	refused 2 "no field or event 'umsak'" events xeon cpu/event=1,umsak=1/
	refused 2 "event: 'c0' is not a whole number" events xeon cpu/event=c0/
	refused 2 "did you mean uncore_imc" events xeon uncore_icm/event=1/
	refused 2 "type --show cycles" events xeon msr/aperf/
	refused 2 "type perf stat -a -e cs" events xeon cs
	refused 2 "closing / is missing" events xeon cpu/event=1
	refused 2 "'zz' are not perf's modifiers" events xeon r1:zz
	refused 2 "cannot tell user from kernel" events xeon uncore_imc/event=1/u
	refused 2 "both uncore_imc and uncore_qpi" events xeon clockticks
	refused 2 "no such hardware event" events xeon nonsense
	refused 2 "too large" events xeon r10000000000000000
	refused 2 "no core PMU" events nowhere r1
	refused 2 "limit of 64" events xeon "$(seq -f r%g 65)"
}

test_a_name_cannot_carry_syntax() {
	local name

	for name in '=a(b)' 'a"b' 'a b' 'a}b' "a\`b\`" 'a\b' "'a,b'" '"a/b"' $'a\eb'; do
		gives xeon "cpu/event=1,name=$name/" cpu/config=0x1,name=a_b/
	done
	exits 0 events xeon "cpu/event=1,name=$(printf %033d 0)/"
	has out '^cpu/config=0x1,name=0{27}_[0-9a-f]{4}/$'
	refused 2 "a name needs a letter or a digit" events xeon cpu/event=1,name=/
}

test_a_second_event_of_one_name_is_numbered() {
	gives xeon cpu/r1,name=a/,cpu/r2,name=a/,cpu/r1,name=a/ \
		cpu/config=0x1,name=a/,cpu/config=0x2,name=a_2/
}

test_groups_share_out_their_modifiers() {
	gives xeon '{r1, cpu/event=2,name=b/}:u,r3' \
		cpu/config=0x1,name=r1_u/u,cpu/config=0x2,name=b/u,cpu/config=0x3,name=r3/
	refused 2 "closing \} of a group is missing" events xeon '{r1,r2'
	refused 2 "cannot be nested" events xeon '{r1,{r2}}'
	refused 2 "a group is empty" events xeon '{ }'
}

test_what_changes_no_count_is_ignored() {
	gives xeon cpu/event=1,period=7,percore=1,call-graph=fp,name=a/ppS cpu/config=0x1,name=a/
	gives xeon r1:D cpu/config=0x1,name=r1_d/
	gives xeon r1:uH cpu/config=0x1,name=r1_uh/uH
	refused 2 "type -m 'guest=" events xeon r1:G
}

# The numbers are those of enum perf_hw_cache_id and the two after it.
test_generic_cache_names() {
	gives xeon LLC-load-misses cpu/hw_cache=0x10002,name=llc_load_misses/
	gives xeon dtlb-stores:u cpu/hw_cache=0x103,name=dtlb_stores_u/u
	gives hybrid cpu_atom/L1-icache-misses,name=a/ cpu_atom/hw_cache=0x10001,name=a/
}

# The codes are from Intel's manuals.
test_the_kernels_lists_come_before_libpfm4() {
	export PCM_EVENT_LISTS=$top/.build/share/pcm/event-lists PERF_CPUID=GenuineIntel-6-2D-7
	gives xeon MEM_LOAD_UOPS_RETIRED.LLC_MISS:u \
		cpu/config=0x20d1,name=mem_load_uops_retired_llc_miss_u/u
	gives xeon inst_retired.any cpu/config=0xc0,name=inst_retired_any/
	gives xeon cpu/l1d_pend_miss.pending,cmask=2,name=a/ cpu/config=0x2000148,name=a/
	gives xeon unc_m_cas_count.wr uncore_imc/config=0xc04,name=unc_m_cas_count_wr/
	gives xeon uops_issued:any:c=1:i:u cpu/config=0x180010e,name=uops_issued_any_c_1_i_u/u
	refused 2 "no PMU uncore_ha here" events xeon unc_h_clockticks
}

test_missing_or_damaged_lists_are_named() {
	local lists=$top/.build/share/pcm/event-lists size

	refused 2 "built without a kernel's source" events xeon unc_m_pre_count.nonsense
	PCM_EVENT_LISTS=$lists PERF_CPUID=GenuineIntel-99-1-0 \
		refused 2 "lists lack this CPU" events xeon nonsense
	for size in 0 10 100 100000; do
		head -c $size "$lists" >short
		PCM_EVENT_LISTS=short PERF_CPUID=GenuineIntel-6-2D-7 \
			refused 2 "event lists" events xeon nonsense
	done
}

test_input_past_a_limit_is_refused() {
	exits 0 events xeon "cpu/r1,name=$(printf %0498d 0)/"
	refused 2 "an event of over 511" events xeon "cpu/r1,name=$(printf %0499d 0)/"
	exits 0 events xeon "r1$(printf %32766s '')"
	refused 2 "a list of over 32768" events xeon "r1$(printf %32767s '')"
}

run_tests "$script"
