#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Show pcm at work on an emulated Sapphire Rapids.
echo "This is an EMULATED two-socket Sapphire Rapids: the numbers come from a model."

# shellcheck disable=SC2016 # the guest's shell expands it
exec "$(dirname "$0")/rig/run" -m spr '
	set -e
	show() { printf "\n# %s\n" "$*"; "$@"; }
	show modprobe pcm
	show cat /sys/class/misc/pcm/cpu0/ipc
	show cat /sys/class/misc/pcm/socket0/package_watts
	show cat /sys/class/misc/pcm/total/mem_bytes_per_sec
	show pcmdump -n 2'
