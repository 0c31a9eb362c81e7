#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: run-suites.sh SET PATTERN...
#
# Run the suites of suites/SET whose names match, $JOBS at a time, and count
# their results. A suite is an executable there, or a line "NAME COMMAND" of a
# .list file there. It runs in the top directory and prints TAP.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/.."

set=$1
shift
logs=.build/logs/$set
names=()
declare -A commands

list_suites() {
	local file

	for file in "selftests/suites/$set"/*; do
		if [[ $file == *.list ]]; then
			sed -E '/^\s*(#|$)/d' "$file"
		else
			echo "$(basename "${file%.sh}") $file"
		fi
	done
}

# Prints the numbers passed and failed. A skipped test has failed, and so has
# a suite that breaks off, strays from its plans or tests nothing.
count() {
	awk -v status="$2" '
		/^1\.\.[0-9]+/ { planned += substr($1, 4) }
		/^ok( |$)/ {
			if (toupper($0) ~ /# *(SKIP|TODO|XFAIL)/) failed++
			else passed++
		}
		/^not ok( |$)/ { failed++ }
		END {
			if (!failed && (status || !passed || passed != planned))
				failed = 1
			print passed + 0, failed + 0
		}' "$1"
}

run_suite() {
	local log=$logs/$1.log status=0 passed failed

	SECONDS=0
	timeout --foreground "${SUITE_TIMEOUT:-3600}" bash -c "${commands[$1]}" \
		</dev/null &>"$log" || status=$?
	count "$log" "$status" >"$logs/$1.count"
	read -r passed failed <"$logs/$1.count"
	printf '%-4s %-32s %4d of %-4d %4d s\n' \
		"$( ((failed)) && echo FAIL || echo ok)" "$1" "$passed" \
		$((passed + failed)) "$SECONDS"
}

while read -r name command; do
	for pattern; do
		# shellcheck disable=SC2053 # it is a pattern
		[[ $name == $pattern ]] || continue
		[[ ! ${commands[$name]:-} ]] ||
			{ echo "two suites are named $name" >&2; exit 2; }
		names+=("$name")
		commands[$name]=$command
		break
	done
done < <(list_suites)
((${#names[@]})) || { echo "no suite of $set matches: $*" >&2; exit 2; }

mkdir -p "$logs"
unset MAKEFLAGS MAKELEVEL
selftests/rig/cache.sh qemu >/dev/null
trap 'trap - INT; kill -INT 0' INT
running=0
for name in "${names[@]}"; do
	((running++ < ${JOBS:-2})) || wait -n
	run_suite "$name" &
done
wait

all_passed=0 all_failed=0
for name in "${names[@]}"; do
	read -r passed failed <"$logs/$name.count"
	((all_passed += passed, all_failed += failed, failed)) || continue
	echo "--- $logs/$name.log"
	grep -avE '^ok [^#]*$|^# +(RUN|OK) ' "$logs/$name.log" | tail -n 100 || :
done
echo "$all_passed passed, $all_failed failed"
((!all_failed))
