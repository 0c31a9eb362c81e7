# SPDX-License-Identifier: GPL-2.0
# Documentation/silicon.rst describes it. TRACE is relative to the top.

.PHONY: check-replay
check-replay: packages
	@test -n "$$TRACE" || { \
		echo "Usage: make check-replay TRACE=FILE [FROM=N] [TO=N]" >&2; \
		exit 2; }
	@cd $(TOP) && selftests/replay/check.py \
		$${FROM:+--from="$$FROM"} $${TO:+--to="$$TO"} -- "$$TRACE"
