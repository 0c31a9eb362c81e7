#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What Prometheus is given, on icl-sp. It leaves in /out what dashboard.sh needs.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

record() {
	exits 0 pcmdump record -g core,socket,link,power -i 500ms "$@"
}

# window FILE FROM TO: sets $start and $end.
window() {
	keep rows pcmdump report "$1" --from "$2" --to "$3" --format csv --per total --show cycles \
		--timestamps
	start=$(awk -F, 'NR == 2 { printf "%.0f", $6 - $3 }' rows)
	end=$(tail -n 1 rows | cut -d, -f6)
}

# rises METRIC COUNTER DIVISOR FACTOR: between the files "early" and "late"
rises() {
	near "$(awk -v a="pcm_$2_total" -v b="pcm_$3_total" -v factor="$4" -F'[{ ]' '
		/socket="1"/ { rise[$1] += FILENAME == "late" ? $NF : -$NF }
		END { print factor * rise[a] / rise[b] }' early late)" \
		"$(rigctl truth socket1 "$1" "$start" "$end")" "$1"
}

# The rates step many times between the two scrapes, and a gauge sees only the last.
test_counters_give_the_mean_between_two_scrapes() {
	record -d 8s -o f.pcm
	keep times pcmdump report f.pcm --format csv --per total --show cycles
	from=$(sed -n '4s/,.*//p' times) to=$(sed -n '14s/,.*//p' times)
	keep early pcmdump report f.pcm --to "$from" --format prometheus
	keep late pcmdump report f.pcm --to "$to" --format prometheus
	window f.pcm "$from" "$to"
	rises freq_mhz cycles c0_seconds 1e-6
	rises uncore_freq_mhz uncore_cycles window_seconds 1e-6
	rises package_watts package_joules window_seconds 1
	for share in c0 c1 c6; do
		rises ${share}_percent ${share}_seconds sampled_seconds 100
	done
	for share in pkg_c0 pkg_c2 pkg_c6 throttled dram_throttled limit_thermal limit_power; do
		rises ${share}_percent ${share}_seconds window_seconds 100
	done
}

test_a_steady_machine_is_recorded() {
	rigctl steady 1
	record -d 60s -o /out/steady.pcm
	window /out/steady.pcm 1 59
	for metric in freq_mhz ipc c0_percent c6_percent package_watts dram_watts \
		power_limit_watts throttled_percent dram_throttled_percent thermal_headroom_celsius \
		mem_read_bytes_per_sec mem_write_bytes_per_sec l3_mpki pkg_c2_percent pkg_c6_percent \
		link_in_bytes_per_sec link_out_bytes_per_sec uncore_freq_mhz; do
		keep value rigctl truth socket1 $metric "$start" "$end"
		echo "$metric $(cat value)"
	done >/out/truth
}

run_tests "$0"
