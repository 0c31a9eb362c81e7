#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The last word of a guest on the debug kernel: nothing has leaked, and lockdep
# never gave up.
kmemleak=/sys/kernel/debug/kmemleak

result() {
	if [ "$1" = 0 ]; then echo "ok $2"; else echo "not ok $2"; fi
}

# Objects are reported once they are 5 s old and two scans have missed them.
has_no_leak() {
	[ ! -e /sys/module/pcm ] || rmmod pcm || return
	sleep 6
	echo scan >$kmemleak && echo scan >$kmemleak || return
	! head -n 60 $kmemleak | sed 's/^/# /' | grep .
}

echo 1..2
has_no_leak
result $? "1 kmemleak finds nothing once pcm is unloaded"
grep -Eq 'debug_locks: +1' /proc/lockdep_stats
result $? "2 lockdep is still on"
