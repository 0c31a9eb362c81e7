#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The module alone, through DKMS, on a system that cannot build the tools.

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname "$0")/lib.sh"

tap_test "DKMS installs the module" make -C tools/packaging install
test_builds
tap_end
