#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: host.sh DIRECTORY/PROGRAM [ARGUMENT]...
#
# Build a program of tables.mk, and run it.
set -euo pipefail
cd "$(dirname "$0")/../.."

build=$PWD/.build/selftests
if [[ $1 == tables/* ]]; then
	LINUX_SOURCE=$(selftests/rig/cache.sh linux)
	NEWEST_SOURCE=$(selftests/rig/cache.sh newest)
	export LINUX_SOURCE NEWEST_SOURCE
fi
unset MAKEFLAGS
mkdir -p "$build"
flock "$build.lock" make -s -C selftests "$build/$1" >&2
exec "$build/$1" "${@:2}"
