#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: costs.sh DIRECTORY
#
# Print, as CSV, what reading and sampling cost on this machine. DIRECTORY has the
# programs prices and lost. pcm must be loaded.
set -u
export LC_ALL=C

events=instructions,cycles,cache-references,cache-misses
cpu=$(sed 's/.*[-,]//' /sys/devices/system/cpu/online)
spin="$1/lost $cpu ${LOST_MS:-3000}"

# loses NAME COMMAND...: to a monitor that samples the loop's CPU at 1 ms
loses() {
	name=$1
	shift
	# shellcheck disable=SC2086 # a command and its arguments
	echo "$("$@" $spin 2>/dev/null) $bare" | awk -v name="$name" '
		NF == 4 { printf "sample,%s,,%.0f,%.0f\n", name, $1 - $3, $2 - $4 }
		NF != 4 { printf "sample,%s,none,,\n", name }'
}

echo what,kind,from,ns,tsc_ticks
awk -F': ' '/^cpu family/ { family = $2 } /^model\t/ { model = $2 }
	    /^model name/ { gsub(/[,"]/, " ", $2); print "cpu," family "-" model "," $2 ",,"; exit }
' /proc/cpuinfo
echo "kernel,$(uname -r),,,"
"$1/prices"
bare=$($spin)
loses pcm_4_events pcmdump record -C "$cpu" -i 1ms -e $events -o /dev/null --
loses pcm_core_group pcmdump record -C "$cpu" -i 1ms -g core -o /dev/null --
loses perf_4_events perf record -q -C "$cpu" -B -N --no-bpf-event --synth=no -c 1000000 \
	-e "{cpu-clock,$events}:S" -o /dev/null --
