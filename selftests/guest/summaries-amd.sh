#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A healthy Zen 4 draws no complaint, under a kernel whose channels take turns.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

test_check_waits_until_each_channel_has_had_a_turn() {
	exits 0 pcmdump --show mem_bytes --per channel --format csv -o - -- sleep 0.02
	has out mem_bytes:gap
	exits 0 pcmdump check
	has out '^socket +fine'
	lacks out 'left out|traffic'
}

test_no_headroom_is_missed() {
	exits 0 pcmdump -n 1 -i 10ms
	empty err
	exits 0 pcmdump check
	has out '^core +fine'
	refused 1 'this CPU model has no such counter' \
		pcmdump --show thermal_headroom_celsius
}

modprobe pcm enable=0
run_tests "$0"
