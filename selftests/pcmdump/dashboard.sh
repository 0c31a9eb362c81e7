#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: dashboard.sh DIRECTORY
#
# Each query of the Grafana dashboard, asked of a Prometheus that scrapes two
# node_exporters. DIRECTORY is from pcmdump-fleet.sh. Grafana itself does not run.
# shellcheck disable=SC2317 # run_tests calls the functions
# shellcheck disable=SC2016 # quoted scripts are for jq

guest=$(realpath "$1")
# shellcheck source-path=SCRIPTDIR source=servers.sh
. "$(dirname "$0")/servers.sh"
dashboard=$top/tools/prometheus/pcm.grafana.json

# The model's metric that each query must give, and what to multiply that by
declare -A meanings=(
	["Busy frequency A"]="freq_mhz 1e6" ["Instructions per cycle A"]="ipc 1"
	["CPU time A"]="c0_percent 0.01" ["CPU time B"]="c6_percent 0.01"
	["Power A"]="package_watts 1" ["Power B"]="dram_watts 1" ["Power C"]="power_limit_watts 1"
	["Time held back by a power limit A"]="throttled_percent 0.01"
	["Time held back by a power limit B"]="dram_throttled_percent 0.01"
	["Thermal headroom A"]="thermal_headroom_celsius 1"
	["Memory bandwidth A"]="mem_read_bytes_per_sec 1"
	["Memory bandwidth B"]="mem_write_bytes_per_sec 1"
	["L3 misses per 1,000 instructions A"]="l3_mpki 1"
	["Package idle states A"]="pkg_c2_percent 0.01" ["Package idle states B"]="pkg_c6_percent 0.01"
	["Link traffic A"]="link_in_bytes_per_sec 1" ["Link traffic B"]="link_out_bytes_per_sec 1"
	["Uncore frequency A"]="uncore_freq_mhz 1e6"
)

# filled QUERY HOSTS SOCKETS: as Grafana fills the variables in
filled() {
	local text=${1//\$host/$2}

	text=${text//\$socket/$3}
	echo "${text//\$__rate_interval/5m}"
}

# values_of VARIABLE HOSTS
values_of() {
	local query

	query=$(jq -r ".templating.list[] | select(.name == \"$1\").query" "$dashboard")
	[[ $query =~ ^label_values\((.*),\ ([a-z]+)\)$ ]] || fail "$query"
	promtool query series "http://$address" --match="$(filled "${BASH_REMATCH[1]}" "$2")" |
		grep -oP "\\b${BASH_REMATCH[2]}=\"\\K[^\"]*" | sort -u
}

# publish SECONDS: the state at that time, on both hosts, until it has been scraped
publish() {
	local stamp=pcm_sampler_ticks_total

	exits 0 pcmdump report "$guest/steady.pcm" --to "$1" --format prometheus -o host/pcm.prom
	is "$(query "count($stamp == $(sed -n "s/^$stamp //p" host/pcm.prom)) == 2")" 2
}

# The recording is played at any speed, which a ratio of two rates does not notice.
test_each_query_gives_the_value_of_the_model() {
	local hosts=() name text metric factor

	mkdir host
	for _ in 1 2; do
		export_directory host
		hosts+=("$address")
	done
	scrape "${hosts[0]},${hosts[1]}"
	publish 2
	publish 30
	publish 59
	is "$(values_of host)" "$(printf '%s\n' "${hosts[@]}" | sort)"
	is "$(values_of socket "${hosts[0]}" | xargs)" "0 1"

	keep queries jq -r '.panels[] | .title as $t | .targets[] | "\($t) \(.refId)\t\(.expr)"' \
		"$dashboard"
	is "$(wc -l <queries)" $((${#meanings[@]} + 1))
	while IFS=$'\t' read -r name text; do
		is "$(query "$(filled "$text" "${hosts[0]}|${hosts[1]}" '0|1')" | wc -l)" 4
		query "$(filled "$text" "${hosts[1]}" 1)" >value
		if [[ $name == "Metrics that are not exact A" ]]; then
			is "$(<value)" "$(grep -c '^pcm_status.*socket="1",metric' host/pcm.prom)"
			continue
		fi
		read -r metric factor <<<"${meanings[$name]}"
		is "$(wc -l <value)" 1
		near "$(<value)" \
			"$(awk -v m="$metric" -v f="$factor" '$1 == m { print $2 * f }' "$guest/truth")" \
			"$name"
	done <queries
}

test_promtool_accepts_the_counters() {
	keep all.prom pcmdump report "$guest/steady.pcm" --format prometheus --per all
	has all.prom '^pcm_throttled_seconds_total\{'
	exits 0 promtool check metrics <all.prom
}

run_tests "$script"
