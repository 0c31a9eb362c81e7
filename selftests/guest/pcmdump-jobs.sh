#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The recipes of the manual as typed, on snb-ep, against the model's truth.
# shellcheck disable=SC2317 # run_tests calls the functions
# shellcheck disable=SC2016 # quoted scripts are for awk, jq and other shells

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

settings=/sys/class/misc/pcm

loaded() {
	[ -d $settings ]
}

reload() {
	modprobe -r pcm
	modprobe pcm "$@" || fail "modprobe pcm $*"
}

as_nobody() {
	setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
}

# The mean of a metric while the rates are steady
steady() {
	start=$(rigctl now)
	rigctl truth "$1" "$2" "$start" $((start + 1000000000))
}

# true_rows FILE METRIC: of a CSV with --timestamps and that one metric
true_rows() {
	[ "$(wc -l <"$1")" -gt 1 ] || fail "no rows in $1"
	tail -n +2 "$1" >rows
	while IFS=, read -r _ instance window words value end _; do
		is "$words" ok
		near "$value" "$(rigctl truth "$instance" "$2" $((end - window)) "$end")" \
			"$instance/$2"
	done <rows
}

test_the_module_is_borrowed_and_given_back() {
	exits 0 pcmdump -n 1
	lacks out '.{81}'
	has out '^total +[0-9.]+G +[0-9.]+G '
	! loaded || fail "the module stayed"
	exits 0 pcmdump -- cat $settings/enable
	is "$(cat out)" 1
	exits 0 pcmdump -- sh -c "echo 1 >$settings/enable"
	loaded || fail "a module that is in use was unloaded"
	modprobe -r pcm
	refused 1 "sudo modprobe pcm" as_nobody pcmdump
}

test_check_describes_the_machine() {
	exits 0 pcmdump check
	has out '^CPU +Intel.*E5-2670'
	has out '^topology +2 sockets, 4 cores, 8 cpus, 8 channels, 4 links'
	for group in core socket link l3:hits l3:requests; do
		has out "^$group +fine"
	done
	has out 'pkg_c8_percent'
	lacks out '.{81}'
}

test_check_unloads_the_module_though_its_pipe_is_closed() {
	modprobe -r pcm
	uevents=$(cat /sys/kernel/uevent_seqnum)
	{ sleep 1; pcmdump check; } | true
	[ "$(cat /sys/kernel/uevent_seqnum)" -gt "$uevents" ] || fail "never loaded"
	[ ! -e /sys/module/pcm ] || fail "still loaded"
	reload
}

test_check_says_why_not() {
	reload enable=0
	exits 1 as_nobody pcmdump check
	has out 'no permission'
	modprobe -r pcm intel-uncore
	mkdir -p /etc/modprobe.d
	echo 'install intel_uncore false' >/etc/modprobe.d/refuse.conf
	pcmdump check >out
	rm /etc/modprobe.d/refuse.conf
	modprobe intel-uncore
	has out '^socket +partly'
	has out '^link +no: '
	has out 'intel.uncore'
	hog='{r1c4,r2c4,r4c4,r8c4}:D'
	exits 0 perf stat -a -e "$hog" -- pcmdump check
	has out 'counters taken'
	has out '^cache +no: '
}

test_check_points_to_the_bios_for_a_hidden_device() {
	modprobe -r pcm intel-uncore
	for device in /sys/bus/pci/devices/0000:[35]f:0[89].[26]; do
		echo 1 >"$device/remove"
	done
	modprobe intel-uncore
	pcmdump check >out
	modprobe -r intel-uncore
	echo 1 >/sys/bus/pci/rescan
	modprobe intel-uncore
	has out '^socket +fine'
	has out '^link +no: the uncore driver has no device'
	has out 'BIOS'
}

test_every_listed_event_is_accepted() {
	exits 0 pcmdump list events
	has out '^instructions$'
	has out '^uncore_imc/cas_count_read/$'
	has out '^BR_INST_RETIRED.NEAR_CALL$'
	has out '^UNC_M_CAS_COUNT.RD$'
	mv out names
	exits 0 xargs -n 64 sh -c 'IFS=,; pcmdump list -e "$*"' - <names
	is "$(grep -o name= out | wc -l)" "$(wc -l <names)"
}

test_raw_events_count_the_truth() {
	reload enable=0
	for event in cpu/event=0x2e,umask=0x41,name=a/ cpu/cache-misses,name=a/ \
		cpu/r412e,name=a/; do
		exits 0 pcmdump -e $event -i 50ms -n 1 --per cpu,total --format csv --timestamps
		true_rows out l3_misses
	done
	exits 0 pcmdump -e UNC_M_CAS_COUNT.RD -i 50ms -n 1 --per socket --format csv --timestamps
	awk -F, -v OFS=, '{ $5 = sprintf("%.0f", $5 * 64) } 1' out >bytes
	true_rows bytes mem_read_bytes
	pcmdump list -e uncore_imc/cas_count_read/ >$settings/events
	has $settings/events 'uncore_imc/config=0x304,name=uncore_imc_cas_count_read/'
}

test_watch_follows_one_value() {
	reload
	rigctl steady 1
	exits 0 pcmdump watch socket0/package_watts -i 500ms -d 10s
	truth=$(steady socket0 package_watts)
	rigctl steady 0
	is "$(wc -l <out) $(head -n 1 out | cut -d, -f1-3)" \
		"20 socket0/package_watts,1,0.000000"
	near "$(tail -n 1 out | cut -d, -f3)" 9.5
	while IFS=, read -r _ _ _ value; do
		near "$value" "$truth"
	done <out
}

test_watch_suggests_names() {
	refused 2 "did you mean package_watts" pcmdump watch socket0/package_wats
	refused 2 "did you mean socket0" pcmdump watch socet0/package_watts
	refused 2 "for package_watts, unknown instance 'cpu0'" pcmdump watch cpu0/package_watts
	refused 2 "INSTANCE/METRIC" pcmdump watch ipc
	refused 1 "no pkg_c10_percent: " pcmdump watch total/pkg_c10_percent
	refused 2 "20us to 1h" pcmdump watch total/ipc -i 19us
}

test_signals_and_closed_pipes_end_cleanly() {
	modprobe -r pcm
	for signal in INT TERM HUP; do
		rm -f out
		pcmdump watch total/ipc >out 2>err &
		until [ -s out ]; do sleep 0.1; done
		kill -$signal $!
		wait $! || fail "$signal: status $?"
		has out '^total/ipc,1,0.000000,[0-9.]+$'
		empty err
	done
	{ pcmdump watch ' Total/IPC' -i 10ms 2>err; echo $? >status; } | head -n 2 >out
	is "$(cat status err)" 0
	! loaded || fail "the module stayed"
}

test_a_command_is_measured_exactly() {
	reload
	exits 7 pcmdump --format json --timestamps -o run.json -- sh -c \
		'rigctl now; sleep 2.3; rigctl now; ls -l /proc/$$/fd >&2; exit 7'
	has err ' 1 -> '
	lacks err 'pcm|run.json'
	{ read -r before && read -r after; } <out
	is "$(jq -c '[.instance, .status, .exit_status, .scope]' run.json)" \
		'["total","ok",7,"whole machine"]'
	end=$(jq .monotonic_ns run.json)
	start=$((end - $(jq .window_ns run.json)))
	[ $((start <= before && after <= end)) = 1 ] ||
		fail "$start to $end does not cover $before to $after"
	near "$(jq '.elapsed_s * 1e9' run.json)" $((after - before)) elapsed
	for metric in package_joules dram_joules instructions freq_mhz mem_bytes; do
		near "$(jq .$metric run.json)" \
			"$(rigctl truth total $metric "$start" "$end")" $metric
	done
}

test_a_command_is_measured_alone_and_to_its_end() {
	reload
	sleep 2
	start=$(rigctl now)
	exits 0 sh -c 'sleep 0.1 &
		exec pcmdump --format prometheus -o run.prom -- sleep 10'
	near "$(awk '/^pcm_instructions_total/ { n += $2 } END { print n }' run.prom)" \
		"$(rigctl truth total instructions "$start" "$(rigctl now)")"
}

test_a_command_keeps_its_output_and_status() {
	exits 0 pcmdump -- echo hello
	is "$(cat out)" hello
	has err 'whole machine'
	has err 'package_J'
	exits 137 pcmdump -- sh -c 'kill -KILL $$'
	exits 143 pcmdump -- sh -c 'kill $PPID; exec sleep 100'
	has err 'whole machine'
	{ pcmdump -o - -- sh -c 'sleep 1; exit 7' || echo $? >status; } | true
	is "$(cat status)" 7
	refused 127 "cannot run nonsense" pcmdump -- nonsense
	refused 126 "cannot run /tests" pcmdump -- /tests
	refused 1 "cannot write" pcmdump -o /none/file -- echo ran
	refused 2 "unknown metric" pcmdump --show event_none -- echo ran
	refused 1 "only other instances" pcmdump --per link --show ipc -- echo ran
	# Of the signals above 28, the C library keeps two for itself.
	masks='s/^\(Sig[IB]..\).*\(.\{7\}\)$/\1 \2/p'
	keep expected sed -n "$masks" /proc/self/status
	exits 0 pcmdump -o /dev/null -- sed -n "$masks" /proc/self/status
	same out expected
}

test_a_2_ms_burst_is_caught() {
	reload enable=0
	rigctl set-rate total READ_BYTES 0
	pcmdump record -i 250us -d 0.3s -o f.pcm 2>summary &
	until [ -s f.pcm ]; do sleep 0.01; done
	# On the grid: among a tick's reads, its ends could reach a tenth window.
	start=$((($(rigctl now) / 250000 + 400) * 250000))
	rigctl set-rate socket1_channel2 READ_BYTES 12.8e9 $start 0 $((start + 2000000))
	wait $! || fail "record: $(cat summary)"
	rigctl set-rate total READ_BYTES -1
	has summary '^(119[0-9]|120[0-9]) samples in 0.30 s, [0-9] skipped ticks'
	has summary '^cost: [0-9.]+ % of one CPU'

	modprobe -r pcm
	exits 0 pcmdump report f.pcm --format csv --per total --show mem_read_bytes
	awk -F, 'NR > 1 && $5 > 0 { n++; sum += $5 } END { print n, sum }' out >burst
	has burst '^[89] 25600000$'
	exits 0 pcmdump report f.pcm -i 100ms --format csv --per total --show mem_read_bytes
	awk -F, 'NR > 1 { sum += $5 } END { print NR - 1, sum }' out >burst
	has burst '^[34] 25600000$'
}

# A recorder that is stopped for longer than its ring lasts makes ticks skip.
# It has one ring, since a tick may find room in only some of several.
test_record_counts_what_the_file_holds() {
	reload enable=0
	pcmdump record -e r00c4 -C 0 -i 1ms -n 1700 -o f.pcm 2>summary &
	sleep 0.4
	kill -STOP $!
	sleep 1.3
	kill -CONT $!
	wait $! || fail "record: $(cat summary)"
	exits 0 pcmdump report f.pcm --format csv --per cpu
	skipped=$(awk -F, 'NR > 2 { n += int($3 / 1e6 - 0.5) } END { print n }' out)
	[ "$skipped" -gt 200 ] || fail "only $skipped ticks were skipped"
	is "$(wc -l <out)" 1701
	has summary "^1700 samples in [0-9.]+ s, $skipped skipped ticks"
}

test_the_cost_of_a_recording_does_not_depend_on_its_length() {
	reload enable=0
	for length in '-n 20' '-d 0.5s'; do
		# shellcheck disable=SC2086 # two words
		pcmdump record -g core -i 1ms $length -o f.pcm 2>&1
	done | awk '$1 == "cost:" { print $2 }' | xargs >costs
	awk '{ exit !($1 > 0 && $1 < 1.5 * $2) }' costs || fail "$(cat costs)"
}

test_record_shows_progress_on_a_terminal() {
	exits 0 script -qec 'pcmdump record -i 100ms -n 12 -o f.pcm' /dev/null
	has out '\[K[3-9] samples.*\[K12 samples in'
	keep rows pcmdump report f.pcm --format csv --per total
	is "$(wc -l <rows)" 13
	exits 2 script -qec 'pcmdump record -o -' /dev/null
}

test_a_recording_is_traced_and_plotted() {
	reload enable=0
	exits 0 pcmdump record -i 100ms -n 4 -o f.pcm
	exits 0 pcmdump report f.pcm --format trace --per total --show ipc -o f.json
	jq -r '[.traceEvents[] | select(.ph == "C")] |
		[.[1].args.value, (.[1, 2].ts * 1000 | round)] | @tsv' f.json >track
	read -r value start end <track
	near "$value" "$(rigctl truth total ipc "$start" "$end")"
	exits 0 pcmplot f.pcm -o f.svg
	is "$(grep -cE 'MHz|per cycle|GB/s|power \(W\)' f.svg)" 4
}

test_the_device_can_be_piped_to_report() {
	reload interval_us=100000
	# shellcheck disable=SC2002 # as in the manual
	cat /dev/pcm | pcmdump report - -n 3 --format csv --show ipc --timestamps >out
	is "$(wc -l <out)" 10
	true_rows out ipc
}

test_a_full_disk_is_reported() {
	mkdir small
	mount -t tmpfs -o size=100k small small
	exits 1 pcmdump record -i 1ms -o small/f.pcm
	has err 'No space left'
	exits 0 pcmdump report small/f.pcm --format csv --show ipc --per total
	[ "$(wc -l <out)" -gt 20 ] || fail "too little was kept"
	refused 1 'No space left' pcmdump --format prometheus -o small/pcm.prom
	is "$(ls small)" f.pcm
}

test_columns_stay_when_a_cpu_goes_offline() {
	rm -f rows
	pcmdump -i 100ms --format csv --per cpu,total >rows &
	until [ -s rows ]; do sleep 0.1; done
	echo 0 >/sys/devices/system/cpu/cpu3/online
	sleep 0.3
	echo 1 >/sys/devices/system/cpu/cpu3/online
	sleep 0.3
	kill $!
	wait $! || fail "status $?"
	is "$(awk -F, '{ print NF }' rows | uniq | wc -l)" 1
	has rows ',cpu3,[0-9]+,cycles:offline [^,]*,,,,'
	has rows ',total,[0-9]+,cycles:partial '
	grep ,cpu3, rows | tail -n 1 >last
	has last ,ok,
}

series() {
	awk -v name="$1" '$1 == name { print $2 }' /tmp/prom/pcm.prom
}

test_an_unprivileged_exporter_keeps_its_totals() {
	reload reader_gid=65534
	rigctl steady 1
	mkdir -m 777 prom
	joules='pcm_package_joules_total{kind="socket",socket="1"}'
	time=pcm_sampler_last_sample_timestamp_seconds
	exits 0 as_nobody pcmdump --format prometheus -o prom/pcm.prom -n 1
	first=$(series "$joules") then=$(series $time)
	exec 3<prom/pcm.prom
	sleep 5
	exits 0 as_nobody pcmdump --format prometheus -o prom/pcm.prom -n 2
	truth=$(steady socket1 package_watts)
	rigctl steady 0
	near "$(awk "BEGIN { print ($(series "$joules") - $first) / \
		($(series $time) - $then) }")" "$truth" "power across a restart"
	grep -qxF "$joules $first" <&3 || fail "the file was rewritten in place"
	is "$(stat -c '%a %n' prom/*)" "644 prom/pcm.prom"
	cp prom/pcm.prom /out
	echo "$truth" >/out/watts
}

test_an_unprivileged_reader_gets_the_sysfs_interval() {
	reload reader_gid=65534
	exits 0 as_nobody pcmdump watch total/ipc -n 2
	near "$(tail -n 1 out | cut -d, -f3)" 1
	refused 1 "CAP_PERFMON" as_nobody pcmdump -i 1ms
	refused 1 "CAP_PERFMON" as_nobody pcmdump -- echo ran
	exits 0 as_nobody pcmdump check
	has out '^core +fine'
	has out '^l3:hits +no: '
	(sleep 2 && echo 0 >$settings/enable) &
	exits 1 as_nobody pcmdump
	has err 'no longer cover'
}

# Such a recording has no closing window to bring its time up to date. It opens
# at a tick, and at least one of the two lengths ends well inside a batch.
test_an_unprivileged_recording_says_how_long_it_is() {
	reload reader_gid=65534 interval_us=10000 groups=core
	mkdir -m 777 open
	for length in 1s 1125ms; do
		exits 0 as_nobody pcmdump record -d $length -o open/f.pcm
		awk '$2 == "samples" { ticks = $1; over = $4 * 100 - $1 }
			END { exit !(ticks > 95 && over > -0.5 && over < 1.5) }' err ||
			fail "$(cat err)"
	done
}

run_tests "$0"
