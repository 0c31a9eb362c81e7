#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The table over windows of differing lengths, on the streams of mkstream.c.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=host.sh
. "$(dirname "$0")/host.sh"
prepare helpers
mkstream 4 skip >skip.pcm

# cpu0 misses a tick, so its second window is twice as long.
test_a_steady_count_looks_steady() {
	exits 0 pcmdump report skip.pcm --per cpu --show instructions,event_mine
	has out 'instance +instructions/s +event_mine/s$'
	is "$(awk '$2 == "cpu0" { print $3, $4 }' out | uniq -c | xargs)" \
		"3 150.0M 7000"
}

test_a_short_last_window_is_no_dip() {
	exits 0 pcmdump report - -i 3ms --per total < <(mkstream 4)
	has out '^instance +cycles/s +instructions/s .* smi/s'
	is "$(grep -cE '^total +12\.0G +5\.40G ' out)" 2
}

test_an_amount_has_its_window_beside_it() {
	exits 0 pcmdump report - -i 3ms --per total --show mem_bytes < <(mkstream 4)
	is "$(<out)" "\
    time_s instance   window_s   mem_B
    0.0030 total      0.003000  576.0k
    0.0040 total      0.001000  192.0k"
	exits 0 pcmdump report skip.pcm --per all --show \
		"$(pcmdump list metrics | cut -d' ' -f1)"
	has out window_s
	lacks out '.{81}'
}

run_tests "$script"
