#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: hardware.sh [MACHINE:KERNEL]...
# "make check-hardware", on the rig.

built=$PWD/.build/selftests/hardware
make -s -C selftests "$built/load" "$built/lost" "$built/prices" || exit
status=0
[ $# -gt 0 ] || set -- snb-ep:6.1 zen2:6.1 icl-sp:6.1
for guest; do
	machine=${guest%:*}
	selftests/rig/run -m "$machine" -k "${guest#*:}" \
		-s 2,sockets=2,cores=1,threads=1 \
		-w perf -w turbostat -w "$built/load" -w "$built/lost" -w "$built/prices" \
		-f selftests/hardware:/tests/hardware \
		-f selftests/lib/tap.sh:/tests/tap.sh \
		-f selftests/pcmdump/lib.sh:/tests/lib.sh \
		check-hardware.sh "$machine" || status=1
done
exit $status
