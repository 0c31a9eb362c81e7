#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Runs recordings.py with the tools on PATH.

# shellcheck source-path=SCRIPTDIR source=../pcmdump/host.sh
. "$(dirname "$0")/../pcmdump/host.sh"
prepare helpers
"$top/selftests/who/recordings.py"
