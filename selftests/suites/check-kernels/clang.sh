#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317 # tap_test calls the function

# shellcheck source=../../lib/tap.sh
. selftests/lib/tap.sh

builds() {
	module=$(selftests/kernels/module.sh clang) &&
		grep -qa 'clang version' "$module"
}

tap_test "clang builds the module without a warning" builds
tap_end
