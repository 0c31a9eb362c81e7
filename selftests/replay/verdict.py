# SPDX-License-Identifier: GPL-2.0
"""Holds the findings of pcmdump explain against the figures of the trace."""

from typing import Any

from figures import CAUSES, Figures
from guest import Play

# The rules that a trace can bear out, with the thresholds of explain.rst
RULES = {"memory-busy": ("mem_busy_percent", 65),
         "power-limit": ("throttled_percent", 10)}
# explain starts and ends a moment after the span does.
TOLERANCE = 0.03


def expected(figures: Figures, span: Play) -> dict[tuple[str, str], float]:
    """The first evidence of each finding, by rule and socket."""
    found = {}
    for rule, (name, threshold) in RULES.items():
        metric = next(each for each in CAUSES if each.name == name)
        members = figures.members(metric)
        for socket in (f"socket{n}" for n in range(figures.trace.sockets) if members):
            value = figures.over(metric, members[socket], *span.bounds(1)).value
            if value and value >= threshold:
                found[rule, socket] = value
    return found


def faults(figures: Figures, span: Play,
           findings: list[dict[str, Any]]) -> list[str | None]:
    right = expected(figures, span)
    shown = {(each["rule"], each["instances"][0]): each["evidence"][0]["value"]
             for each in findings}
    if shown.keys() != right.keys():
        return [f"found {sorted(shown)}, not {sorted(right)}"]
    return [None if abs(shown[key] / value - 1) <= TOLERANCE else
            f"{key} has {shown[key]}, not {value}"
            for key, value in right.items()] or [None]
