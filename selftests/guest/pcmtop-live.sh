#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# pcmtop on the device, in a terminal; on skl-sp with four CPUs and no SMT.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh
# shellcheck source=../pcmtop/terminal.sh
. /tests/terminal.sh

# Each look at the screen costs the emulator more than the time between them.
POLL_SECONDS=0.5 TRIES=20
as_nobody='setpriv --reuid=65534 --regid=65534 --clear-groups'

# Rates are for each unit: a socket has six channels.
workload() {
	[ ! -e /sys/module/pcm ] || rmmod pcm
	rigctl steady 1
	for quantity in THROTTLED DRAM_THROTTLED LIMIT_THERMAL LIMIT_POWER LIMIT_CURRENT \
		LIMIT_PROCHOT SMIS; do
		rigctl set-rate total $quantity 0
	done
	rigctl set-rate total PKG_JOULES 80
	rigctl set-rate total READ_BYTES 3e9
	rigctl set-rate total WRITE_BYTES 1e9
	rigctl set-rate total DTLB_WALKS -1
	rigctl set-rate socket0 PKG_JOULES 115
	rigctl set-rate socket0 POWER_LIMIT 115
	rigctl set-rate socket0 THROTTLED 0.74
}

unloaded() {
	[ ! -e /sys/module/pcm ] || fail "the module stayed"
}

test_it_names_the_cause_and_follows_the_machine() {
	workload
	start 80 24 'exec pcmtop -i 500ms'
	shows 'every 500 ms  live$' '^! socket0 was held at its 115 W limit for 74 % of the time' \
		'^Sockets +MHz .* temp_C watts limit .* mem_B/s peak% .* remote% io_B/s$' \
		'^socket0 .* 115 +115 .* 24.0G ' '^socket1 .* (79.9|80.[01]) +150 .* 24.0G '
	press Space
	shows paused
	rigctl set-rate socket0 THROTTLED 0
	sleep 1.5
	shows paused '^! socket0 was held'
	press Space
	shows live 'Nothing stands out'
	press Home
	shows paused '^! socket0 was held'
	press - r r r r
	shows 'every 200 ms  live$' '^stack 1-[0-9] of [0-9]+: io_write_bytes_per_sec'
	press q
	ends 0
	unloaded
}

test_cgroups_and_processes_on_a_key() {
	workload
	exits 0 mount -t cgroup2 none /sys/fs/cgroup
	mkdir /sys/fs/cgroup/job
	start 100 30 'echo 0 >/sys/fs/cgroup/job/cgroup.procs; exec pcmtop -i 200ms'
	shows live
	press w
	shows '^cgroup 1-[0-9] of [0-9]: cpu_percent' '^/job +[0-9]' '^idle +3[0-9][0-9]'
	press w
	shows '^process 1-' '^[0-9]+:pcmtop +[0-9]'
	press q
	ends 0
	unloaded
}

test_groups_that_need_turns_come_on_request() {
	workload
	rigctl set-rate socket0 THROTTLED 0
	rigctl set-rate total REF_CYCLES 1.6e9
	rigctl set-rate total DTLB_WALKS 1e8
	start 100 30 'exec pcmtop -i 200ms'
	press f
	shows '^- The key a adds the groups .*tlb' '^- dtlb: '
	lacks screen '^[!~]'
	press a
	shows ' all .* live$' '^~ cpu0-3 made .* page walks for data'
	lacks screen 'The key a'
	signal TERM
	ends 0
	unloaded

	start 80 24 'exec pcmtop --exact -i 200ms'
	shows '^socket0 .* 115 +115 .* 24.0G '
	shows 'peak%'
	lacks screen '~'
	press q
	ends 0
}

test_an_offline_cpu_and_busy_counters() {
	workload
	exits 0 modprobe pcm "events=$(for n in 1 2 3 4; do
		printf 'uncore_cha/config=%s,name=e%s/,' $n $n
	done)"
	start 100 30 'exec pcmtop -i 200ms'
	shows '^socket0 .* 115 +115 .* 24.0G '
	lacks screen 'remote%'
	echo 0 >/sys/devices/system/cpu/cpu3/online
	shows '^cpu3 +offline ' 'cpu3 \?\? +\?'
	echo 1 >/sys/devices/system/cpu/cpu3/online
	shows '^cpu3 +[0-9]'
	press f
	shows 'remote-memory: .*other metrics take all the counters of its box'
	press q
	ends 0
}

test_a_restricted_reader_sees_what_the_settings_collect() {
	workload
	exits 0 modprobe pcm reader_gid=65534 interval_us=300000
	start 80 24 "exec $as_nobody pcmtop"
	shows 'restricted .* every 900 ms  live$' '^socket0 .* 115 .* 24.0G'
	lacks screen 'limit|^!'
	press - - -
	shows 'every 300 ms' '^This is the shortest' '^socket0 .* 115 '
	press a
	shows '^A restricted reader has only'
	echo core >/sys/class/misc/pcm/groups
	ends 1
	has screen 'its settings no longer cover'

	echo 1 >/sys/class/misc/pcm/rotate
	echo core,socket,power,memory >/sys/class/misc/pcm/groups
	start 80 24 "exec $as_nobody pcmtop -i 300ms"
	shows restricted '^! socket0 was held at its 115 W limit' 'peak%'
	press q
	ends 0
}

test_without_rights_it_says_what_to_do() {
	workload
	start 120 24 "exec $as_nobody pcmtop"
	ends 1
	has screen "^pcmtop: the pcm module is not loaded; .* or run pcmtop as root"
}

run_tests "$0"
