#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Leave in /out what perf and pcmdump read of this machine to encode an event.
set -e

cd /sys
for pmu in bus/event_source/devices/*; do
	mkdir -p "/out/$pmu"
	for file in type cpus cpumask format events; do
		[ ! -e "$pmu/$file" ] || cp -r "$pmu/$file" "/out/$pmu"
	done
done
mkdir -p /out/devices/system/cpu
cp devices/system/cpu/online /out/devices/system/cpu
awk -F '\t*: ' '{ cpu[$1] = $2 } END {
	printf "%s-%d-%X-%X\n", cpu["vendor_id"], cpu["cpu family"], cpu["model"], cpu["stepping"]
}' /proc/cpuinfo >/out/cpu-id
