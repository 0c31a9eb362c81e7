# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034 # the probes use the variables
# What the probes in a guest share.

pcm=/sys/class/misc/pcm
once='-i 100ms -n 1 --per all'

# files PATTERN: the modes, and then the contents, of those of each instance
files() {
	cd $pcm && find . -mindepth 2 -type f -name "$1" ! -path './power/*' >/tmp/names &&
		xargs stat -c '%n %a:%u:%g' </tmp/names && xargs grep -H '' </tmp/names
}
