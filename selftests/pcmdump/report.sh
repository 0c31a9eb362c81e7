#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Rows, formats and bad input, on streams whose truth mkstream.c spells out.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=host.sh
. "$(dirname "$0")/host.sh"
prepare helpers
mkstream 8 >plain.pcm
mkstream 8 skip offline late >rough.pcm
formats=(table csv json prometheus trace)

csv() {
	pcmdump report --format csv "$@"
}

# cells FILE INSTANCE METRICS [OPTION]...: its rows, without the instance
cells() {
	keep rows csv "$1" --per all --show "$3" "${@:4}"
	grep ",$2," rows | cut -d, -f1,3-
}

test_no_comparison_holds_for_want_of_output() {
	local check

	: >nothing.csv
	echo time_s >heading.csv
	for check in 'is "" ""' 'same nothing.csv nothing.csv' 'keep kept true' \
		'same heading.csv heading.csv' 'keep kept sh -c "echo a; false"' \
		'empty absent' 'lacks absent a' 'near "" ""' 'near 0 error'; do
		! (eval "$check") || fail "this passed: $check"
	done
}

test_csv_has_the_true_values() {
	exits 0 csv plain.pcm -n 1 --per total
	is "$(<out)" "\
time_s,instance,window_ns,status,cycles,instructions,ipc,l2_misses,l3_misses,\
smi,freq_percent,freq_mhz,c0_percent,c1_percent,c3_percent,c6_percent,\
c7_percent,thermal_headroom_celsius,mem_read_bytes,mem_read_bytes_per_sec,\
mem_bytes,mem_bytes_per_sec,package_joules,package_watts,event_mine
0.001000,total,1000000,package_joules:estimated package_watts:estimated,\
12000000,5400000,0.450,160000,\
24000,0,75.000,3000.000,50.000,25.000,0.000,25.000,0.000,41,192000,192000000,\
192000,192000000,0.187500,187.500,56"
	is "$(cells plain.pcm cpu2 ipc,c6_percent,mem_bytes -d 1ms --timestamps)" \
		0.001000,1000000,ok,0.300,25.000,,1000001000000,1700000000001000000
}

# One from the rig's snb-ep for each version of the format. Never replace one.
test_every_released_format_still_reads_the_same() {
	local expected metrics

	for expected in "$tests"/recordings/*.csv; do
		metrics=$(sed '1!d; s/.*,status,//; s/,monotonic_ns.*//' "$expected")
		exits 0 csv "${expected%.csv}.pcm" --per all --show "$metrics" --timestamps
		same out "$expected"
	done
}

test_a_recording_of_cgroups_and_processes_still_reads_the_same() {
	local kind

	for kind in cgroup process; do
		exits 0 csv "$tests/recordings/1.1-owners.pcm" --per $kind \
			--show cpu_percent,switches,instructions,l3_misses,package_joules
		same out "$tests/recordings/1.1-owners.$kind"
	done
}

# The model drew 200 W for 1.2 s, and then 100 W.
test_a_compressed_recording_with_phases_still_reads_the_same() {
	exits 0 csv "$tests/recordings/1.1-marks.pcm.zst" --per phase --show package_watts
	is "$(tail -n +2 out | cut -d, -f2-)" "\
phase:hot,1204223868,ok,199.223
phase:cool,123468338,package_watts:estimated,99.984"
}

test_a_row_waits_for_its_cpus() {
	mkstream 4 skip >skip.pcm
	is "$(cells skip.pcm socket0 instructions,mem_bytes)" "\
0.001000,1000000,ok,1500000,64000
0.003000,2000000,ok,3000000,128000
0.004000,1000000,ok,1500000,64000"
	is "$(cells skip.pcm total instructions)" "\
0.001000,1000000,ok,5400000
0.003000,2000000,ok,10800000
0.004000,1000000,ok,5400000"
	is "$(cells skip.pcm cpu1 c6_percent | cut -d, -f2- | uniq -c | xargs)" \
		"4 1000000,ok,25.000"
}

test_a_row_does_not_wait_for_a_box() {
	mkstream 7 stall >stall.pcm
	is "$(cells stall.pcm total ipc,mem_bytes)" "\
0.001000,1000000,ok,0.450,192000
0.002000,1000000,ok,0.450,192000
0.003000,1000000,mem_bytes:pending,0.450,
0.004000,1000000,mem_bytes:pending,0.450,
0.005000,1000000,mem_bytes:pending,0.450,
0.006000,1000000,mem_bytes:estimated,0.450,768000
0.007000,1000000,ok,0.450,192000"
	is "$(cells stall.pcm total mem_bytes_per_sec | sed -n 6p)" \
		0.006000,1000000,mem_bytes_per_sec:estimated,192000000
	is "$(cells stall.pcm socket0 mem_bytes | cut -d, -f2- | uniq -c | xargs)" \
		"7 1000000,ok,64000"
	is "$(cells stall.pcm socket1_channel0 mem_bytes | sed -n 3p)" \
		0.006000,4000000,ok,512000
}

test_every_format_says_pending() {
	local format

	mkstream 7 stall >stall.pcm
	for format in table json trace; do
		exits 0 pcmdump report stall.pcm --per total --show ipc,mem_bytes --format $format
		is "$(grep -c pending out)" 3
	done
	exits 0 pcmdump report - --format prometheus < <(mkstream 4 stall)
	has out '^pcm_status\{.*socket="1",metric="mem_bytes",status="pending"\} 1$'
	exits 0 pcmdump report - --format prometheus --per total < <(mkstream 4 stall)
	has out '^pcm_ipc\{kind="total"\} 0.450$'
	has out '^pcm_status\{.*metric="mem_bytes",status="partial"\} 1$'
}

# A gap that follows an estimate is an interruption, and not the wait for a turn.
test_a_first_estimate_stands_for_the_time_before_it() {
	mkstream 8 turns >turns.pcm
	is "$(cells turns.pcm cpu1 event_mine -i 4ms)" "\
0.004000,4000000,event_mine:estimated,28
0.008000,4000000,event_mine:gap,"
	is "$(cells turns.pcm cpu1 event_mine -i 2ms | head -n 1)" 0.002000,2000000,event_mine:gap,
}

test_a_merged_window_takes_what_a_late_box_has() {
	mkstream 8 stall >stall.pcm
	is "$(cells stall.pcm socket1 instructions,mem_bytes -i 4ms)" "\
0.004000,4000000,mem_bytes:estimated,15600000,256000
0.008000,4000000,mem_bytes:estimated,15600000,768000"
}

# sums: the last time, the rows, and the sums of window_ns and of two metrics
sums() {
	awk -F, '{ ns += $2; a += $4; b += $5 } END { print $1, NR, ns, a, b }'
}

test_the_last_row_of_a_count_or_duration_waits_for_a_box() {
	local limit

	mkstream 8 stall >stall.pcm
	for limit in -n4 -d4ms; do
		is "$(cells stall.pcm total instructions,mem_bytes $limit | sums)" \
			"0.006000 4 6000000 32400000 1152000"
		is "$(cells stall.pcm total instructions,l2_misses $limit | sums)" \
			"0.004000 4 4000000 21600000 640000"
	done
	is "$(cells stall.pcm total instructions,mem_bytes -i 2ms -n 2 | sums)" \
		"0.006000 2 6000000 32400000 1152000"
}

test_a_recording_ends_with_all_that_it_holds() {
	# Socket 0's channel has 5 ticks, and socket 1's has 2.
	mkstream 5 stall >stall.pcm
	is "$(cells stall.pcm total instructions,mem_bytes | sums)" \
		"0.005000 6 5000000 27000000 576000"
	has rows ',total,0,instructions:pending mem_bytes:estimated mem_bytes:partial,,192000$'
	is "$(cells stall.pcm total instructions | wc -l)" 5
	# cpu0, with 150,000 instructions a tick, misses the last.
	mkstream 2 skip >skip.pcm
	is "$(cells skip.pcm socket0 instructions,mem_bytes | tail -n 1)" \
		0.002000,1000000,instructions:partial,1350000,64000
}

# Byte 48 of the first sample is the status of socket0's energy.
test_no_status_in_a_stream_means_pending() {
	mkstream 1 7@48:8 >odd.pcm
	is "$(cells odd.pcm socket0 package_watts)" 0.001000,1000000,package_watts:faulty,
}

test_energy_over_a_short_window_is_an_estimate() {
	mkstream 50 >long.pcm
	is "$(cells long.pcm socket0 package_joules -i 45ms)" "\
0.045000,45000000,ok,2.812500
0.050000,5000000,package_joules:estimated,0.312500"
	exits 0 pcmdump report long.pcm --format prometheus --show package_joules
	has out '^pcm_status\{kind="socket",socket="0",status="ok"\} 1$'
}

test_a_cpu_has_its_own_window() {
	mkstream 1 skew >skew.pcm
	is "$(cells skew.pcm cpu1 cycles --timestamps | cut -d, -f2-5)" \
		1000000,ok,1500000,1000001000000
}

test_merging_adds_counts_and_keeps_the_worst_status() {
	is "$(cells plain.pcm total instructions,thermal_headroom_celsius -i 3ms)" "\
0.003000,3000000,ok,16200000,43
0.006000,3000000,ok,16200000,46
0.008000,2000000,ok,10800000,48"
	is "$(cells rough.pcm cpu1 cycles -i 4ms)" "\
0.004000,4000000,cycles:offline,
0.008000,4000000,ok,6000000"
	is "$(cells plain.pcm total smi -i 3ms -d 4ms | cut -d, -f2 | xargs)" \
		"3000000 3000000"
	refused 2 "merged but not split" csv plain.pcm -i 500us
}

test_a_merged_window_has_the_least_headroom() {
	local both=least_headroom_celsius,thermal_headroom_celsius instance

	mkstream 8 hot >hot.pcm
	for instance in cpu5 socket1_core0; do
		is "$(cells hot.pcm $instance $both -i 3ms | cut -d, -f3-)" "\
ok,3,43
least_headroom_celsius:estimated,44,46
least_headroom_celsius:estimated thermal_headroom_celsius:faulty,47,"
	done
	is "$(cells hot.pcm total $both -i 4ms -n 1 | cut -d, -f3-)" ok,3,44
	is "$(cells hot.pcm socket0 $both -i 4ms | cut -d, -f3- | xargs)" "ok,41,44 ok,45,48"
	is "$(cells hot.pcm total $both -n 3 | cut -d, -f4 | xargs)" "41 3 43"
}

test_only_merged_windows_show_the_least_headroom_unasked() {
	local format

	mkstream 4 hot >hot.pcm
	keep single csv hot.pcm --timestamps -i 1ms
	lacks single least
	exits 0 csv hot.pcm --timestamps -i 4ms
	is "$(head -n 1 out)" "$(head -n 1 single),least_headroom_celsius"
	has out ',total,.*,1700000000004000000,3$'
	for format in "${formats[@]}"; do
		exits 0 pcmdump report hot.pcm -i 4ms --format "$format"
		has out least_headroom
	done
}

test_merging_keeps_a_last_window_that_a_member_did_not_finish() {
	# cpu7's last sample, of 1,200,000 instructions, is cut.
	head -c -30 plain.pcm >cut.pcm
	exits 1 csv cut.pcm -i 1s --per total,cpu --show instructions,mem_bytes_per_sec
	has out ',total,[0-9]+,instructions:partial,42000000,192000000$'
	has out ',cpu7,7000000,ok,8400000,$'
	# Socket 1's channel has 4 of the 7 ticks.
	mkstream 7 skip >skip.pcm
	is "$(cells skip.pcm total mem_bytes,mem_bytes_per_sec -i 1s | cut -d, -f3-)" \
		mem_bytes:partial,960000,192000000
}

test_an_offline_cpu_keeps_the_columns() {
	mkstream 4 offline >offline.pcm
	exits 0 csv offline.pcm --per all
	has out ,cpu1,.*offline
	is "$(awk -F, '{ print NF }' out | uniq)" 25
	is "$(cells offline.pcm cpu1 ipc | cut -d, -f3- | xargs)" \
		"ok,0.200 ipc:offline, ipc:offline, ipc:gap,"
	is "$(cells offline.pcm socket0 instructions | sed -n 2p)" \
		0.002000,1000000,instructions:partial,1200000
}

test_a_late_instance_gets_rows_and_joins_the_total() {
	mkstream 4 late >late.pcm
	is "$(cells late.pcm socket0_channel1 mem_bytes | head -n 1)" 0.003000,1000000,ok,64000
	is "$(cells late.pcm socket0 mem_bytes,smi | sums)" "0.004000 4 4000000 384000 0"
	is "$(cells late.pcm socket0 mem_bytes_per_sec | tail -n 1 | cut -d, -f3-)" \
		ok,128000000
}

test_a_later_minor_version_reads_the_same() {
	keep expected csv plain.pcm --per all
	keep future.pcm mkstream 8 future
	! cmp -s future.pcm plain.pcm || fail "the stream has nothing new"
	exits 0 csv future.pcm --per all
	same out expected
}

test_a_pipe_may_deliver_any_pieces() {
	keep expected csv plain.pcm
	exits 0 csv - < <(dd bs=7 status=none <plain.pcm)
	same out expected
}

test_json_says_what_csv_says() {
	keep rows.json pcmdump report rough.pcm --per all --format json
	keep rows.csv csv rough.pcm --per all
	has rows.csv ,total,
	# shellcheck disable=SC2016 # the variables are jq's
	exits 0 jq -en --slurpfile json rows.json --rawfile csv rows.csv '
		[$csv | rtrimstr("\n") | split("\n")[] | split(",")] as [$keys] |
		[$csv | rtrimstr("\n") | split("\n")[1:][] | split(",") |
		 map(if . == "" then null else tonumber? // . end)] ==
		[$json[] | select(keys_unsorted == $keys) | [.[]]]'
}

test_the_table_fits_80_columns() {
	exits 0 pcmdump report rough.pcm --per all
	lacks out '.{81}'
	has out '^total +12\.0G +5\.40G +0\.450|^socket0 +6\.00G +1\.50G +0\.250 '
	has out '^cpu1 +offline +offline '
	has out '^socket0 +\*4\.50G'
	has out '^\* partial'
	exits 0 pcmdump report plain.pcm --per total --show ipc,package_watts -n 2
	is "$(<out)" "\
    time_s instance     ipc package_W
    0.0010 total      0.450    ~187.5
~ estimated
    0.0020 total      0.450    ~187.5"
}

test_a_trace_has_counters_on_the_monotonic_clock() {
	keep events pcmdump report - --format trace --per cpu --show ipc \
		< <(mkstream 2 offline)
	is "$(jq -c '.traceEvents | (.[] | select(.args.name == "cpu1").pid) as $pid |
		.[] | select(.pid == $pid and .ph != "M") |
		[.ph, .name, .ts, .args.value // .dur]' events)" '["C","ipc",1000000000,0.2]
["X","ipc:offline",1000001000,999.999]'
}

test_prometheus_has_totals_in_base_units() {
	exits 0 pcmdump report - --format prometheus --per cpu,socket -o pcm.prom \
		< <(mkstream 3 skip offline '1@88=a"b\c'$'\n')
	has pcm.prom '^pcm_instructions_total\{kind="cpu",socket="1",core="1",cpu="7"\} 3601000$'
	has pcm.prom '^pcm_package_joules_total\{kind="socket",socket="0"\} 0.202759$'
	has pcm.prom '^pcm_freq_hertz\{.*cpu="2"\} 3000000000$'
	has pcm.prom '^pcm_c6_ratio\{.*cpu="2"\} 0.25000$'
	has pcm.prom '^pcm_status\{.*cpu="1",metric="ipc",status="offline"\} 1$'
	has pcm.prom '^pcm_sampler_skipped_ticks_total 1$'
	has pcm.prom '^pcm_sampler_cost_seconds_total 0.000015$'
	has pcm.prom 'brand="a\\"b\\\\c\?"'
	lacks pcm.prom '^pcm_(ipc|cycles_total)\{.*cpu="1"'
	is "$(echo pcm.prom*)" pcm.prom
}

test_formats_ignore_the_locale_and_hold_no_nan() {
	local format

	localedef -i de_DE -f UTF-8 "$PWD/de_DE.UTF-8"
	german=(env LOCPATH="$PWD" LC_ALL=de_DE.UTF-8)
	is "$("${german[@]}" printf %.1f 1)" 1,0
	# socket0's energy is scaled by 0.
	mkstream 2 offline 3@16:0 >zero.pcm
	for format in "${formats[@]}"; do
		keep expected pcmdump report rough.pcm --per all --format "$format"
		exits 0 "${german[@]}" pcmdump report rough.pcm -i 1.0ms --per all --format "$format"
		same out expected
		keep zero pcmdump report zero.pcm --per all --format "$format"
		cat zero >>out
		lacks out '\b([nN]a[nN]|[iI]nf)\b'
	done
}

test_input_as_people_type_it() {
	local time

	for time in 2ms 2MS ' 2 ms ' $'2ms\r\n' 2000us 2000µs .002 0.002s 2e-3 2msec; do
		exits 0 csv plain.pcm -i "$time" --show ipc --per total
		is "$(sed -n 2p out)" 0.002000,total,2000000,ok,0.450
	done
	keep expected csv plain.pcm --per cpu,total --show ipc,smi
	exits 0 pcmdump REPORT plain.pcm --format ' CSV' --per $'Total, CPU,\r\n' \
		--show 'IPC smi' --show ipc
	same out expected
}

test_bad_usage_is_named() {
	local time

	for time in '' ms 5x 1.2.3 nan inf 0x10 '1 2'; do
		refused 2 "is not a time" csv plain.pcm -i "$time"
	done
	for time in 0 -1 1e30 0.1ns; do
		refused 2 "is not above 0 and at most" csv plain.pcm -d "$time"
	done
	refused 2 "decimals with a point" csv plain.pcm -i 0,5s
	refused 2 "at least 1" csv plain.pcm -n 0
	refused 2 "not a whole number" csv plain.pcm -n -1
	refused 2 "did you mean package_watts" csv plain.pcm --show package_wats
	refused 2 "did you mean event_mine" csv plain.pcm --show event_mien
	refused 2 "did you mean l3:hits" csv plain.pcm -g hits
	refused 2 "did you mean socket" csv plain.pcm --per sockets
	refused 2 "choose from table, csv" csv plain.pcm --format yaml
	refused 2 "runs backwards" csv plain.pcm -C 3-1
	refused 2 "beyond the limit" csv plain.pcm -C 0-99999999999
	refused 2 "--cpus does not apply to report" csv plain.pcm -C '0 - 3, 8'
	refused 2 "did you mean report" pcmdump reprot plain.pcm
	refused 2 "unexpected argument" csv plain.pcm plain.pcm
	refused 2 "needs a FILE" csv
	refused 2 "overwrite the recording" csv plain.pcm -o ./plain.pcm
	refused 1 "no link_in_bytes: this model has no links" csv plain.pcm --show link_in_bytes
	exits 0 csv plain.pcm -g core,cache
	has err "cache was not collected"
}

test_a_refusal_keeps_the_old_output() {
	echo precious >old
	refused 1 "not a pcm recording" csv "$script" -o old
	refused 2 "unknown metric" csv plain.pcm --show event_none -o old
	ln -s old link
	refused 2 "symbolic link" pcmdump report plain.pcm --format prometheus -o link
	is "$(<old)" precious
}

test_a_cut_recording_gives_every_whole_record() {
	local size format

	size=$(stat -c %s plain.pcm)
	keep whole csv plain.pcm --per cpu
	# The last 24 bytes are the TICK, and cpu7's sample comes before them.
	head -c $((size - 24)) plain.pcm >cut.pcm
	exits 0 csv cut.pcm --per cpu
	same out whole
	head -c $((size - 25)) plain.pcm >cut.pcm
	exits 1 csv cut.pcm --per cpu
	has err "cut.pcm: cut short"
	head -n -1 whole >expected
	same out expected
	for format in json trace; do
		exits 1 pcmdump report cut.pcm --format $format
		has out '"socket0"'
		jq -e . out >/dev/null || fail "$format is broken"
	done
	for size in 5 20 100 280 1000; do
		head -c $size plain.pcm >cut.pcm
		refused 1 "cut short" csv cut.pcm
	done
}

test_a_foreign_file_is_called_that() {
	refused 1 "not a pcm recording" csv "$(type -P mkstream)"
	gzip <plain.pcm >plain.gz
	refused 1 "not a pcm recording" csv plain.gz
	refused 1 "not a pcm recording" csv /dev/zero
	refused 1 "empty" csv /dev/null
	refused 1 "Is a directory" csv .
	refused 1 "No such file" csv nothing
	mkstream 1 1@16:2 1@2:9999 >newer.pcm
	refused 1 "format 2.0.*use a newer" csv newer.pcm
}

# The interval is the 64 bits at byte 24 of the header.
test_any_interval_above_zero_is_read() {
	local interval

	mkstream 2 >usual.pcm
	csv usual.pcm >usual.csv
	has usual.csv ,total,
	for interval in '1@24:1 1@26:0' '1@24:20000 1@26:0' 1@30:65535; do
		# shellcheck disable=SC2086 # it is one or two changes
		mkstream 2 $interval >other.pcm
		csv other.pcm | diff usual.csv -
	done
	mkstream 2 1@24:0 1@26:0 >bad.pcm
	exits 1 csv bad.pcm
	has err "corrupt at byte 0: an interval of 0"
}

test_corruption_is_found_and_named() {
	local change message

	while read -r change message; do
		mkstream 2 "$change" >bad.pcm
		exits 1 csv bad.pcm
		has err "corrupt at byte [0-9]+: .*$message"
	done <<-'END'
		7@2:0 a record of 0 bytes
		7@2:4104 a record of 4104 bytes
		7@2:44 a record of 44 bytes
		3@2:8 too short
		2@14:256 over 255 counters
		2@4:40000 over 32768 instances
		2@4:1 out of order
		2@14:1 lacks its counters
		2@32==cmd() invalid name
		2@32=a,b invalid name
		2@32=a"b invalid name
		3@8:1 out of order
		3@22:0 divides by 0
		7@4:999 unknown instance
		7@38:200 does not match
		7@10:0 out of order
		7@16:1 does not follow
		7@30:65535 does not follow
		5@0:0 out of place
	END
	cat plain.pcm plain.pcm >twice.pcm
	keep expected csv plain.pcm
	exits 1 csv twice.pcm
	has err "two recordings joined"
	same out expected
}

test_an_event_name_in_a_file_cannot_carry_syntax() {
	local name

	for name in 'a,=1' 'a"}b' $'a\nb1' "\`id\`"; do
		mkstream 1 3@10:129 "3@40=$name" >bad.pcm
		refused 1 "an event with an invalid name" csv bad.pcm
	done
}

test_output_errors() {
	local format

	for format in "${formats[@]}"; do
		refused 1 "cannot write /dev/full: No space" \
			pcmdump report plain.pcm --format "$format" -o /dev/full
	done
	mkstream 100000 | csv - 2>err | head -n 1 >out
	is "${PIPESTATUS[1]} $(<err)" "0 "
	has out ^time_s,
}

# The limit is on what can be allocated, so it does not depend on the load.
test_memory_does_not_grow_with_the_file() {
	local format

	for format in "${formats[@]}"; do
		mkstream 30000 | (ulimit -d 4096 && pcmdump report - --per total \
			--show ipc --format "$format") >out || fail "$format"
		has out '0\.450'
	done
}

test_every_listed_name_is_accepted() {
	keep metrics pcmdump list metrics
	exits 0 csv plain.pcm --show "$(cut -d' ' -f1 metrics)"
	is "$(head -n 1 out | tr , '\n' | tail -n +5)" "$(cut -d' ' -f1 metrics)"
	keep groups pcmdump list groups
	exits 0 csv plain.pcm -g "$(<groups)"
	has out ,total,
	is "$(grep -c ^l3: groups)" 8
}

test_pcmplot_draws_and_takes_text_as_text() {
	local odd="\`touch x\`'; system(\"touch x\"); \"@a <b>"

	cp rough.pcm "$odd.pcm"
	exits 0 pcmplot "$odd.pcm" -o "|touch x" -t "$odd \`touch $PWD/x\`"
	[[ ! -e x ]] || fail "a command was run"
	has "|touch x" 'system\("touch x"\); "@a &lt;b'
	is "$(grep -cE 'MHz|per cycle|GB/s|power \(W\)' "|touch x")" 4
	head -c -30 plain.pcm >cut.pcm
	exits 1 pcmplot cut.pcm -t $'one\etwo\r'
	has out '>one two ?<'
	has out '</svg>'
	refused 1 "not a pcm recording" pcmplot "$script"
}

run_tests "$script"
