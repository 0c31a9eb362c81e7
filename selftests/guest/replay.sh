#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: replay.sh [-e] NAME INTERVAL FROM WINDOWS [SETTING]...
#
# Loads pcm with the settings, and plays the trace so that a window starts FROM
# nanoseconds into it. INTERVAL, also in nanoseconds, is what the settings make
# it. For selftests/replay to judge, /out/NAME gets:
#   start    the time of that window's start
#   sysfs.N  after N windows, the files that /plan/NAME lists, each with a ";"
#   csv      pcmdump's rows
#   explain  with -e, what pcmdump explain makes of the first window
set -eu

explain=
[ "$1" != -e ] || { explain=1 && shift; }
name=$1 interval=$2 from=$3 windows=$4
shift 4
out=/out/$name
time_to_load=4000000000

sleep_until() {
	left=$(($1 - $(rigctl now)))
	[ "$left" -gt 0 ] || { echo "replay.sh: $left ns late" >&2; exit 1; }
	sleep "$((left / 1000000000))"
	usleep "$((left % 1000000000 / 1000))"
}

# Windows end on multiples of the interval, and a sampler's first is irregular.
ready=$(($(rigctl now) + time_to_load))
start=$((((ready + from) / interval + 2) * interval))
mkdir "$out"
echo "$start" >"$out/start"
echo ';' >/tmp/end
files=$(sed 's|$| /tmp/end|' "/plan/$name")

play-trace $((start - from))
modprobe pcm "$@"
pcmdump --format csv --timestamps --per cpu,channel,socket,total -o "$out/csv" &
rows=$!
if [ "$explain" ]; then
	sleep_until "$start" &&
		pcmdump explain -d "$((interval / 1000))us" --format json -o "$out/explain" &
fi
sleep_until "$ready"

cd /sys/class/misc/pcm
for window in $(seq 0 "$windows"); do
	sleep_until $((start + window * interval + interval / 4))
	# A value that is unknown cannot be read, and "status" says why.
	# shellcheck disable=SC2086 # one word a file
	cat $files >"$out/sysfs.$window" 2>/dev/null || true
done
cd /

kill $rows
wait $rows
[ ! "$explain" ] || wait $!
modprobe -r pcm
