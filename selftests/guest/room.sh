#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# With the larger tables that suites/check-more/room.sh builds.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

pcm=/sys/class/misc/pcm

# cells COLUMN: its different values in the file "out"
cells() {
	awk -F, -v name="$1" '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) column = i; next }
		column { print $column }' out | sort -u
}

test_sysfs_has_both_gauges_of_a_core() {
	is "$(cat $pcm/cpu0/thermal_headroom_celsius)" 37
	is "$(cat $pcm/cpu0/twice_headroom)" 74
}

# A reader that is behind gets its ticks in runs, by other code than a single one.
test_the_stream_has_both_gauges_of_a_core() {
	for interval in 100ms 1ms; do
		exits 0 pcmdump --format csv --per cpu -g core -i $interval -n 8
		is "$(cells thermal_headroom_celsius)" 37
		is "$(cells twice_headroom)" 74
	done
}

test_sysfs_has_every_metric() {
	is "$(find $pcm/cpu0/ -name 'spare_*[0-9]' | wc -l)" 300
	near "$(cat $pcm/cpu0/spare_300)" 100000000
}

test_pcmdump_shows_every_metric() {
	exits 0 pcmdump --format csv --per total -g core -i 100ms -n 2
	is "$(head -n 1 out | tr , '\n' | grep -c '^spare_')" 300
	is "$(cells spare_300)" "$(cells instructions)"
	for format in table json trace prometheus; do
		exits 0 pcmdump --format $format -g core -i 100ms -n 1
		has out spare_300
		has out twice_headroom
	done
	exits 0 pcmdump check
}

test_a_long_status_says_that_there_is_more() {
	echo 0 >/sys/devices/system/cpu/cpu1/online
	cat $pcm/cpu1/status >status
	is "$(wc -l <status)" 1
	has status '^(spare_[0-9]+:offline ){200,}more:offline$'
}

rigctl set-rate total core_headroom 37
rigctl set-rate total instructions 1e9
modprobe pcm groups=core interval_us=100000
sleep 0.3
run_tests "$0"
