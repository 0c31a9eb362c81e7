# SPDX-License-Identifier: GPL-2.0
"""Holds what pcm showed against the figures of the trace."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from figures import Figure, Figures, Metric
from guest import Play, Shown

TOLERANCE = 0.005
# The emulated CPUs take turns, so each that is read delays the others.
DELAY_PER_UNIT = 20e-6


@dataclass(frozen=True)
class Cell:
    """One metric of one instance in one window."""

    window: int
    instance: str
    metric: Metric
    # For a window that is on time, and then for late starts and ends
    expected: list[Figure]


def cells(figures: Figures, play: Play, metric: Metric) -> Iterator[Cell]:
    units = {unit for _, unit in figures.counters}
    delays = (0, DELAY_PER_UNIT * len(units))
    for instance, members in figures.members(metric).items():
        for window in range(1, play.windows + 1):
            start, end = play.bounds(window)
            yield Cell(window, instance, metric, [
                figures.over(metric, members, start + first, end + last)
                for first, last in product(delays, delays)])


def last_digit(text: str) -> float:
    return 10.0**-len(text.partition(".")[2])


def is_near(value: float, expected: list[float], slack: float) -> bool:
    return bool(expected) and (min(expected) * (1 - TOLERANCE) - slack <= value
                               <= max(expected) * (1 + TOLERANCE) + slack)


def resolution(cell: Cell, text: str) -> float:
    """Printing rounds a value, and a counter moves in whole steps."""
    step = cell.metric.formula(1, [1]) if cell.metric.is_count else 0
    return last_digit(text) / 2 + step


def status_of(cell: Cell, shown: Shown) -> str:
    text = shown.get((cell.window, cell.instance, "status"))
    if not text:
        return "no status"
    words = (word.partition(":") for word in text.split())
    return " ".join(status for name, _, status in words
                    if name == cell.metric.name and
                    not (cell.metric.is_rotated and status == "estimated")) or "ok"


def wrong_value(cell: Cell, shown: Shown) -> str | None:
    text = shown.get((cell.window, cell.instance, cell.metric.name), "")
    status = status_of(cell, shown)
    values = [each.value for each in cell.expected if each.value is not None]
    if not text:
        right = Figure(None, status) in cell.expected
    else:
        right = (any(each.status == status and each.value is not None
                     for each in cell.expected) and
                 is_near(float(text), values, resolution(cell, text)))
    if right:
        return None
    return (f"window {cell.window}: {cell.instance}/{cell.metric.name} is "
            f"'{text}' ({status}), not {cell.expected[0].value} "
            f"({cell.expected[0].status})")


def wrong_total(cell: Cell, shown: Shown) -> str | None:
    """A running total rises by each window's count, and not in a gap."""
    name = f"{cell.metric.name}_total"
    old, new = (shown.get((window, cell.instance, name), "")
                for window in (cell.window - 1, cell.window))
    values = [each.value or 0 for each in cell.expected]
    if old and new and is_near(float(new) - float(old), values,
                               resolution(cell, new) + last_digit(old) / 2):
        return None
    return (f"window {cell.window}: {cell.instance}/{name} went from "
            f"'{old}' to '{new}', not up by {values[0]}")
