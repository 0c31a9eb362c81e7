#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: layers.sh MODULE-DIRECTORY SYMBOLS
#
# Name each use that a folder of the module makes of one above or beside it, and
# each word of x86 outside the folders that may have one. Fails if there is any.
# SYMBOLS is the output of "nm -Ag" for the objects, from that directory.
set -euo pipefail

symbols=$(realpath "$2")
cd "$1"

# From the top down. "." is main.c.
layers='. ; sysfs dev debugfs ; sampler ; engine ; hw ; metrics ; base compat ; uapi'

# Each of these prints lines of "FILE USED-FILE WHAT".

includes() {
	local file name used

	grep -rHo --include='*.[ch]' '^# *include "[^"]*' . |
		while IFS=: read -r file name; do
			name=${name#*\"} used=$name
			[[ ! -e ${file%/*}/$name ]] || used=${file%/*}/$name
			used=$(realpath -m --relative-to=. "$used")
			echo "${file#./} ${used#../} includes"
		done
}

references() {
	awk '{ sub(/:.*/, "", $1); sub(/^\.\//, "", $1) }
	     $2 == "U" { uses[$1, $3] = 1; next }
	     { home[$3] = $1 }
	     END {
		for (use in uses) {
			split(use, part, SUBSEP)
			if (part[2] in home)
				print part[1], home[part[2]], "uses " part[2] " of"
		}
	     }' "$symbols"
}

# Fails too if it is given nothing, since then the listing above is broken.
only_downwards() {
	awk -v layers="$layers" '
		function folder(path) { return sub(/\/.*/, "", path) ? path : "." }
		BEGIN {
			count = split(layers, word, " ")
			for (i = 1; i <= count; i++)
				if (word[i] == ";") line++
				else depth[word[i]] = line + 1
		}
		{
			from = folder($1); to = folder($2)
			if ((from in depth) && (to in depth) &&
			    (from == to || depth[from] < depth[to]))
				next
			user = $1; used = $2; $1 = $2 = ""
			print user substr($0, 2), used
			bad = 1
		}
		END { if (!NR) print "nothing to check"; exit bad || !NR }'
}

no_x86() {
	local words='(rd|wr)(msr|tsc|pmc)|\bmsr|cpuid|x86_|boot_cpu|__asm__'

	words+='|\b(amd|intel)_|"uncore_(?!freq|clocks)|<asm/(?!barrier)'
	! grep -rniP --include='*.[ch]' --exclude-dir={x86,compat} "$words" .
}

status=0
includes | only_downwards || status=1
references | only_downwards || status=1
no_x86 || status=1
exit "$status"
