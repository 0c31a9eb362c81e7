#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The manual must say what the tables say.
# shellcheck disable=SC2317 # tap_test calls the functions
set -o pipefail

# shellcheck source=../../lib/tap.sh
. selftests/lib/tap.sh

support_table_is_current() {
	selftests/tables/support.sh | diff Documentation/hardware.rst - ||
		! echo 'Run "make -C selftests support-table".'
}

# Prints each metric of the tables with its unit, and each status word.
documented() {
	awk '/^=+ =+/ { rules++ }
	     /^Metric +Unit / { fields = 2 }
	     /^Word / { fields = 1 }
	     rules % 3 == 0 { fields = 0 }
	     fields && gsub(/``/, "", $1) {
		print fields == 2 ? $1 " " $2 : $1
	     }' <(grep -v '^ ' Documentation/metrics.rst)
}

every_metric_is_documented() {
	local names

	names=$(selftests/tables/host.sh metrics/names) &&
		diff <(sort <<<"$names") <(documented | sort)
}

tap_test "the support table is current" support_table_is_current
tap_test "every metric, unit and status is documented" every_metric_is_documented
tap_end
