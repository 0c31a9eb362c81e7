#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# On zen4, with a driver that cuts the fabric's unit masks down to 8 bits.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

too_old="the kernel's driver for it is not loaded, or is older than this CPU"

test_the_driver_has_narrow_masks() {
	is "$(cat /sys/bus/event_source/devices/amd_df/format/umask)" config:8-15
}

test_sysfs_has_no_metric_of_the_fabric() {
	find /sys/class/misc/pcm/ -type f >files
	has files /socket0/package_watts
	lacks files '/(mem|link)_'
}

test_pcmdump_has_no_metric_of_the_fabric() {
	exits 0 pcmdump --format csv --per all -i 100ms -n 1 -g socket,link
	has out package_watts
	lacks out '(mem|link)_'
}

test_no_counter_of_the_fabric_is_held() {
	has /sys/kernel/debug/pcm/counters pmu=amd_l3
	lacks /sys/kernel/debug/pcm/counters pmu=amd_df
}

test_check_blames_the_driver() {
	pcmdump check | tr -s ' \n' ' ' >out
	has out " mem_read_bytes,[^:]*: $too_old"
	has out " link_out_bytes,[^:]*: $too_old"
}

# The driver adds bits to the L3's events, which is no reason to drop them.
test_the_l3_is_still_counted() {
	for metric in l3_misses_bytes_per_sec l3_miss_latency_ns; do
		now=$(rigctl now)
		near "$(cat /sys/class/misc/pcm/socket0/$metric)" \
			"$(rigctl truth socket0 $metric "$now" $((now + 100000000)))"
	done
}

rigctl steady 1
modprobe pcm groups=socket,link,l3:misses,l3:miss-latency interval_us=100000
sleep 0.5
run_tests "$0"
