#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Draw Documentation/plot.svg anew, from a recording of the emulated Xeon.
set -eu
cd "$(dirname "$0")/../.."

# shellcheck disable=SC2016 # the guest's shell expands them
selftests/rig/run -O .build/plot '
	modprobe pcm enable=0
	start=$(rigctl now)
	at() { echo $((start + $1 * 1000000)); }
	# phase SOCKET MS CYCLES INSTRUCTIONS READ_BYTES WATTS
	phase() {
		rigctl set-rate $1 REF_CYCLES 1.2e9 $(at $2)
		rigctl set-rate $1 CYCLES $3 $(at $2)
		rigctl set-rate $1 INSTRUCTIONS $4 $(at $2)
		rigctl set-rate $1 READ_BYTES $5 $(at $2)
		rigctl set-rate $1 PKG_JOULES $6 $(at $2)
	}
	rigctl steady 1
	phase socket0 1000 1.5e9 3.6e9 0.5e9 125
	phase socket1 1600 1.3e9 0.5e9 9e9 105
	phase socket0 2400 1.3e9 1.4e9 5e9 100
	phase socket1 3100 0.6e9 0.7e9 0.4e9 40
	pcmdump record -i 50ms -d 3.5s -o /out/f.pcm'
.build/tools/pcmplot .build/plot/f.pcm -t "An emulated two-socket Xeon" -o Documentation/plot.svg
