#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: host.sh DIRECTORY/PROGRAM [ARGUMENT]...
#
# Build a program of tables.mk, and run it.
set -euo pipefail
cd "$(dirname "$0")/../.."

build=$PWD/.build/selftests
LINUX_SOURCE=$(selftests/rig/cache.sh linux)
export LINUX_SOURCE
unset MAKEFLAGS
mkdir -p "$build"
flock "$build.lock" make -s -C selftests "$build/$1" >&2
exec "$build/$1" "${@:2}"
