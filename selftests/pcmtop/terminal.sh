# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# A real terminal for each test, on the host or in a guest: tmux, with a socket of
# its own. It needs pcmdump/lib.sh.

export LC_ALL=C.UTF-8
unset NO_COLOR TMUX

term() {
	tmux -S "$socket" -f /dev/null "$@"
}

# await WHAT COMMAND...: until it succeeds, for half a minute or more
await() {
	what=$1 tries=${TRIES:-1500}
	shift
	until "$@"; do
		[ $((tries -= 1)) -gt 0 ] ||
			fail "never: $what; the screen: $(echo; term capture-pane -p)"
		sleep "${POLL_SECONDS:-0.02}"
	done
}

# start COLUMNS LINES COMMAND: a line of shell, which the terminal outlives
start() {
	[ ! "${socket:-}" ] || term kill-server
	terminal=$(mktemp -d "$PWD/terminal.XXXXXX")
	socket=$terminal/socket
	trap 'term kill-server' EXIT
	cat >"$terminal/run" <<-EOF
		trap : INT QUIT
		ulimit -c 0
		echo the old screen
		stty -a >$terminal/before
		sh -c 'echo \$\$ >$terminal/pid; . $terminal/command'
		status=\$?
		stty -a >$terminal/after
		echo ended with \$status
		exec cat
	EOF
	echo "$3" >"$terminal/command"
	term set -g status off \; set -g default-terminal screen \; \
		new-session -d -x "$1" -y "$2" sh "$terminal/run" || fail "no tmux"
}

press() {
	term send-keys -- "$@"
}

screen_has() {
	term capture-pane -p >screen || return
	for pattern; do
		grep -qE -- "$pattern" screen || return
	done
}

# shows PATTERN...: all at once. It leaves that screen in the file "screen".
shows() {
	await "$*" screen_has "$@"
}

# signal NAME: to a command that began with "exec"
signal() {
	kill -s "$1" "$(cat "$terminal/pid")"
}

# The alternate screen, a visible cursor, and the keys' application modes
modes() {
	term display -p '#{alternate_on} #{cursor_flag} #{keypad_cursor_flag} #{keypad_flag}'
}

# ends STATUS: and the terminal is as it was
ends() {
	shows "ended with [0-9]+"
	has screen "^ended with $1\$"
	has screen '^the old screen$'
	is "$(modes)" '0 1 0 0'
	same "$terminal/after" "$terminal/before"
	term capture-pane -peJ >screen
	lacks screen "$(printf '\033')"
}
