# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# TAP for suites that are scripts: call tap_test for each, then tap_end.

tap_count=0
tap_failed=0

# tap_test NAME COMMAND...: passes if COMMAND does. Its output shows otherwise.
tap_test() {
	tap_name=$1
	shift
	tap_count=$((tap_count + 1))
	if tap_output=$("$@" 2>&1); then
		echo "ok $tap_count $tap_name"
	else
		printf '%s\n' "$tap_output" | sed 's/^/# /'
		echo "not ok $tap_count $tap_name"
		tap_failed=1
	fi
}

tap_end() {
	echo "1..$tap_count"
	return "$tap_failed"
}
