# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# What pcmdump's tests share, on the host and in the guest. A test is a function
# that passes unless one of these fails it.

fail() {
	echo "$*"
	exit 1
}

# exits STATUS COMMAND...: leaves the output in the files "out" and "err".
exits() {
	wanted=$1 status=0
	shift
	"$@" >out 2>err || status=$?
	[ "$status" = "$wanted" ] ||
		fail "$*: status $status, not $wanted: $(head -n 20 err)"
}

# has FILE PATTERN
has() {
	grep -qE -- "$2" "$1" || fail "no /$2/ in $1: $(head -n 40 "$1")"
}

# lacks FILE PATTERN: a missing file or a bad pattern fails too.
lacks() {
	grep -E -- "$2" "$1" && fail "/$2/ in $1"
	[ $? = 1 ] || fail "cannot search $1 for /$2/"
}

# is ACTUAL EXPECTED: a command that fails gives nothing, and so may two.
is() {
	[ "$2" ] || fail "nothing to compare '$1' with"
	[ "$1" = "$2" ] || fail "got:
$1
expected:
$2"
}

# empty FILE: which must be there
empty() {
	if [ ! -f "$1" ] || [ -s "$1" ]; then
		fail "$1 is not an empty file: $(head -n 20 "$1")"
	fi
}

# same FILE EXPECTED_FILE: with more in it than a heading
same() {
	[ "$(wc -l <"$2")" -gt 1 ] || fail "nothing to compare in $2"
	diff "$2" "$1" || fail "$1 differs from $2"
}

# keep FILE COMMAND...: the output of a command that must succeed
keep() {
	kept=$1
	shift
	exits 0 "$@"
	[ -s out ] || fail "$*: no output"
	mv out "$kept"
}

# refused STATUS PATTERN COMMAND...: a message, and no data.
refused() {
	wanted=$1 pattern=$2
	shift 2
	exits "$wanted" "$@"
	has err "$pattern"
	empty out
}

# near ACTUAL EXPECTED [WHAT]: within 1 %
near() {
	awk -v a="$1" -v b="$2" 'BEGIN { exit !(a != "" && b + 0 > 0 &&
		a >= 0.99 * b && a <= 1.01 * b) }' || fail "${3:-}: $1 is not $2"
}

# Runs each function of this script whose name starts with "test_".
run_tests() {
	names=$(sed -n 's/^test_\([a-z0-9_]*\)() {$/\1/p' "$1")
	for test in $names; do
		tap_test "$(echo "$test" | tr _ ' ')" "test_$test"
	done
	tap_end
}
