#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Print the README's screen of pcmtop, and what pcmdump explain says of the same load.
# shellcheck disable=SC2016 # the guest's shell expands it

exec "$(dirname "$0")/../rig/run" -m icl-sp -s 16,sockets=2,cores=4,threads=2 -w tmux '
	for rate in THROTTLED DRAM_THROTTLED LIMIT_THERMAL LIMIT_POWER LIMIT_PROCHOT SMIS; do
		rigctl set-rate total $rate 0
	done
	rigctl set-rate socket1 READ_BYTES 8e9
	rigctl set-rate socket1 WRITE_BYTES 3.25e9
	rigctl set-rate socket1 REMOTE_READ_BYTES 3.3e9
	rigctl set-rate socket1 REMOTE_WRITE_BYTES 1.3e9
	rigctl set-rate socket0 POWER_LIMIT 115
	export LC_ALL=C.UTF-8
	tmux set -g status off \; new-session -d -x 80 -y 24 pcmtop
	sleep 4
	rigctl set-rate socket0 PKG_JOULES 115
	rigctl set-rate socket0 THROTTLED 0.74
	sleep 4
	tmux capture-pane -p \; send-keys q
	sleep 1
	pcmdump explain -d 1s'
