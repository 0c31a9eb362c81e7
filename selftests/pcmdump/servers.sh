# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2317 # others use the variables and functions
# In place of host.sh, for tests with Debian's Prometheus and node_exporter.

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
pids=()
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
	local log=$1-${#pids[@]}.log

	trap 'kill "${pids[@]}"; wait' EXIT
	"$@" --web.listen-address=127.0.0.1:0 &>"$log" &
	pids+=("$!")
	address=$(until_output sed -n \
		's/.*"Listening on" address=\(127.0.0.1:[0-9]*\).*/\1/p' "$log") ||
		fail "$(<"$log")"
}

# export_directory DIRECTORY
export_directory() {
	serve prometheus-node-exporter --collector.disable-defaults \
		--collector.textfile --collector.textfile.directory="$1"
}

# scrape ADDRESS,...
scrape() {
	cat >config.yml <<-END
		{global: {scrape_interval: 1s}, scrape_configs:
		 [{job_name: node, static_configs: [{targets: ["${1//,/\", \"}"]}]}]}
	END
	serve prometheus --config.file=config.yml --storage.tsdb.path=data
}

query() {
	until_output promtool query instant "http://$address" "$1" |
		sed 's/.* => \(.*\) @.*/\1/'
}
