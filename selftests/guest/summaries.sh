#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What pcmdump tells people about its figures, on two sockets of two CPUs each,
# booted with isolcpus=2-3.
# shellcheck disable=SC2317 # run_tests calls the functions
# shellcheck disable=SC2016 # quoted scripts are for awk

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

reload() {
	rmmod pcm 2>/dev/null
	modprobe pcm "$@" || fail "modprobe pcm $*"
}

# checked [PREFIX]...: leaves check's output in "out", and unwrapped in "said".
checked() {
	exits 0 "$@" pcmdump check
	lacks out '.{81}'
	tr -s ' \n' ' ' <out >said
}

as_nobody() {
	setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
}

scope() {
	pcmdump --format json -o - "$@" -- true | sed -n 's/.*"scope":"\([^"]*\)".*/\1/p'
}

test_a_summary_names_what_it_covers() {
	reload enable=0
	is "$(scope)" "cpus 0-1"
	is "$(scope -C 0,2-3)" "cpus 0,2-3"
	is "$(scope -C 0-3)" "whole machine"
	is "$(scope -g socket)" "socket 0"
	is "$(scope -g socket -C 0,2)" "whole machine"
	for format in table csv prometheus trace; do
		exits 0 pcmdump --format $format -C 1 -g core -- true
		has err 'cover cpu 1, not only the command'
		lacks err 'whole machine'
	done
}

test_check_says_why_a_cpu_is_not_sampled() {
	reload enable=0 cpus=0
	echo 0 >/sys/devices/system/cpu/cpu3/online
	checked
	echo 1 >/sys/devices/system/cpu/cpu3/online
	has said 'not sampled cpu 2: isolated'
	has said "cpu 1: not in the module's cpus setting"
	has said 'cpu 3: offline'
	has said 'core partly[^;]* lacks the CPUs that are not sampled'
}

test_check_names_boxes_without_traffic() {
	reload enable=0 cpus=0-3
	for quantity in READ_BYTES WRITE_BYTES; do
		rigctl set-rate socket0_channel2 $quantity 0
		rigctl set-rate socket0_channel3 $quantity 0
	done
	rigctl set-rate socket1_channel0 WRITE_BYTES 0
	rigctl set-rate socket1_link1 LINK_IN_BYTES 0
	rigctl set-rate socket1_link1 LINK_OUT_BYTES 0
	checked
	lacks out '^not sampled'
	has out '^socket +fine'
	has said '[^,] socket0_channel2, socket0_channel3: no traffic, so probably empty'
	has said 'link fine socket1_link1: no traffic, so probably unused'
}

test_a_box_that_has_ever_counted_is_not_named() {
	for quantity in READ_BYTES WRITE_BYTES LINK_IN_BYTES LINK_OUT_BYTES; do
		rigctl set-rate total $quantity -1
	done
	reload cpus=0-3 groups=socket
	sleep 0.1
	rigctl set-rate total READ_BYTES 0
	rigctl set-rate total WRITE_BYTES 0
	checked
	has out '^socket +fine'
	lacks said 'traffic'
}

# The traffic is still off.
test_a_machine_with_no_memory_traffic_is_not_fine() {
	reload enable=0 cpus=0-3
	checked
	rigctl set-rate total READ_BYTES -1
	rigctl set-rate total WRITE_BYTES -1
	has said 'socket partly [^:]*mem_bytes[^:]*: no channel has any traffic'
	lacks said 'probably empty'
}

# One CPU's count of SMIs faults, and one channel counts faster than any can.
test_check_gives_the_advice_for_a_bad_member_of_a_sum() {
	reload cpus=0-3 groups=core,socket reader_gid=65534
	break-msr cpu1 0x34
	rigctl set-rate socket1_channel1 READ_BYTES 1e13
	checked
	mv said root
	checked as_nobody
	rigctl set-rate total READ_BYTES -1
	break-msr
	for file in root said; do
		has $file 'core partly smi: faulty counters[^;]*; see dmesg'
		has $file 'socket partly mem_read_bytes[^:]*: counting is interrupted'
		lacks $file 'left out'
	done
}

test_check_calls_nothing_fine_that_it_has_not_tried() {
	reload cpus=0-3 interval_us=60000000 reader_gid=65534
	checked as_nobody
	has out '^core +untried'
}

test_the_table_has_smis_per_second() {
	reload enable=0
	rigctl set-rate total SMIS 2000
	exits 0 pcmdump -i 200ms -n 2 --per total --show smi
	rigctl set-rate total SMIS -1
	near "$(awk '$2 == "total" { print $3; exit }' out | tr -d '*')" 2000
}

test_watch_names_a_long_window() {
	for metric in instructions ipc; do
		rm -f out
		pcmdump watch cpu0/$metric -C 0 -i 100ms >out 2>err &
		until [ -s out ]; do sleep 0.1; done
		kill -STOP $!
		sleep 10
		kill -CONT $!
		sleep 0.4
		kill $!
		wait $! || fail "status $?"
		long=$(awk -F, 'NR > 1 && $3 - last > 1 { print $2, $3 - last }
			{ last = $3 }' out)
		grep -v 'sample 1 ' err >notices
		is "$(cut -d' ' -f3 notices)" "${long% *}"
		near "$(cut -d' ' -f5 notices)" "${long#* }"
	done
}

# is_now SECONDS
is_now() {
	awk -v told="$1" -v now="$(date +%s)" \
		'BEGIN { exit !(told > now - 2 && told < now + 2) }' ||
		fail "$1 is not $(date +%s)"
}

step_clock() {
	date -s "@$(($(date +%s) + $1))" >/dev/null
}

last_column() {
	tail -n 1 "$1" | sed 's/.*[,:]\([0-9]*\)[0-9]\{9\}}*$/\1/'
}

test_real_time_follows_a_step_of_the_clock() {
	options='-i 200ms -n 5 --show ipc'
	for format in csv json; do
		# shellcheck disable=SC2086 # several words
		pcmdump $options --format $format --timestamps -o $format &
	done
	# shellcheck disable=SC2086
	pcmdump $options --format prometheus -o pcm.prom &
	until [ -s csv ] && [ -s json ] && [ -s pcm.prom ]; do sleep 0.05; done
	step_clock 86400
	wait
	is_now "$(last_column csv)"
	is_now "$(last_column json)"
	is_now "$(sed -n 's/^pcm_sampler_last_sample_timestamp_seconds //p' pcm.prom)"
	exits 0 pcmdump --format csv --timestamps --show ipc -o csv -- \
		date -s "@$(($(date +%s) - 3600))"
	is_now "$(last_column csv)"
}

test_real_time_is_right_in_a_time_namespace() {
	exits 0 unshare --time --monotonic 5000 --fork \
		pcmdump -i 10ms -n 1 --show ipc --format csv --timestamps
	is_now "$(last_column out)"
}

run_tests "$0"
