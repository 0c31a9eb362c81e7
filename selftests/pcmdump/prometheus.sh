#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: prometheus.sh DIRECTORY
#
# Debian's promtool, node_exporter and Prometheus on what pcmdump-jobs.sh left
# in DIRECTORY: pcm.prom, and the model's power of socket 1 in "watts".
# shellcheck disable=SC2317 # run_tests calls the functions

guest=$(realpath "$1")

# shellcheck source-path=SCRIPTDIR source=servers.sh
. "$(dirname "$0")/servers.sh"

test_promtool_accepts_the_metrics() {
	has "$guest/pcm.prom" '^pcm_ipc\{'
	exits 0 promtool check metrics <"$guest/pcm.prom"
	keep metrics pcmdump list metrics
	keep all.prom pcmdump report - --format prometheus --per all \
		--show "$(cut -d' ' -f1 metrics),event_mine" < <(mkstream 3 offline)
	has all.prom '^pcm_ipc\{'
	exits 0 promtool check metrics <all.prom
}

test_the_rules_record_and_alert() {
	local name

	exits 0 promtool test rules "$tests/rules.yml"
	keep names grep -oP '(?<!:)\bpcm_\w+' "$top/tools/prometheus/pcm.rules.yml"
	while read -r name; do
		has "$guest/pcm.prom" "^$name\\b"
	done <names
}

test_a_query_gives_the_power_of_the_model() {
	export_directory "$guest"
	scrape "$address"
	near "$(query 'pcm_package_watts{socket="1"}')" "$(<"$guest/watts")"
	is "$(query node_textfile_scrape_error)" 0
}

run_tests "$script"
