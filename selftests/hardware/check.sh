#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: check.sh LOAD [MODULE]
#
# Compare pcm with perf stat and turbostat on this machine, while LOAD, which is
# built from load.c, runs; and print what costs.sh finds, with the programs beside
# LOAD. MODULE is a pcm.ko to use if none is loaded.
# Documentation/hardware.rst describes the output and the exit status.
set -u
export LC_ALL=C PATH="$PATH:/usr/sbin:/sbin"

here=$(dirname "$0")
load=${1:?usage: check.sh LOAD [MODULE]} module=${2:-}
seconds=${LOAD_SECONDS:-25} busy_ms=${LOAD_BUSY_MS:-500}
ours='' missing=''

lacks() {
	echo "check-hardware: $*" >&2
	missing=1
}

loaded_modules() {
	cut -d' ' -f1 /proc/modules
}

# borrow NAME COMMAND...: unless that module is there, loads it, and whatever
# comes with it, for as long as this script runs.
borrow() {
	[ ! -d "/sys/module/$1" ] || return 0
	shift
	{ loaded_modules && echo; } >"$work/modules"
	"$@" 2>"$work/error"
	status=$?
	ours="$(loaded_modules | grep -vxFf "$work/modules") $ours"
	return $status
}

clean_up() {
	for name in $ours; do
		rmmod "$name"
	done
	rm -rf "$work"
}

load_pcm() {
	if [ "$module" ]; then
		insmod "$module" enable=0
	else
		modprobe pcm enable=0
	fi
}

prepare() {
	perf --version >/dev/null 2>&1 ||
		lacks "perf is missing; on Debian, install linux-perf"
	turbostat --version >/dev/null 2>&1 ||
		lacks "turbostat is missing; on Debian, install linux-cpupower"
	command -v pcmdump >/dev/null || lacks "pcmdump is missing; run make"
	borrow pcm load_pcm ||
		lacks "the pcm module is missing or does not load; run make," \
			"or make install: $(cat "$work/error")"
	[ ! "$missing" ] || exit 2
	# Otherwise turbostat would load it, and leave it.
	borrow msr modprobe msr
}

# Prints the lines of perf-events that work here.
choose_events() {
	awk -F': ' '/^cpu family/ { family = $2 }
		    /^model\t/ { print family "-" $2; exit }' /proc/cpuinfo \
		>"$work/machine"
	ls /sys/bus/event_source/devices >>"$work/machine"
	! grep -qx cpu_core "$work/machine" || echo cpu >>"$work/machine"
	chosen=
	grep '^[a-z]' "$here/perf-events" |
		while read -r metric where scale events apart; do
			case $chosen in *" $metric "*) continue ;; esac
			grep -qxE "$where" "$work/machine" || continue
			if [ "$events" != - ]; then
				perf stat -a -e "$events" true >/dev/null 2>&1 ||
					continue
				echo "$metric $scale $events $apart"
			fi
			chosen="$chosen $metric "
		done
}

# perf_events [apart]: the chosen events of one run, as perf's -e takes them
perf_events() {
	awk -v run="${1:-}" 'BEGIN { printf "duration_time" }
			     $4 == run { printf ",%s", $3 }' "$work/events"
}

# perf_apart: runs the load under perf alone, if some events need that.
perf_apart() {
	touch "$work/apart" "$work/load-apart"
	grep -q ' apart$' "$work/events" || return 0
	echo "Running the load for $seconds s under perf alone, since its" \
		"memory events do not fit beside pcm's."
	perf stat -a -x ';' -o "$work/apart" -e "$(perf_events apart)" -- \
		"$load" "$seconds" "$busy_ms" >"$work/load-apart" \
		2>"$work/error" && return
	echo "That failed: $(tail -n 3 "$work/error")"
	: >"$work/apart"
}

# beside PEER COMMAND...: the peer runs pcmdump, which runs the load.
beside() {
	peer=$1
	shift
	echo "Running the load for $seconds s under pcm and $peer."
	"$@" pcmdump --format csv --per total -g core,socket,link \
		-o "$work/pcm-$peer" -- "$load" "$seconds" "$busy_ms" \
		>"$work/load-$peer" 2>"$work/error" && return
	echo "That failed: $(tail -n 3 "$work/error")"
	: >"$work/$peer"
	: >>"$work/pcm-$peer"
}

if [ "$(id -u)" != 0 ]; then
	lacks "run this as root"
	exit 2
fi
work=$(mktemp -d) || exit 2
trap clean_up EXIT
trap 'exit 2' HUP INT PIPE TERM

prepare
pcmdump check | sed '/^core/,$d'
choose_events >"$work/events"
beside perf perf stat -a -x ';' -o "$work/perf" -e "$(perf_events)" --
perf_apart
beside turbostat turbostat --quiet --Summary --out "$work/turbostat"
echo "Timing reads, and a busy loop under pcm and perf. To report them, send these lines:"
echo
"$here/costs.sh" "$(dirname "$load")"

awk -f "$here/compare.awk" \
	part=events "$work/events" part=load "$work/load-perf" \
	part=load-apart "$work/load-apart" \
	FS=, part=pcm peer=perf "$work/pcm-perf" \
	peer=turbostat "$work/pcm-turbostat" \
	FS=';' part=perf run=perf "$work/perf" run=apart "$work/apart" \
	FS=' ' part=turbostat "$work/turbostat"
