#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: prometheus.sh DIRECTORY
#
# Debian's promtool, node_exporter and Prometheus on what pcmdump-jobs.sh left
# in DIRECTORY: pcm.prom, and the model's power of socket 1 in "watts".
# shellcheck disable=SC2317 # run_tests calls the functions

guest=$(realpath "$1")

# Unpacked, since installing them would start the servers.
# shellcheck source-path=SCRIPTDIR source=../kernels/lib.sh
servers=$(
	. "$(dirname "$0")/../kernels/lib.sh"
	unpack() {
		apt-get download prometheus prometheus-node-exporter
		printf '%s\n' ./*.deb | xargs -I{} dpkg -x {} .
		rm ./*.deb
	}
	cached prometheus "$(declare -f unpack)" unpack
) || exit

# shellcheck source=host.sh
. "$(dirname "$0")/host.sh"
prepare helpers
PATH=$servers/usr/bin:$PATH
unset "${!http_@}" "${!HTTP_@}"

# until_output COMMAND...: retries until it prints something, for two minutes.
until_output() {
	local try

	for ((try = 0; try < 480; try++)); do
		"$@" 2>/dev/null | grep . && return
		sleep 0.25
	done
	return 1
}

# serve PROGRAM OPTION...: on a free port of the loopback, which goes in $address
serve() {
	"$@" --web.listen-address=127.0.0.1:0 &>"$1.log" &
	pids+=("$!")
	address=$(until_output sed -n \
		's/.*"Listening on" address=\(127.0.0.1:[0-9]*\).*/\1/p' "$1.log") ||
		fail "$(<"$1.log")"
}

query() {
	until_output promtool query instant "http://$address" "$1" |
		sed 's/.* => \(.*\) @.*/\1/'
}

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
	pids=()
	trap 'kill "${pids[@]}"; wait' EXIT
	serve prometheus-node-exporter --collector.disable-defaults \
		--collector.textfile --collector.textfile.directory="$guest"
	cat >config.yml <<-END
		{global: {scrape_interval: 2s}, scrape_configs:
		 [{job_name: node, static_configs: [{targets: ["$address"]}]}]}
	END
	serve prometheus --config.file=config.yml --storage.tsdb.path=data
	near "$(query 'pcm_package_watts{socket="1"}')" "$(<"$guest/watts")"
	is "$(query node_textfile_scrape_error)" 0
}

run_tests "$script"
