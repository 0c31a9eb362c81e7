#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-2.0
"""Tests of the replay's reader, arithmetic and judge, which need no guest."""

import math
import sys
import tempfile
from pathlib import Path

import judge
import tracefile
import verdict
from figures import CAUSES, METRICS, Figure, Figures
from guest import Play
from tap import Tap

SMALL = Path(__file__).with_name("small.csv")
METRIC = {metric.name: metric for metric in METRICS + CAUSES}

# Worked out by hand from the rates that small.csv was made of. Its samples are
# at 0, 1.25, 2.5, 3.5, 5 and 6.5 s.
BY_HAND = (
    # cpu0 is busy for 3.25 s at 3 GHz and an IPC of 2, cpu2 for 2 s at 2 and 1.
    ("socket0", "instructions", 2.5, 6.5, Figure(19.5e9 + 4e9)),
    ("socket0", "ipc", 2.5, 6.5, Figure(23.5 / 13.75)),
    ("socket0", "freq_mhz", 2.5, 6.5, Figure(13750 / 5.25)),
    ("cpu3", "ipc", 2.5, 3.5, Figure(None, "idle")),
    ("total", "thermal_headroom_celsius", 2.5, 4, Figure(33)),
    # For each 10 reads there are 4 writes, 6 activates and 2.4 conflicts.
    ("socket0_channel0", "mem_busy_percent", 2.5, 3.5, Figure(100 * 1.4e7 * 4 / 1.2e9)),
    ("socket0", "mem_page_hit_percent", 2.5, 6.5, Figure(100 * 8 / 14)),
    ("total", "mem_page_conflict_percent", 2.5, 6.5, Figure(100 * 2.4 / 14)),
    ("total", "uncore_freq_mhz", 2.5, 6.5, Figure((2400 + 1800) / 2)),
    ("total", "temperature_celsius", 2.5, 4, Figure(95 - 33)),
    # These counters wrap.
    ("total", "throttled_percent", 2.5, 6.5, Figure((50 + 0) / 2)),
    ("cpu3", "instructions", 2.5, 6.5, Figure(0.3 * 1.2e9 / 4)),
    ("socket0_channel3", "mem_read_bytes", 2.5, 6.5, Figure(5.5 * 2e7 * 64)),
    ("socket0", "package_watts", 3, 5, Figure((0.5 * 100 + 1.5 * 140) / 2)),
    # These are reset.
    ("cpu0", "instructions", 1, 2, Figure(None, "gap")),
    ("total", "instructions", 1.25, 2.5, Figure(7.5e6, "partial")),
    ("cpu3", "freq_mhz", 0, 1, Figure(None, "gap")),
    ("socket1_channel1", "mem_write_bytes", 0, 1, Figure(None, "gap")),
    ("total", "dram_watts", 1.25, 2.5, Figure(10, "partial")),
    # cpu1's instructions stand still after 5 s, while it is busy.
    ("cpu1", "ipc", 5, 6.5, Figure(None, "faulty")),
    ("cpu1", "cycles", 5, 6.5, Figure(3.75e9)),
    ("socket1", "instructions", 5, 6.5, Figure(45e6, "partial")),
)

# Text to replace in small.csv, its replacement, and the error that follows
MALFORMED = (
    ("register,", "name,", ":1: the header must be"),
    (",s1,s2,s3,s4,s5", "", ":1: a trace needs two samples"),
    ("total,1000000000000", "total,2000000000000", ":2: the tsc of s1 is not"),
    ("instructions,cpu1,", "instructions,cpu1,7,", ":4: 9 fields, but"),
    ("instructions,cpu1,", "instructions,cpu1,-", ":4: s0 is '-5"),
    ("instructions,cpu1,", "instructions,cpu1,999", ":4: s0 is '9995"),
    ("instructions,cpu1,", "instructions,cpu0,", ":4: a second row for"),
    ("instructions,cpu1,", "instructions,socket1,", ":4: 'socket1' is not a"),
    ("instructions,cpu1,", "branches,cpu1,", ":4: unknown register 'branches'"),
    ("cpu2,", "cpu5,", ": no row for cpu2"),
    ("msr_0x1b1,socket1", "msr_0x1b1,socket2", ": 4 CPUs do not divide"),
    ("msr_0x1b1,socket1", "msr_0x1b2,socket1", ": no row for msr_0x1b1 of"),
)


def read_text(text: str | None) -> tracefile.Trace | str:
    """Returns the trace, or the error less the file's name."""
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "trace.csv")
        if text is not None:
            path.write_bytes(text.encode())
        try:
            return tracefile.read(path)
        except tracefile.TraceError as error:
            return str(error).removeprefix(str(path))


def wrong_error(text: str | None, error: str) -> str | None:
    result = str(read_text(text))
    return None if result.startswith(error) else f"{result:.80}, not {error}"


def wrong_figure(figures: Figures, instance: str, name: str, start: float,
                 end: float, right: Figure) -> str | None:
    metric = METRIC[name]
    figure = figures.over(metric, figures.members(metric)[instance], start, end)
    if (figure.status == right.status and
            math.isclose(figure.value or 0, right.value or 0)):
        return None
    return f"{instance}/{name} is {figure}, not {right}"


def misjudged(right: Figure, text: str, status: str, good: bool) -> str | None:
    cell = judge.Cell(1, "cpu0", METRIC["cycles"], [right])
    shown = {(1, "cpu0", "cycles"): text, (1, "cpu0", "status"): status}
    if good == (judge.wrong_value(cell, shown) is None):
        return None
    return f"'{text}' ({status}) for {right}"


def misjudged_total(right: Figure, total: str, good: bool) -> str | None:
    cell = judge.Cell(1, "cpu0", METRIC["cycles"], [right])
    shown = {(0, "cpu0", "cycles_total"): "500",
             (1, "cpu0", "cycles_total"): total}
    if good == (judge.wrong_total(cell, shown) is None):
        return None
    return f"a total of '{total}' for {right}"


def misjudged_findings(figures: Figures, good: bool,
                       *found: tuple[str, str, float]) -> str | None:
    faults = verdict.faults(figures, Play("", 2.5, 4, 1, [], [], []), [
        {"rule": rule, "instances": [socket], "evidence": [{"value": value}]}
        for rule, socket, value in found])
    return None if good != any(faults) else str(found)


def main() -> int:
    text, trace = SMALL.read_text(), tracefile.read(SMALL)
    figures = Figures(trace)
    count, gap = Figure(10000), Figure(None, "gap")
    tap = Tap()

    tap.test("the figures are those worked out by hand",
             [wrong_figure(figures, *row) for row in BY_HAND])
    tap.test("the ends of lines make no difference",
             [None if read_text(each) == trace else repr(each[-9:]) for each in
              (text.replace("\n", "\r\n"), text.rstrip(), text + "\n")])
    tap.test("an error names its line and cause",
             [wrong_error(text.replace(old, new), error)
              for old, new, error in MALFORMED])
    tap.test("a missing or empty trace is an error",
             [wrong_error(None, ": No such file"),
              wrong_error("", ": the trace is empty")])
    tap.test("the judge accepts only a true value with its status",
             [misjudged(count, "10040", "ok", True),
              misjudged(count, "10060", "ok", False),
              misjudged(count, "9940", "ok", False),
              misjudged(count, "10000", "cycles:partial", False),
              misjudged(count, "10000", "", False),
              misjudged(count, "", "ok", False),
              misjudged(count, "", "cycles:gap", False),
              misjudged(gap, "", "cycles:gap", True),
              misjudged(gap, "", "ipc:gap", False),
              misjudged(gap, "0", "cycles:gap", False)])
    tap.test("the judge sees a spike in a total",
             [misjudged_total(count, "10500", True),
              misjudged_total(count, "500", False),
              misjudged_total(gap, "500", True),
              misjudged_total(gap, "510", False),
              misjudged_total(gap, "", False)])
    capped = ("power-limit", "socket0", 50)
    tap.test("the judge accepts only the true findings",
             [misjudged_findings(figures, True, capped),
              misjudged_findings(figures, False),
              misjudged_findings(figures, False, ("power-limit", "socket0", 45)),
              misjudged_findings(figures, False, ("power-limit", "socket1", 50)),
              misjudged_findings(figures, False, capped, ("dtlb", "cpu0", 9))])
    return tap.end()


if __name__ == "__main__":
    sys.exit(main())
