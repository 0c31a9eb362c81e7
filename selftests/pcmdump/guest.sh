#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: guest.sh jobs | bare | loan | names | requests | service
# Run guest/pcmdump-NAME.sh on its machine.
set -eu
cd "$(dirname "$0")/.."

run=(rig/run -f lib/tap.sh:/tests/tap.sh -f pcmdump/lib.sh:/tests/lib.sh)
case $1 in
bare)
	"${run[@]}" -m nopmu pcmdump-bare.sh
	;;
loan)
	"${run[@]}" -s 1 pcmdump-loan.sh
	;;
names)
	"${run[@]}" -m icl-sp pcmdump-names.sh
	;;
requests)
	"${run[@]}" -m adl -a maxcpus=2 pcmdump-requests.sh
	;;
service)
	"${run[@]}" -s 2,sockets=2 -w /lib/systemd/systemd -w unshare \
		-f ../tools/prometheus/pcmdump-prometheus.service.in:/tests/unit \
		pcmdump-service.sh
	;;
jobs)
	out=$(mktemp -d)
	trap 'rm -rf "$out"' EXIT
	"${run[@]}" -t 900 -w jq -w perf -w script -w setpriv -O "$out" \
		-w bash -w getopt -w gnuplot -w ../tools/pcmplot/pcmplot \
		pcmdump-jobs.sh
	pcmdump/prometheus.sh "$out"
	;;
esac
