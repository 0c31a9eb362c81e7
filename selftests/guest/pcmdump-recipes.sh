#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The commands of recipes.rst as they are written, in their order and in one directory.
# /recipes has a file TITLE.N for each block of that page.
# shellcheck disable=SC2317 # run_tests calls the functions
# shellcheck disable=SC2016 # quoted scripts are for other shells

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh
# shellcheck source=../pcmdump/systemd.sh
. /tests/systemd.sh

export HOME=/root
TEXTFILES=/var/lib/prometheus/node-exporter
mkdir -p /etc/default /etc/modprobe.d $TEXTFILES
printf '%s\n' '#!/bin/sh' '[ "$1" = --new ] && exec sleep 0.3' 'sleep 0.6' >$HOME/bench
chmod +x $HOME/bench
start_systemd multi-user.target

inside() {
	nsenter -t "$(pidof systemd)" -m -p "$@"
}

# block TITLE N: a single command that goes on for ever gets Ctrl-C.
block() {
	text=$(cat "/recipes/$1.$2") || fail "the page has no such block"
	rm "/recipes/$1.$2"
	exits 0 inside timeout -s INT 60 sh -ec "cd; $text"
}

# stall_in SECONDS: cpu1 all but stands still for 5 ms.
stall_in() {
	at=$(($(rigctl now) + $1 * 1000000000))
	rigctl set-rate cpu1 INSTRUCTIONS 1e6 $at -1 $((at + 5000000))
}

saved() {
	[ "$(find /var/lib/pcmdump -name '*.zst' | wc -l)" = "$1" ]
}

test_what_works_here() {
	eventually inside systemctl is-active multi-user.target
	block 'What works here?' 1
	has out '^core +fine'
	has out mem_bytes_per_sec
}

test_why_is_this_host_slow() {
	rigctl set-rate socket0 THROTTLED 0.7
	block 'Why is this host slow?' 1
	has out '^power-limit +socket0'
	has out '^power-limit	socket0'
	block 'Why is this host slow?' 2
	has out '^power-limit +socket0'
	has out throttled%
	rigctl set-rate socket0 THROTTLED -1
}

test_who_is_to_blame() {
	mkdir /sys/fs/cgroup/batch.slice
	sh -c 'echo $$ >/sys/fs/cgroup/batch.slice/cgroup.procs; while sleep 0.1; do :; done' &
	block 'Who is to blame?' 1
	kill $!
	has out ' cgroup:/batch.slice$'
	has out ' process:[0-9]+:sleep$'
}

test_follow_one_value() {
	block 'Follow one value' 1
	has out '^socket0/package_watts,20,[0-9.]+,[0-9.]+$'
}

test_measure_a_command() {
	block 'Measure a command' 1
	has out '"elapsed_s": 0\.6'
	lacks out null
}

test_compare_two_versions() {
	block 'Compare two versions' 1
	has out '^total +elapsed_s .* -49\.[0-9]+ .* yes$'
}

test_measure_the_phases_of_a_job() {
	block 'Measure the phases of a job' 1
	has err '^phase:load +[0-9]'
	has err '^phase:solve +[0-9]'
	has $HOME/job.svg '>solve<'
}

test_count_a_raw_event() {
	block 'Count a raw event' 1
	has out ' cpu1 +[0-9]'
	has /sys/class/misc/pcm/events uncore_imc
}

test_make_a_metric_of_your_own() {
	block 'Make a metric of your own' 1
	has out miss_percent
	has out nj_per_instruction
}

test_catch_a_burst() {
	block 'Catch a 2 ms burst' 1
	has out '^total +mem_bytes_per_sec +[0-9]'
	is "$(grep -c ,total, out)" 10
	block 'Catch a 2 ms burst' 2
	has err '^(49|50)[0-9]{3} samples'
	block 'Catch a 2 ms burst' 3
	is "$(grep -c '^-- at' out)" 3
}

test_see_it() {
	block 'See it' 1
	has $HOME/f.svg 'Package power'
	is "$(head -c 4 $HOME/cpus.png | tail -c 3)" PNG
	exits 0 jq -e '.traceEvents | length > 400' $HOME/f.json
}

test_catch_the_stall() {
	stall_in 3
	block 'Catch the stall that comes once a day' 1
	has err 'no rule fired'
	has out '^trigger +cpu1/ipc was'
	has $HOME/stall.svg '>trigger<'
}

test_the_recorder_as_a_service() {
	block 'Catch the stall that comes once a day' 2
	stall_in 2
	eventually saved 1
	block 'Catch the stall that comes once a day' 3
	eventually saved 2
	has "/proc/$(pidof pcmdump)/status" '^CapBnd:\s0+4000000000$'
	is "$(stat -c %a /var/lib/pcmdump /var/lib/pcmdump/* | xargs)" "700 600 600"
	exits 0 pcmdump info /var/lib/pcmdump/*-2.pcm.zst
	has out '^trigger +SIGUSR1'
	exits 0 inside systemctl stop pcmdump-recorder
}

test_a_fleet_on_a_dashboard() {
	block 'A fleet on a dashboard' 1
	has $TEXTFILES/pcm.prom '^pcm_c0_seconds_total'
	block 'A fleet on a dashboard' 2
	sleep 15
	eventually inside grep -q '^pcm_c0_seconds_total' $TEXTFILES/pcm.prom
	is "$(cat /sys/class/misc/pcm/interval_us)" 10000000
}

test_no_block_is_left_out() {
	is "left: $(ls /recipes)" "left: "
}

run_tests "$0"
