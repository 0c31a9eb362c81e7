#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pcmdump explain on made-up recordings; mkmachine.py says what their words mean.
# shellcheck disable=SC2317 # run_tests calls the functions
# shellcheck disable=SC2035 # after "set -f", globs are left to mkmachine.py

# shellcheck source-path=SCRIPTDIR source=../pcmdump/host.sh
. "$(dirname "$0")/../pcmdump/host.sh"
prepare helpers
PATH=$top/selftests/explain:$PATH
set -f

idle=(cpu*/busy=1 *channel*/traffic=0.01)

explain() {
	keep f.pcm mkmachine.py "$@"
	exits 0 pcmdump explain f.pcm --format json
}

# gives 'RULE...' WORD...: those findings in that order, or "none"
gives() {
	local rules

	explain "${@:2}"
	rules=$(grep -oP '"rule":"\K[^"]+(?=","weight")' out)
	is "${*:2}: ${rules:-none}" "${*:2}: ${1// /$'\n'}"
}

# says TEXT WORD...: a line for each finding
says() {
	explain "${@:2}"
	is "$(jq -r '.findings[].text' out)" "$1"
}

# unmeasured RULE TEXT: of the latest explanation
unmeasured() {
	is "$(jq -r --arg rule "$1" '.not_measured[] | select(.rule == $rule) |
		"\(.subject // "all") \(.metric): \(.why)"' out)" "$2"
}

# turns RULE KNOB WITHOUT WITH [WORD]...: the threshold is between those values.
turns() {
	gives none "${@:5}" "$2=$3"
	gives "$1" "${@:5}" "$2=$4"
}

test_a_healthy_machine_has_no_finding() {
	keep f.pcm mkmachine.py
	exits 0 pcmdump explain f.pcm
	is "$(cat out err)" 'Over 5.000 s, whole machine: nothing stands out'
}

test_the_thresholds_of_the_clock_are_those_of_the_manual() {
	turns prochot socket0/prochot 4.9 5.1
	turns heat socket0/heat 4.9 5.1
	turns hot socket0/headroom 3.1 2.9
	turns power-limit socket0/throttled 9.9 10.2
	turns power-limit socket0/power 9.9 10.1
	turns current-limit socket0/current 9.9 10.1
	turns current-limit cpu2/busy 24 26 socket0/current=50 cpu[013]/busy=1
	turns slow-clock cpu1/mhz 1010 990
	turns slow-clock cpu1/busy 49 51 cpu1/mhz=800
}

test_the_thresholds_of_memory_and_devices_are_those_of_the_manual() {
	turns dram-throttled socket0/dram 4.8 5.2
	turns memory-busy socket1_channel*/traffic 12.9 13.1
	turns one-channel socket0_channel2/traffic 7.9 8.1
	turns one-channel socket0_channel2/traffic 1.9 2.1 *channel*/traffic=0.5
	turns link-busy socket0_link1/use 69 71
	turns remote-memory socket1/remote 29 31
	turns remote-memory socket1/served 1.9 2.1 socket1/remote=90
	turns stack-misses socket0/misses 49 51 socket0_stack1/writes=6
	turns stack-misses socket0_stack0/writes 0.9 1.1 stacks=1 socket0/misses=90
	turns io-misses socket0/misses 49 51 socket0_stack*/writes=2
	turns io-misses socket0_stack*/writes 0.3 0.4 socket0/misses=90
	gives io-misses socket0/misses=90 socket0_stack0/writes=1.5
	gives stack-misses socket0/misses=90 socket0_stack0/writes=1.7
}

test_the_thresholds_of_cpus_are_those_of_the_manual() {
	turns dtlb cpu5/dtlb 4.9 5.1
	turns itlb cpu5/itlb 0.9 1.1
	turns backend-bound cpu5/backend 59 61
	turns frontend-bound cpu5/frontend 39 41
	turns bad-speculation cpu5/speculation 24 26
	gives none cpu5/busy=24 cpu5/dtlb=9 cpu5/itlb=9 cpu5/backend=70 cpu5/frontend=50 \
		cpu5/speculation=30
	turns backend-bound cpu5/busy 24 26 cpu5/backend=70
	turns smi cpu*/smis 0.9 1.1
	turns smi cpu*/smis 4 8 ticks=1
}

test_only_an_idle_machine_is_expected_to_sleep() {
	turns shallow-idle socket0/c6 1.1 0.9 "${idle[@]}" socket1/c6=80
	turns shallow-idle cpu7/busy 19 17 "${idle[@]}" socket1/c6=80
	turns shallow-idle socket0_channel*/traffic 0.26 0.24 "${idle[@]}" socket1/c6=80
	turns shallow-idle interval_us 9000 10000 "${idle[@]}" socket1/c6=80
	gives none "${idle[@]}" */PKG_C6:absent
	gives none "${idle[@]}" incomplete=8
	says 'socket0 was idle, but never got below C2, and drew 100 W' "${idle[@]}" sockets=1
	says 'socket0 was idle, but got below C2 for only 0.5 % of the time, and drew 100 W' \
		"${idle[@]}" sockets=1 */c6=0.5
}

test_a_finding_quotes_its_evidence() {
	says 'socket0 was held at its 115 W limit for 74 % of the time, and ran at 733 MHz' \
		socket0/throttled=74 socket0/limit=115 socket0/watts=110 cpu[0-3]/mhz=733
	says "socket1's memory ran at 88 % of peak (70 GB/s), 41 % of it for the other socket" \
		socket1_channel*/traffic=17.6 socket1/remote=41
	says "socket1's memory ran at 88 % of peak (70 GB/s)" socket1_channel*/traffic=17.6
	says "socket3's memory served 16 GB/s, 80 % of it for other sockets" \
		sockets=4 socket3/remote=80
	says 'socket0_channel1 carried 50 % of the traffic of 4 channels (12 GB/s, 60 % of its peak)' \
		socket0_channel1/traffic=12
	says "socket0_stack2 (NVMe) wrote 6 GB/s, and 85 % of socket0's device writes missed the L3" \
		socket0_stack2/writes=6 socket0/misses=85 socket0_stack2+NVMe
	says 'socket1 ran at 95 C, right where it throttles' socket1/headroom=0
	says 'the firmware stopped the CPUs 20 times, 4 a second (SMIs)' cpu*/smis=4
}

test_a_limit_is_named_only_if_the_power_bears_it_out() {
	local capped=(socket0/throttled=80 socket0/limit=115 socket0/watts=110) doubt

	for doubt in socket0/watts=60 socket0/watts=160 socket0/limit=110@1-5 \
		socket0/POWER_LIMIT:offline socket0/PACKAGE_ENERGY:absent; do
		says 'socket0 was held back by a power limit for 80 % of the time, and ran at 2400 MHz' \
			"${capped[@]}" "$doubt"
	done
}

test_one_cause_gives_one_finding() {
	gives power-limit socket0/throttled=74 socket0/power=80 cpu[0-3]/mhz=800
	gives heat socket0/heat=30 socket0/headroom=0 cpu[0-3]/mhz=800
	gives memory-busy socket0_channel*/traffic=17 socket0/remote=50 cpu[0-3]/backend=80
	gives link-busy socket0_link*/use=90 socket0/remote=50 cpu*/backend=80
	gives remote-memory socket0/remote=50 cpu[4-7]/backend=80
	gives dtlb cpu1/dtlb=20 cpu1/backend=80
	gives itlb cpu1/itlb=3 cpu1/frontend=60
}

test_a_cause_elsewhere_explains_nothing() {
	gives 'power-limit slow-clock' socket0/throttled=74 cpu4/mhz=900
	gives 'memory-busy backend-bound' socket0_channel*/traffic=17 cpu4/backend=80
	gives 'dtlb backend-bound' cpu1/dtlb=20 cpu2/backend=80
}

test_the_weightiest_comes_first() {
	gives 'power-limit dtlb' socket0/throttled=90 cpu1/dtlb=30
	gives 'dtlb power-limit' socket0/throttled=12 cpu1/dtlb=30
	is "$(jq -c '[.findings[].weight]' out)" '[55,46]'
}

test_channels_that_are_few_or_empty_are_no_imbalance() {
	gives none channels=2 socket0_channel0/traffic=12
	gives none *channel[23]/traffic=0 socket0_channel0/traffic=12
	gives none channels=12 *channel*/traffic=0.1 socket0_channel[0-2]/traffic=10
	gives none socket0_channel0/traffic=12 socket0_channel[12]/*:faulty
	says 'socket0_channel0 carried 60 % of the traffic of 3 channels (12 GB/s, 60 % of its peak)' \
		socket0_channel3/traffic=0 socket0_channel0/traffic=12
}

test_ranges_are_folded() {
	says 'cpu4-7 were 62 % back-end bound' cpu[4-7]/backend=62
	says 'cpu1,3,9-11 were 70 % back-end bound' cpus=8 cpu[139]/backend=70 cpu1[01]/backend=70
	says 'socket0_link0-1 sent at 90 % of peak
socket1_link1 sent at 80 % of peak' socket0_link*/use=90 socket1_link1/use=80
	says 'cpu0,2,4,6,8,10,12,14,16,18,20,22,24,26 and 178 more were 70 % back-end bound' \
		cpus=192 ticks=1 cpu*[02468]/backend=70
	is "$(jq '.findings[0].instances | length' out)" 192
}

test_a_mean_is_weighted_by_the_work() {
	gives none cpu0/busy=1@1-6 cpu0/backend=100@1-6 cpu0/backend=10@7-10
	says 'cpu0-1 were 70 % back-end bound' cpu0/busy=90 cpu0/backend=65 \
		cpu1/busy=30 cpu1/backend=85
	gives none socket0_channel*/traffic=19 socket0_channel*/traffic=0@1-5
}

test_a_gap_costs_only_its_window() {
	says 'cpu4 was 62 % back-end bound' cpu4/backend=62 cpu4/*:offline@3-5
	is "$(jq '.findings[0].evidence[0].estimated' out)" true
	exits 0 pcmdump explain f.pcm
	has out '^backend-bound +cpu4 was 62 % back-end bound \(estimated\)\.$'
}

test_a_late_box_counts_for_all_its_time() {
	says "socket0's memory ran at 85 % of peak (68 GB/s)" \
		socket0_channel*/traffic=17 socket0_channel1/*:late@2-8
}

test_no_claim_rests_on_a_doubtful_value() {
	gives none cpu4/backend=90 cpu4/SLOTS:faulty@3-8
	unmeasured backend-bound "cpu4 backend_bound_percent: for most of the time the status was 'faulty'"
	gives none socket0_channel*/traffic=19 socket0_channel3/*:taken
	unmeasured memory-busy "socket0 mem_busy_percent: for most of the time the status was 'partial'"
	gives none socket0/misses=90 socket0_stack0/writes=6 socket0_stack1/*:gap
}

test_the_deepest_cgroup_with_most_misses_is_blamed_if_it_has_neighbours() {
	local jobs=('cpu0</batch.slice/a' 'cpu1</batch.slice/b' 'cpu2</batch.slice.d')

	says "batch.slice causes 81 % of socket0's L3 misses, in 50 % of its busy time" \
		"${jobs[@]}" cpu[01]/l3=40.5 cpu[23]/l3=9.5
	is "$(jq -r '.findings[].cgroup' out)" /batch.slice
	says "batch.slice/b causes 70 % of socket0's L3 misses, in 25 % of its busy time" \
		"${jobs[@]}" cpu[023]/l3=10 cpu1/l3=70
	turns noisy-cgroup cpu0/l3 44 46 'cpu0</a' cpu[123]/l3=10
	turns noisy-cgroup cpu0/l3 6.9 7.1 'cpu0</a'
	turns noisy-cgroup cpu3/l3 6.1 5.9 'cpu[012]</a' cpu[012]/l3=30
	gives none 'cpu*</a' cpu*/l3=50
	gives none cpu0/l3=50
	gives none 'cpu0</a' cpu0/l3=50 flags=0
	unmeasured noisy-cgroup \
		'all l3_misses: cgroups were not collected; they need cgroup v2, and in a recording --per cgroup'
	says "\\x1b[2J{name}%n causes 94 % of socket1's L3 misses, in 25 % of its busy time" \
		$'cpu4</\e[2J{name}%n' cpu4/l3=50
}

test_events_that_do_not_count_prove_nothing() {
	gives none cpu4/backend=100 cpu4/retiring=0 socket1/clocks=0
	unmeasured heat "socket1 limit_thermal_percent: for most of the time the status was 'idle'"
}

test_what_is_not_measured_is_listed_with_the_reason() {
	gives none */MEM_CLOCKS:absent 'mem_busy_percent!the box is full' */LIMIT_*:absent \
		groups=7 "${idle[@]}" */c6=80 */SLOTS*:absent
	unmeasured memory-busy 'all mem_busy_percent: the box is full'
	unmeasured backend-bound 'all backend_bound_percent: group topdown was not collected'
	exits 0 pcmdump explain f.pcm
	has out ': nothing stands out$'
	has out '^not measured +prochot, heat, current-limit: group power was not collected$'
	gives none stacks=0 'io_write_bytes_per_sec!no such counter'
	unmeasured stack-misses 'all io_write_bytes_per_sec: no such counter'
	gives none groups=7 flags=1 */DTLB*:absent
	unmeasured dtlb 'all dtlb_mpki: without CAP_PERFMON, group tlb must be in the sysfs settings'
}

test_one_socket_lacks_nothing_for_want_of_links() {
	gives none sockets=1 links=0 */MEM_LOCAL:absent */MEM_REMOTE:absent
	is "$(jq -c .not_measured out)" '[]'
}

test_no_measurement_is_not_health() {
	keep f.pcm mkmachine.py */*:absent
	exits 1 pcmdump explain f.pcm
	has out 'nothing was measured'
	keep f.pcm mkmachine.py ticks=0
	exits 1 pcmdump explain f.pcm
	has out 'nothing was measured'
}

test_the_manual_and_the_rig_have_every_rule() {
	keep f.pcm mkmachine.py */*:absent
	exits 1 pcmdump explain f.pcm --format json
	jq -r '.not_measured[].rule' out | sort >rules
	sed -n '/^Rules$/,/^Output$/s/^\*\*\([a-z-]*\)\*\*.*/\1/p' \
		"$top/Documentation/explain.rst" | sort >manual
	same manual rules
	sed -n 's/^\tonly \([a-z-]*\) .*/\1/p' "$top/selftests/guest/explain-rules.sh" |
		sort -u >rig
	same rig rules
}

test_the_json_has_the_documented_form() {
	explain cpu[45]/backend=75 cpu7/DTLB*:taken
	is "$(jq -c 'del(.findings[].advice)' out)" "$(jq -c . <<'END'
{ "elapsed_s": 5, "scope": "whole machine", "rules_applied": 21,
  "findings": [ { "rule": "backend-bound", "weight": 38,
    "text": "cpu4-5 were 75 % back-end bound", "instances": [ "cpu4", "cpu5" ],
    "evidence": [
      { "subject": "cpu4-5", "name": "backend_bound_percent", "value": 75,
        "unit": "percent", "estimated": false },
      { "subject": "cpu4-5", "name": "c0_percent", "value": 80,
        "unit": "percent", "estimated": false },
      { "subject": "cpu4-5", "name": "retiring_percent", "value": 10,
        "unit": "percent", "estimated": false } ] } ],
  "not_measured": [ { "rule": "dtlb", "metric": "dtlb_mpki", "subject": "cpu7",
    "why": "for most of the time the status was 'taken'" } ] }
END
)"
}

test_text_from_a_recording_stays_text() {
	says "socket0_stack2 (?[2J\"%n{name}]?) wrote 6 GB/s, and 85 % of socket0's device writes missed the L3" \
		socket0_stack2/writes=6 socket0/misses=85 $'socket0_stack2+\e[2J"%n{name}]\n' \
		*/ITLB*:absent $'itlb_mpki!\e]0;%s\a'
	exits 0 pcmdump explain f.pcm
	has out 'itlb: \?\]0;%s\?$'
	lacks out '[^ -~]|.{81}'
}

test_a_recording_can_be_piped_and_cut_short() {
	keep f.pcm mkmachine.py cpu1/dtlb=30@7-10
	exits 0 pcmdump ' EXPLAIN ' - --format ' JSON' -o f.json <f.pcm
	is "$(jq -r '.findings[].rule' f.json)" dtlb
	exits 0 pcmdump explain f.pcm -d 3s
	has out '^Over 3.000 s, whole machine: nothing stands out$'
	head -c -100 f.pcm >cut.pcm
	exits 1 pcmdump explain cut.pcm
	has out '^dtlb '
	has err 'everything before that is explained'
}

test_bad_usage_is_refused() {
	keep f.pcm mkmachine.py
	refused 2 'only table and json' pcmdump explain f.pcm --format csv
	refused 2 'interval does not apply' pcmdump explain f.pcm -i 1s
	refused 2 'cpus does not apply' pcmdump explain f.pcm -C 0
	refused 2 'groups does not apply' pcmdump explain f.pcm -g core
	refused 2 'unexpected argument' pcmdump explain f.pcm f.pcm
	refused 2 'overwrite the recording' pcmdump explain f.pcm -o f.pcm
	refused 1 'No such file' pcmdump explain none.pcm
	refused 1 'not a' pcmdump explain "$script"
	refused 1 'cannot write' pcmdump explain f.pcm -o /dev/full
}

test_memory_does_not_grow_with_the_recording() {
	mkstream 100000 | (ulimit -d 4096 && pcmdump explain -) >out || fail "status $?"
	has out '^Over 100.000 s'
}

test_a_recording_of_the_first_release_is_explained() {
	exits 0 pcmdump explain "$tests/recordings/1.0.pcm"
	has out 'memory-busy: group memory was not collected'
}

run_tests "$script"
