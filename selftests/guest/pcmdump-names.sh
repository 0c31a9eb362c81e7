#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# On icl-sp: events by name, formulas and watches of a live run.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

once() {
	exits 0 pcmdump -i 100ms -n 1 --per total "$@"
}

# cell COLUMN: of the last row in "out"
cell() {
	tail -n 1 out | cut -d, -f"$1"
}

truth() {
	now=$(rigctl now)
	rigctl truth total "$1" "$now" $((now + 1000000000))
}

test_a_formula_collects_what_it_names() {
	once --format csv -m 'mpki=1000*MEM_LOAD_RETIRED.L3_MISS/{instructions:uk}' \
		-m 'busy=100-backend_bound_percent' -m 'read=64*{unc_m_cas_count.rd}/window_s'
	is "$(head -n 1 out)" time_s,instance,window_ns,status,mpki,busy,read
	near "$(cell 5)" "$(truth l3_mpki)" mpki
	near "$(cell 6)" "$(truth backend_bound_percent | awk '{ print 100 - $1 }')" busy
	near "$(cell 7)" "$(truth mem_read_bytes_per_sec)" read
}

test_a_formula_works_for_a_command_and_on_its_recording() {
	exits 0 pcmdump --format csv -o - -m a=instructions/cycles -- sleep 0.1
	near "$(cell 5)" "$(truth ipc)"
	exits 0 pcmdump record -o f.pcm -i 50ms -n 2 -m 'a={cpu/event=0xc0/}/cycles'
	exits 0 pcmdump report f.pcm --format csv -m 'a={cpu/event=0xc0/}/cycles'
	near "$(cell 5)" "$(truth ipc)"
}

test_two_groups_fit_beside_sysfs() {
	once --format csv --show ipc,backend_bound_percent
	is "$(cell 4)" ok
	near "$(cell 6)" "$(truth backend_bound_percent)"
}

test_the_table_and_a_recording_have_an_event_as_typed() {
	events='Mem_Load_Retired.L3_Miss:u,imc/cas_count_read/'
	headings='Mem_Load_Retired.L3_Miss:u/s +imc/cas_count_read/ \(MiB/s\)$'

	once -e $events
	has out "$headings"
	exits 0 pcmdump record -o f.pcm -i 100ms -n 1 -e $events
	exits 0 pcmdump report f.pcm --per total
	has out "$headings"
	near "$(awk 'END { print $NF * ($NF ~ /k$/ ? 1000 : 1) * 1048576 }' out)" \
		"$(truth mem_read_bytes_per_sec)"
	exits 0 pcmdump report f.pcm --format csv
	has out ',event_mem_load_retired_l3_miss_u,event_imc_cas_count_read$'
	near "$(awk -F, 'END { print $6 * 64e9 / $3 }' out)" "$(truth mem_read_bytes_per_sec)"
}

test_a_search_finds_names_and_descriptions() {
	exits 0 pcmdump list events ' MEM_LOAD_RETIRED.L3_* '
	has out '^mem_load_retired.l3_miss +Retired load .* L3'
	is "$(grep -ic 'l3_miss ' out)" 1
	exits 0 pcmdump list events mispredicted indirect
	has out '^br_misp_retired.indirect_call '
	refused 1 'no event of this machine' pcmdump list events nonsense
}

# The list has events of boxes that this machine lacks, and sysfs has top-down's.
test_nothing_is_offered_that_would_be_refused() {
	refused 2 'no PMU uncore_m2m' pcmdump -e unc_m2m_clockticks
	refused 1 'no event' pcmdump list events unc_m2m_clockticks
	refused 1 'no event' pcmdump list events 'topdown-*'
	keep caches pcmdump list events 'generic cache'
	has caches '^LLC-load-misses '
	lacks caches '^L1-icache-stores'
	refused 2 'refuses event' pcmdump -e L1-icache-stores -n 1
	once -e "$(cut -d' ' -f1 caches)"
}

test_sysfs_takes_what_list_prints() {
	exits 0 pcmdump list -e LLC-loads:uH
	cat out >/sys/class/misc/pcm/events
	is "$(cat /sys/class/misc/pcm/events)" cpu/hw_cache=0x2,name=llc_loads_uh/uH
	echo none >/sys/class/misc/pcm/events
}

test_watch_takes_several_metrics() {
	exits 0 pcmdump watch 'total/ipc,mem_w*_per_sec' cpu1/twice -m twice=2*ipc \
		-i 100ms -n 2
	is "$(cut -d, -f1,2 out | sort | xargs)" "cpu1/twice,1 cpu1/twice,2 total/ipc,1 \
total/ipc,2 total/mem_write_bytes_per_sec,1 total/mem_write_bytes_per_sec,2"
	near "$(sed -n 's|^total/ipc,2,.*,||p' out)" "$(truth ipc)"
}

rigctl steady 1
modprobe pcm
run_tests "$0"
