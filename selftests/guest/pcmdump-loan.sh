#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Runs that load the module, overlap, and are killed; on snb-ep.
# shellcheck disable=SC2317 # run_tests calls the functions
# shellcheck disable=SC2016 # quoted scripts are for awk and other shells

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

settings=/sys/class/misc/pcm
# With the sysfs sampler's two, these are more than a channel's four counters.
greedy=imc/event=0x1/,imc/event=0x2/,imc/event=0x5/

# begin NAME OPTION...: returns once that run prints rows, with its pid in $!
begin() {
	name=$1
	shift
	rm -f "$name"
	pcmdump -i 50ms --format csv "$@" >"$name" 2>"$name.err" &
	until [ -s "$name" ]; do
		kill -0 $! || fail "$(cat "$name.err")"
		sleep 0.05
	done
}

end() {
	kill "$1"
	wait "$1" || fail "status $?"
}

readme_works() {
	exits 0 modprobe pcm
	exits 0 cat $settings/cpu0/ipc
	has out '^[0-9]\.[0-9]{3}$'
}

unloaded() {
	[ ! -e /sys/module/pcm ] || fail "the module stayed"
}

test_the_last_of_overlapping_runs_unloads() {
	begin first
	first=$!
	begin second
	end $first
	readme_works
	end $!
	unloaded
	[ -e /sys/bus/event_source/devices/uncore_imc_0 ] || fail "perf lost its uncore"
}

test_runs_may_start_and_end_at_any_moment() {
	pids=
	for delay in 0 0 0.02 0.1 0.14 0.2 0.3 0.4; do
		{ sleep $delay && pcmdump -e $greedy -i 10ms -n 1 >/dev/null; } &
		pids="$pids $!"
	done
	for pid in $pids; do
		wait "$pid" || fail "status $?"
	done
	unloaded
}

test_an_event_that_no_row_has_gets_a_warning() {
	exits 0 pcmdump -g core -e imc/event=0x1,name=a/ --per cpu -i 10ms -n 1
	has err 'no instance that --per selects has event_a'
}

test_a_killed_run_leaves_what_modprobe_would() {
	begin rows
	kill -KILL $!
	wait
	readme_works
	exits 0 pcmdump -i 10ms -n 1
	exits 0 cat $settings/cpu0/ipc
	refused 1 'does not fit' pcmdump --exact -e $greedy -n 1
	rmmod pcm
}

test_a_run_may_have_the_counters_of_sysfs_until_it_is_killed() {
	begin rows -e $greedy
	is "$(cat $settings/enable)" 0
	kill -KILL $!
	wait
	sleep 0.2
	readme_works
	rmmod pcm
}

test_a_run_gives_the_counters_back_if_the_module_stays() {
	begin rows -e $greedy
	exec 3</dev/pcm
	end $!
	exec 3<&-
	readme_works
	rmmod pcm
}

test_a_module_whose_settings_were_written_stays() {
	for change in "echo 1 >enable" "echo 500000 >>interval_us"; do
		exits 0 pcmdump -- sh -c "cd $settings && $change"
		exits 0 rmmod pcm
	done
}

test_a_closed_pipe_keeps_the_status_and_unloads() {
	{
		pcmdump --format csv -- sh -c 'echo a; sleep 1; exit 7' 2>&1
		echo $? >status
	} | head -n 1 >out
	is "$(cat out status | xargs)" 'a 7'
	unloaded
	{ sleep 1; pcmdump record -i 10ms -n 1 -o f.pcm 2>&1; echo $? >status; } | true
	is "$(cat status)" 0
	unloaded
}

run_tests "$0"
