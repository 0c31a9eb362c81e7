#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The flight recorder, against the model's truth. $WAIT_S is how long it waits for the stall.
# shellcheck disable=SC2317 # run_tests calls the functions
# shellcheck disable=SC2016 # quoted scripts are for awk

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

MS=1000000
RULE='cpu*/ipc<0.1 for 1ms'
modprobe pcm enable=0

# fly OPTION...: in the background, as $pid, with an empty directory "d"
fly() {
	rm -rf d
	mkdir d
	pcmdump record "$@" >lines 2>warnings &
	pid=$!
}

# lands STATUS
lands() {
	wait "$pid"
	is $? "$1"
}

files() {
	find "${1:-d}" -type f | sort | xargs echo files:
}

# stall_at NS...: cpu1 all but stands still for 3 ms.
stall_at() {
	steps=
	for at; do
		steps="$steps 1e6 $at -1 $((at + 3 * MS))"
	done
	# shellcheck disable=SC2086 # pairs of arguments
	rigctl set-rate cpu1 INSTRUCTIONS $steps
}

# stall_in MS...
stall_in() {
	now=$(rigctl now)
	# shellcheck disable=SC2046 # one argument for each
	stall_at $(for ms; do echo $((now + ms * MS)); done)
}

fact() {
	pcmdump info "$1" | sed -n "s/^$2  *//p"
}

# holds CONDITION
holds() {
	awk "BEGIN { exit !($1) }" || fail "not so: $1"
}

peak_kib() {
	awk '/^VmHWM/ { print $2 }' "/proc/$pid/status"
}

rows() {
	pcmdump report "$@" --format csv --timestamps
}

test_one_stall_gives_one_file_with_true_totals() {
	seconds=${WAIT_S:-20}
	# The first random number takes the kernel a second.
	chance=$(od -An -N6 -tu8 /dev/urandom)
	begun=$(rigctl now)
	at=$((begun + 4000 * MS + chance % ((seconds - 6) * 1000 * MS)))
	stall_at "$at"
	fly -i 250us --keep 1s --after 200ms --trigger "$RULE" -o 'd/stall-%n.pcm'
	sleep 3
	early=$(peak_kib)
	is "$(files)" files:
	sleep $((seconds - 3))
	late=$(peak_kib)
	kill "$pid"
	lands 0
	echo "the stall came after $(((at - begun) / MS)) ms of $seconds s; peak $early, then $late KiB" \
		>/out/figures
	is "$(files)" "files: d/stall-1.pcm"
	is "$(wc -l <lines)" 1
	has lines '^d/stall-1.pcm: cpu1/ipc was 0\.0'
	empty warnings
	is "$(fact d/stall-1.pcm skipped_ticks)" 0
	# Whole batches of 250 ms are kept, and so is the past while it is written.
	holds "$(fact d/stall-1.pcm trigger_s) >= 1 && $(fact d/stall-1.pcm trigger_s) < 1.3"
	holds "$(fact d/stall-1.pcm duration_s) - $(fact d/stall-1.pcm trigger_s) >= 0.2"
	holds "$late < $early + 2048"

	rows d/stall-1.pcm --per cpu --show ipc,instructions | grep ,cpu1, >cpu1
	is "$(cut -d, -f4 cpu1 | sort -u)" ok
	awk -F, -v at="$at" '$5 < 0.1 { print $7 - $3 - at }' cpu1 >stalled
	holds "$(wc -l <stalled) >= 11 && $(wc -l <stalled) <= 13"
	holds "$(head -n 1 stalled) > -50000 && $(head -n 1 stalled) < 250000"

	start=$(awk -F, 'NR == 1 { printf "%.0f", $7 - $3 }' cpu1) end=$(tail -n 1 cpu1 | cut -d, -f7)
	keep total rows d/stall-1.pcm -i 1h --per total --show instructions,package_joules,mem_bytes
	column=5
	for metric in instructions package_joules mem_bytes; do
		near "$(tail -n 1 total | cut -d, -f$((column)))" \
			"$(rigctl truth total $metric "$start" "$end")" $metric
		column=$((column + 1))
	done
	keep state pcmdump report d/stall-1.pcm --format prometheus --per total
	near "$(awk '/^pcm_instructions_total/ { print $2 }' state)" \
		"$(rigctl truth total instructions "$begun" "$end")" "the running total"
}

test_a_quiet_run_writes_nothing_and_does_not_grow() {
	fly -i 1ms --keep 200ms --trigger "$RULE" -o 'd/%n.pcm' -d 6s
	sleep 2
	early=$(peak_kib)
	sleep 3.5
	holds "$(peak_kib) <= $early + 128"
	is "$(awk '/^wchar/ { print $2 }' "/proc/$pid/io")" 0
	lands 0
	is "$(files)" files:
	empty lines
	empty warnings
}

# Both samplers share the counters and the grid, so their samples are the same.
test_files_hold_what_a_plain_recording_does_with_no_tick_missed() {
	pcmdump record -i 1ms -o plain.pcm 2>/dev/null &
	plain=$!
	fly -i 1ms --keep 1s --after 0 -o 'd/%n.pcm.zst'
	for _ in 1 2 3; do
		sleep 0.8
		kill -USR1 "$pid"
	done
	sleep 1
	kill "$pid" "$plain"
	lands 0
	wait
	is "$(files)" "files: d/1.pcm.zst d/2.pcm.zst d/3.pcm.zst"
	is "$(grep -c SIGUSR1 lines)" 3
	for file in plain.pcm d/*; do
		rows "$file" --per cpu --show instructions | grep ,cpu0, | cut -d, -f2-6 | tail -n +3 \
			>"$file.rows"
	done
	sort -t, -k5,5n -u d/*.rows >saved
	grep -A$(($(wc -l <saved) - 1)) -xF "$(head -n 1 saved)" plain.pcm.rows >expected
	same saved expected
	holds "$(wc -l <saved) > 2200"

	keep late pcmdump report d/3.pcm.zst --format prometheus --per cpu --show instructions
	to=$(rows plain.pcm --per cpu --show instructions | grep -F "$(tail -n 1 saved)" | cut -d, -f1)
	keep whole pcmdump report plain.pcm --to "$to" --format prometheus --per cpu --show instructions
	is "$(grep ^pcm_instructions late)" "$(grep ^pcm_instructions whole)"
}

test_the_holdoff_and_the_limit_on_files_hold() {
	stall_in 500 1100 1700 2300 2900 3500 4100
	fly -i 500us --keep 100ms --after 0 --holdoff 1s --max-files 3 --trigger "$RULE" -o 'd/%n'
	lands 0
	is "$(files)" "files: d/1 d/2 d/3"
	has warnings 'limit of 3 files'
	is "$(sed 's/.*:\([0-9.]*\)Z.*/\1/' lines |
		awk 'NR > 1 { printf "%.1f ", ($1 - last + 60) % 60 } { last = $1 }')" "1.2 1.2 "
	keep fired pcmdump report d/2 --trigger "$RULE"
	is "$(cut -d' ' -f2 fired | cut -c1-5)" "$(fact d/2 trigger_s | cut -c1-5)"
	sleep 2
}

test_no_file_is_overwritten() {
	fly -i 10ms --keep 1s --after 0 --max-files 2 -o 'd/%n'
	echo mine | tee d/1 >d/3
	for _ in 1 2; do
		sleep 0.6
		kill -USR1 "$pid"
	done
	lands 0
	is "$(cat d/1 d/3 | xargs)" "mine mine"
	is "$(cut -d: -f1 lines | xargs)" "d/2 d/4"
	refused 1 'd/1 exists' pcmdump record --keep 1s -o d/1

	fly -i 10ms --keep 1s --after 0 -o d/once -d 2s
	sleep 0.6
	echo mine >d/once
	kill -USR1 "$pid"
	lands 1
	is "$(cat d/once)" mine
	has warnings 'cannot be written: File exists'
}

test_a_kill_while_saving_leaves_no_file() {
	fly -i 250us --keep 1s --after 0 -o 'd/%t.zst'
	sleep 1.2
	kill -USR1 "$pid"
	for _ in $(seq 500); do
		unnamed=$(find "/proc/$pid/fd" -type l -exec stat -c %N {} + | grep -F '/d/#' | cut -d"'" -f2)
		[ -s "$unnamed" ] && break
	done
	kill -KILL "$pid"
	lands 137
	[ "$unnamed" ] || fail "it was never seen saving"
	is "$(files)" files:
}

test_a_full_disk_leaves_no_file_and_the_recorder_goes_on() {
	mkdir small
	mount -t tmpfs -o size=1m small small
	head -c 1000000 /dev/zero >small/filler
	fly -i 2ms --keep 500ms --after 0 -o 'small/%n'
	sleep 0.8
	kill -USR1 "$pid"
	sleep 0.8
	has warnings 'SIGUSR1.*small/1 cannot be written: No space left'
	rm small/filler
	is "$(files small)" files:
	kill -USR1 "$pid"
	sleep 0.8
	kill "$pid"
	lands 1
	is "$(files small)" "files: small/1"
	exits 0 pcmdump report small/1
}

test_the_size_bounds_the_past() {
	fly -i 1ms --keep 1h --keep-size 1M --after 0 -o d/f
	sleep 4
	kill -USR1 "$pid"
	lands 0
	has warnings 'only [0-9.]+ s fit in 1 MiB'
	holds "$(fact d/f plain_bytes) > 500e3 && $(fact d/f plain_bytes) < 1.1 * 1048576"
	exits 0 pcmdump report d/f -i 1s
}

test_an_offline_cpu_fires_nothing() {
	fly -i 1ms --keep 100ms --trigger 'cpu1/instructions<1' --trigger "$RULE" -o 'd/%n' -d 2s
	sleep 0.5
	echo 0 >/sys/devices/system/cpu/cpu1/online
	sleep 0.5
	echo 1 >/sys/devices/system/cpu/cpu1/online
	lands 0
	is "$(files)" files:
}

test_a_late_file_has_the_names_of_its_cgroups() {
	mount -t cgroup2 none /sys/fs/cgroup
	mkdir /sys/fs/cgroup/early.slice
	fly -i 10ms --keep 300ms --after 0 --per cgroup -o d/f
	sh -c 'echo $$ >/sys/fs/cgroup/early.slice/cgroup.procs; for i in $(seq 40); do sleep 0.05; done' &
	sleep 1.5
	kill -USR1 "$pid"
	lands 0
	wait
	exits 0 pcmdump report d/f -i 1h --per cgroup --format csv
	has out ,cgroup:/early.slice,
}

test_a_rule_that_cannot_fire_is_refused() {
	refused 2 "unknown instance 'cpu9'" pcmdump record --keep 1s --trigger 'cpu9/ipc<1' -o f
	refused 1 'cpu0 has no mem_bytes' pcmdump record --keep 1s --trigger 'cpu0/mem_bytes<1' -o f
	refused 1 'cannot write nowhere/1' pcmdump record --keep 1s -o 'nowhere/%n'
}

run_tests "$0"
