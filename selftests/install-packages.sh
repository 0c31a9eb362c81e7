#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Install those of the Debian packages in packages.txt that are missing.
set -euo pipefail

mapfile -t missing < <(comm -23 \
	<(sed 's/#.*//' "$(dirname "$0")/packages.txt" | xargs -n1 | sort -u) \
	<(dpkg-query -Wf '${db:Status-Status} ${Package}\n' |
		sed -n 's/^installed //p' | sort -u))
((${#missing[@]})) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600)
((EUID == 0)) || apt=(sudo "${apt[@]}")
echo "installing ${missing[*]}" >&2
"${apt[@]}" update
"${apt[@]}" install -y --no-install-recommends "${missing[@]}"
