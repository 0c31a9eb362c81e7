#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Run guest/pcmtop-live.sh on its machine.
set -eu
cd "$(dirname "$0")/.."

rig/run -m skl-sp -s 4,sockets=2,cores=2,threads=1 -a slub_debug=- -w tmux -w setpriv \
	-f lib/tap.sh:/tests/tap.sh -f pcmdump/lib.sh:/tests/lib.sh \
	-f pcmtop/terminal.sh:/tests/terminal.sh pcmtop-live.sh
