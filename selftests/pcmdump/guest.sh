#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: guest.sh jobs | bare | fleet | flight | loan | names | recipes | requests | runs | service
# Run guest/pcmdump-NAME.sh on its machine.
set -eu
cd "$(dirname "$0")/.."

run=(rig/run -f lib/tap.sh:/tests/tap.sh -f pcmdump/lib.sh:/tests/lib.sh)
two_cpus=(-s '2,sockets=2,cores=1,threads=1')
systemd=(-w /lib/systemd/systemd -w unshare -f ../tools/systemd:/tests/units
	-f pcmdump/systemd.sh:/tests/systemd.sh)
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
case $1 in
bare)
	"${run[@]}" -m nopmu pcmdump-bare.sh
	;;
fleet)
	"${run[@]}" -m icl-sp -s 4,sockets=2,cores=1,threads=2 -O "$out" pcmdump-fleet.sh
	pcmdump/dashboard.sh "$out"
	;;
flight)
	"${run[@]}" "${two_cpus[@]}" -t 3600 -a slub_debug=- -O "$out" \
		"WAIT_S=${WAIT_S:-20} pcmdump-flight.sh"
	sed 's/^/# /' "$out/figures"
	;;
recipes)
	awk -v out="$out" '
		/^---/ { title = previous }
		/^[^ ]/ { inside = 0 }
		inside && NF { print substr($0, 3) >(out "/" title "." count[title]) }
		/::$/ && !/^\.\./ { inside = ++count[title] }
		{ previous = $0 }' ../Documentation/recipes.rst
	"${run[@]}" -m icl-sp "${two_cpus[@]}" -t 900 -r 1024 -a slub_debug=- -f "$out:/recipes" \
		"${systemd[@]}" -w systemctl -w nsenter -w groupadd -w getent -w jq -w gnuplot \
		-w ../.build/tools/pcmplot -f /lib/systemd/system/modprobe@.service \
		pcmdump-recipes.sh
	;;
runs)
	"${run[@]}" "${two_cpus[@]}" -w jq -w setpriv pcmdump-runs.sh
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
	"${run[@]}" -s 2,sockets=2 "${systemd[@]}" pcmdump-service.sh
	;;
jobs)
	"${run[@]}" -t 900 -w jq -w perf -w script -w setpriv -O "$out" \
		-w gnuplot -w ../.build/tools/pcmplot pcmdump-jobs.sh
	pcmdump/prometheus.sh "$out"
	;;
esac
