# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# What the probes share. A probe judges nothing: it runs commands as a user
# would, on a release or on new code, and prints a transcript for facts.py.

# see FORM LINE: run a line of shell. FORM names the function of facts.py that
# reads its output. Messages may change, so they are there only for people.
see() {
	(eval "$2") </dev/null >.see.out 2>.see.err
	printf '@@ %s %s %s\n' "$1" $? "$2"
	awk 1 .see.out
	awk '{ print "@! " $0 }' .see.err
	rm .see.out .see.err
}

# both FORM 'SHORT LONG' LINE: with each spelling of a flag in place of FLAG
both() {
	for flag in $2; do
		see "$1" "${3%%FLAG*}$flag${3#*FLAG}"
	done
}
