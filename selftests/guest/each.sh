#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: each.sh COMMAND...
# Runs every command, also after one has failed, and fails if any did.
status=0
for command; do
	sh -c "$command" 2>&1 || status=1
done
exit $status
