#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Documentation/ABI has an entry for each attribute, and for nothing else.
# shellcheck disable=SC2317 # tap_test calls the functions
set -o pipefail

# shellcheck source=../../lib/tap.sh
. selftests/lib/tap.sh

# The settings and parameters that the module declares, and its files' names
attributes() {
	sed -n 's/^SETTING(\([a-z_]*\),.*/\1/p' module/sysfs/params.c
	sed -n 's/^module_param(\([a-z_]*\),.*/\1/p' module/*.c module/*/*.c
	grep -o 'visit(dir, "[a-z_]*"' module/sysfs/files.c | cut -d'"' -f2
	printf '%s\n' 'event_<name>' 'event_<name>_total'
	selftests/tables/host.sh metrics/files
}

every_attribute_has_an_entry() {
	local names

	names=$(attributes | sort -u) &&
		sed -n 's|^What:.*/||p' Documentation/ABI/sysfs-class-misc-pcm |
		sort -u | diff <(echo "$names") -
}

tap_test "every attribute has an ABI entry" every_attribute_has_an_entry
tap_end
