#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What pcmplot draws of made-up streams.
# shellcheck disable=SC2317 # run_tests calls the functions
# shellcheck disable=SC2016 # quoted scripts are for awk and sed

# shellcheck source-path=SCRIPTDIR source=host.sh
. "$(dirname "$0")/host.sh"
prepare helpers

# With cat for gnuplot, the output is what gnuplot would be given.
mkdir fake
printf '#!/bin/sh\nexec cat\n' >fake/gnuplot
chmod +x fake/gnuplot

machine() {
	"$top/selftests/explain/mkmachine.py" sockets=1 cpus=2 channels=1 links=0 stacks=0 \
		interval_us=250 flags=0 "$@"
}

# points ARGUMENT...: the time, mean, least and highest of the first line
points() {
	keep script env PATH="$PWD/fake:$PATH" pcmplot "$@"
	sed '1,/^$line0/d; /^END/,$d' script >points
}

texts() {
	python3 -c 'import sys, xml.etree.ElementTree as xml
print(*(text for text in xml.parse(sys.argv[1]).getroot().itertext() if text.strip()), sep="\n")' \
		"$1" >texts || fail "$1 is not XML"
}

# The energy counter moves in every fourth window, by 80 W for a millisecond.
test_power_is_drawn_at_a_grain_that_the_hardware_has() {
	mapfile -t steps < <(seq 4 4 800 | sed 's|.*|socket0/watts=320@&-&|')
	machine ticks=800 socket0/watts=0 "${steps[@]}" >f.pcm
	points f.pcm --show package_watts
	near "$(cut -d' ' -f3 points | sort -g | head -n 1)" 80
	near "$(cut -d' ' -f4 points | sort -g | tail -n 1)" 80
	near "$(tail -n 1 points | cut -d' ' -f1)" 0.18
}

test_a_burst_survives_among_more_windows_than_pixels() {
	machine ticks=8000 '*channel0/traffic=19@5001-5001' '*channel0/traffic=1@7001-7001' >f.pcm
	points f.pcm --show mem_bytes_per_sec
	has script filledcurves
	(($(wc -l <points) <= 1600)) || fail "too many points"
	is "$(awk '$3 != 4 || $4 != 4 { printf "%.2f %s %s\n", $1, $3, $4 }' points | sort -u | xargs)" \
		"1.25 4 19 1.75 1 4"
}

test_the_size_does_not_grow_with_the_recording() {
	keep short.svg pcmplot - < <(mkstream 1600)
	keep long.svg pcmplot - < <(mkstream 102400)
	(($(wc -c <long.svg) < $(wc -c <short.svg) * 11 / 10)) || fail "$(wc -c ./*.svg)"
}

test_an_unknown_value_leaves_a_hole() {
	machine ticks=10 'cpu0/CYCLES:taken@4-6' >f.pcm
	points f.pcm --instances CPU0 --show freq_mhz
	is "$(grep -B1 -A1 '^$' points | xargs)" "0.00075 2400 2400 2400 0.0015 2400 2400 2400"
}

test_the_name_chooses_png() {
	mkstream 8 | zstd >f.zst
	exits 0 pcmplot f.zst -o f.PNG
	is "$(head -c 4 f.PNG | tail -c 3)" PNG
	exits 0 pcmplot f.zst --heatmap -o map.png
	empty err
	is "$(head -c 4 map.png | tail -c 3)" PNG
}

test_any_metrics_and_instances_are_drawn() {
	mkstream 8 >f.pcm
	exits 0 pcmplot f.pcm --show 'c[06]_percent,event_mine' -m 'half=ipc/2' --instances 'cpu[01],total'
	empty err
	texts out
	is "$(grep -E '^[a-z]' texts | grep -v gnuplot_plot | sort -u | xargs)" \
		"c0_percent c6_percent cpu0 cpu1 event_mine_per_sec half total"
	refused 2 "has no 'cpu9'" pcmplot f.pcm --instances cpu9
	refused 2 "'ipx'" pcmplot f.pcm --show ipx
}

test_the_heat_map_has_a_row_for_each_cpu() {
	machine ticks=4 'cpu1/busy=20@2-3' >f.pcm
	points f.pcm --heatmap
	is "$(sed '1,/^$map/d; /^END/,$d' script | xargs)" "80 80 80 80 80 20 20 80"
	machine ticks=2 cpus=384 >large.pcm
	exits 0 pcmplot large.pcm --heatmap --show freq_mhz
	empty err
	texts out
	has texts '^cpu360$'
}

test_phases_are_bands_and_their_names_stay_text() {
	local name="a<b>&'\`touch x\`\"@c"

	machine ticks=40 "${name}[1000" "$name]4000" >f.pcm
	points f.pcm
	has script '^set object rect from 0\.001, graph 0 to 0\.004, graph 1'
	exits 0 pcmplot f.pcm
	texts out
	grep -qxF "$name" texts || fail "no band's name"
	[[ ! -e x ]] || fail "a command was run"
}

test_a_failure_leaves_the_older_picture() {
	echo older >f.svg
	mkstream 8 >f.pcm
	refused 1 'gnuplot is needed' env PATH="$top/.build/tools" pcmplot f.pcm -o f.svg
	refused 1 'no values' pcmplot f.pcm --from 5 -o f.svg
	is "$(<f.svg)" older
}

run_tests "$script"
