#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Unusual but valid requests, on an adl that boots with only its two P-cores.
# shellcheck disable=SC2317 # run_tests calls the functions
# shellcheck disable=SC2016 # quoted scripts are for awk and other shells

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

settings=/sys/class/misc/pcm
cpus=/sys/devices/system/cpu

modprobe pcm enable=0

once() {
	pcmdump -i 10ms -n 1 --format csv "$@"
}

# counts_cycles ROWS OPTION...: on just those rows, and as the group core does
counts_cycles() {
	rows=$1
	shift
	exits 0 once -e cycles --show event_cycles,cycles --per cpu "$@"
	is "$(awk -F, 'NR > 1 && $4 == "ok" && $5 > 0.99 * $6 && $5 < 1.01 * $6 {
		print $2 }' out | xargs)" "$rows"
}

test_an_event_needs_only_one_type_of_core() {
	counts_cycles 'cpu0 cpu1'
	echo 1 >$cpus/cpu2/online
	echo 1 >$cpus/cpu3/online
	counts_cycles cpu0 -C 0
	counts_cycles cpu3 -C 3
	counts_cycles 'cpu0 cpu1 cpu2 cpu3'
	refused 2 'cpu_atom does not count it' once -C 0 -e cpu_atom/cycles/
}

test_cpu_lists_mean_what_they_do_to_the_kernel() {
	for list in all ALL:1/2 0-3:1/2 1-3:2/3 '0 2' 0-1:0/2,3 1-3:1/8; do
		echo "$list" >$settings/cpus || fail "the kernel refuses $list"
		keep expected once --per cpu --show ipc
		echo 1 >$settings/cpus
		keep got once --per cpu --show ipc -C "$list"
		is "$(cut -d, -f2 got)" "$(cut -d, -f2 expected)"
	done
	echo all >$settings/cpus
	counts_cycles 'cpu1 cpu3' -C 1-N:1/2
}

# outlives_cpu3 OPTION...: a run whose only CPU goes offline on the way
outlives_cpu3() {
	echo 1 >$cpus/cpu3/online
	(sleep 0.3 && echo 0 >$cpus/cpu3/online) &
	exits 0 timeout -s KILL 3 pcmdump -C 3 -i 100ms "$@"
	wait
}

test_a_run_ends_though_its_cpus_go_offline() {
	for limit in -d1s -n10; do
		outlives_cpu3 $limit --format csv --per cpu --show ipc
		is "$(wc -l <out)" 11
		has out '^0\.9[5-9].*,ipc:offline,,atom$|^1\.0.*,ipc:offline,,atom$'
	done
	outlives_cpu3 watch cpu3/ipc -d 1s
	has out '^cpu3/ipc,10,[0-9.]+,$'
	outlives_cpu3 record -n 10 -o f.pcm
	has err '^10 samples'
}

test_a_run_ends_though_its_cpus_were_offline() {
	echo 0 >$cpus/cpu3/online
	exits 1 timeout -s KILL 3 pcmdump -C 3 -d 1s
	has err 'none of those CPUs is online'
	echo 1 >$cpus/cpu3/online
}

test_an_event_that_is_not_shown_gets_one_warning() {
	exits 0 once -e r00c5 --show ipc
	is "$(grep -c 'event has no effect: event_r00c5' err)" 1
	has out '^time_s,instance,window_ns,status,ipc,core_type$'
	exits 0 pcmdump watch total/ipc -e r00c5 -i 10ms -n 1
	has err 'event has no effect: event_r00c5'
	exits 0 pcmdump -g core -e r00c5 --per cpu,link --timestamps -- true
	has err 'per link has no effect'
	has err 'timestamps has no effect'
	exits 0 once -g core -e r00c5 --per cpu,link
	has err 'per link has no effect'
	exits 0 once -e r00c5 --show ipc,event_r00c5
	empty err
}

test_a_script_needs_no_interpreter_line() {
	echo 'echo "$1"; exit 7' >script
	chmod +x script
	exits 7 pcmdump -- ./script 'a b'
	is "$(cat out)" 'a b'
	exits 7 env PATH="$PWD:$PATH" pcmdump -- script c
	has err elapsed
}

test_a_log_keeps_its_lines_and_the_commands() {
	echo keep >log
	pcmdump --format csv -o /dev/stdout -- echo mine >>log
	is "$(cut -d, -f1 log | head -n 3 | xargs)" 'keep mine time_s'
}

test_a_full_disk_does_not_cost_a_log_its_lines() {
	mkdir small
	mount -t tmpfs -o size=4k small small
	head -c 4096 /dev/zero >small/log
	exits 1 sh -c 'pcmdump record -i 10ms -n 1 -o /dev/stdout >>small/log'
	is "$(wc -c <small/log)" 4096
}

test_closed_descriptors_are_not_reused() {
	pcmdump record -g core,link -i 10ms -n 2 -o f.pcm >&- 2>&- || fail "status $?"
	exits 0 pcmdump report f.pcm
	pcmdump --format csv -o rows -- sh -c \
		'[ ! -e /proc/$$/fd/1 ] && [ ! -e /proc/$$/fd/2 ]' >&- 2>&- ||
		fail "the command got a descriptor"
	lacks rows pcmdump
	exits 7 sh -c 'pcmdump -- sh -c "exit 7" 2>&-'
}

run_tests "$0"
