#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: install-packages.sh [--list] [SECTION]
#
# Install those of the Debian packages in packages.txt that are missing: of one
# section, or of all. With --list, only print the packages, missing or not.
set -euo pipefail

list=''
[[ ${1:-} != --list ]] || { list=1; shift; }
wanted=$(awk -v only="${1:+[$1]}" '
	{ sub(/#.*/, "") }
	/^\[/ { section = $1; next }
	NF && (!only || section == only) { print $1 }
	' "$(dirname "$0")/packages.txt" | sort -u)
[[ $wanted ]] || { echo "packages.txt has no section '${1:-}'" >&2; exit 2; }
[[ ! $list ]] || { echo "$wanted"; exit; }

mapfile -t missing < <(comm -23 <(echo "$wanted") \
	<(dpkg-query -Wf '${db:Status-Status} ${Package}\n' |
		sed -n 's/^installed //p' | sort -u))
((${#missing[@]})) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600)
((EUID == 0)) || apt=(sudo "${apt[@]}")
echo "installing ${missing[*]}" >&2
"${apt[@]}" update
"${apt[@]}" install -y --no-install-recommends "${missing[@]}"
