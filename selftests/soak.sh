#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: soak.sh storm | loads | allocations | counted [OPTION]... COMMAND
#
# One guest of "make soak", on the debug kernel. Each ends with a scan for leaks.
set -euo pipefail

: "${SOAK_SECONDS:=600}" "${SOAK_LOADS:=500}" "${SOAK_STRIDE:=1}"
: "${SOAK_SEED:=1}"
# More parallel CPUs than the host has free cores spend their time on ticks.
: "${SOAK_TOPOLOGY:=2,sockets=2,cores=1,threads=1}"

# debug [OPTION]... COMMAND. KASAN does the work of slub_debug. A hung task ends
# the run, with its stack on the console.
debug() {
	"$(dirname "$0")/rig/run" -k debug -r 1024 -t $((SOAK_SECONDS + 2900)) \
		-a 'slub_debug=- sysctl.kernel.hung_task_panic=1' "${@:1:$#-1}" \
		"echo scan=off >/sys/kernel/debug/kmemleak; ${*: -1}; checkers.sh"
}

# With no PM timer, a slow boot makes the kernel distrust its APIC timer. The
# watchdog would take that boot for a lockup, so it starts later.
parallel() {
	debug -p -s "$SOAK_TOPOLOGY" -a 'pmtmr=608 nmi_watchdog=0' "$@"
}

case ${1:-} in
storm)
	parallel -w perf "export PERF_CPUID=GenuineIntel-0-0-0
		storm $SOAK_SEED $SOAK_SECONDS watchdog hotplug suspend unbind \
			loads settings files streams streams kills ioctls \
			perf-stat perf-events tasks:100"
	;;
loads)
	parallel "storm $SOAK_SEED 0 loads:$SOAK_LOADS:100 hotplug:1:20000 \
		files:0:2000 settings:0:5000 ioctls:0:2000"
	;;
allocations)
	debug -s 2,sockets=1,cores=2,threads=1 "STRIDE=$SOAK_STRIDE allocations"
	;;
counted)
	debug "${@:2}"
	;;
*)
	echo "usage: soak.sh storm | loads | allocations | counted ..." >&2
	exit 2
	;;
esac
