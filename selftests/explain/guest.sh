#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: guest.sh server | client | amd
# Run that part of guest/explain-rules.sh on its machine.
set -eu
cd "$(dirname "$0")/.."

case $1 in
server) machine=(-m skl-sp -s '4,sockets=2,cores=2,threads=1' -w setpriv -g burn) ;;
client) machine=(-m adl) ;;
amd) machine=(-m zen4 -k 6.12) ;;
esac
rig/run -f lib/tap.sh:/tests/tap.sh -f pcmdump/lib.sh:/tests/lib.sh "${machine[@]}" \
	"explain-rules.sh $1"
