#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-2.0
"""Plays a trace of registers to pcm, and prints TAP and a table of figures."""

import argparse
import math
import sys
import tempfile
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import guest
import judge
import tracefile
import verdict
from figures import CAUSES, METRICS, READS, WRITES, Figures, Metric, count
from guest import Play, Shown
from tap import Tap
from tracefile import Trace, TraceError

# A shorter window would be over before the guest has read every file.
SHORTEST_SPAN, LONGEST_SPAN = 0.5, 3600
# Beside reads and writes, a channel has counters for this many events.
SPARE_IMC_COUNTERS = 2


def raw_events(trace: Trace) -> dict[str, str]:
    """The registers that no metric shows, and the event that counts each."""
    events = {"cycles": "cpu/config=0x3c", "ref_cycles": "cpu/config=0x300",
              "imc_clock": "uncore_imc/config=0xff"}
    others = [register for register in trace.rows
              if register.startswith("imc_0x") and register not in (READS, WRITES)]
    for register in others[:SPARE_IMC_COUNTERS]:
        events[register] = f"uncore_imc/config={register.removeprefix('imc_')}"
    return {register: f"{event},name={register}/"
            for register, event in events.items() if register in trace.rows}


def files_of(figures: Figures, metrics: list[Metric], totals: bool) -> list[str]:
    files = set()
    for metric in metrics:
        for instance in figures.members(metric):
            files |= {f"{instance}/status", f"{instance}/{metric.name}"}
            if totals and metric.is_count:
                files.add(f"{instance}/{metric.name}_total")
    return sorted(files)


def whole_trace(figures: Figures, metrics: list[Metric]) -> Play:
    """The module as it loads by default, from the first sample to the last."""
    return Play("whole", 0, 1, math.ceil(figures.trace.seconds[-1]), [],
                metrics, files_of(figures, metrics, totals=True))


def one_window(figures: Figures, metrics: list[Metric], first: int,
               last: int) -> Play:
    """The span as a single window, so that pcm itself gives its figures."""
    seconds = figures.trace.seconds
    if not 0 <= first < last < len(seconds):
        raise TraceError(f"samples {first} to {last} are no span of the "
                         f"trace, which has 0 to {len(seconds) - 1}")
    length = seconds[last] - seconds[first]
    if not SHORTEST_SPAN <= length <= LONGEST_SPAN:
        raise TraceError(f"samples {first} to {last} span {length:.3f} s; "
                         f"choose {SHORTEST_SPAN} to {LONGEST_SPAN} s")
    events = raw_events(figures.trace)
    settings = [f"interval_us={round(length * 1e6)}",
                f"events={','.join(events.values()) or 'none'}"]
    metrics = metrics + [count(f"event_{name}", name) for name in events]
    return Play("span", seconds[first], length, 1, settings, metrics,
                files_of(figures, metrics, totals=False))


def causes(figures: Figures, span: Play) -> Play:
    """The same window, for the groups that give causes and for pcmdump explain."""
    metrics = [metric for metric in CAUSES if figures.members(metric)]
    settings = [f"interval_us={span.interval_ns // 1000}",
                "groups=core,socket,power,memory", "rotate=1"]
    return replace(span, name="causes", settings=settings, metrics=metrics,
                   files=files_of(figures, metrics, totals=False), explains=True)


def longest_without_reset(figures: Figures) -> tuple[int, int]:
    seconds = figures.trace.seconds
    starts = {0, len(seconds)}.union(*map(figures.resets, METRICS))
    return max(((first, after - 1) for first, after in pairwise(sorted(starts))),
               key=lambda span: seconds[span[1]] - seconds[span[0]])


def test_play(tap: Tap, figures: Figures, play: Play,
              sources: dict[str, Shown]) -> None:
    for metric in play.metrics:
        cells = list(judge.cells(figures, play, metric))
        gaps = [cell for cell in cells if cell.expected[0].status == "gap"]
        for source, shown in sources.items():
            name = f"{play.name}: {metric.name} in {source}"
            tap.test(name, [judge.wrong_value(cell, shown) for cell in cells])
            if gaps:
                tap.test(f"{name} has a gap at each reset",
                         [judge.wrong_value(cell, shown) for cell in gaps])
        if f"total/{metric.name}_total" in play.files:
            tap.test(f"{play.name}: {metric.name}_total in sysfs",
                     [judge.wrong_total(cell, sources["sysfs"])
                      for cell in cells])


def table_cell(cell: judge.Cell, shown: Shown) -> str:
    text = shown.get((cell.window, cell.instance, cell.metric.name), "")
    expected = cell.expected[0].value
    if text and expected:
        return f"{text:>16} {float(text) / expected - 1:+8.3%}"
    return f"{text or judge.status_of(cell, shown):>16} {'':8}"


def print_table(figures: Figures, play: Play, sources: dict[str, Shown]) -> None:
    """The total, each socket, and each socket's first CPU."""
    sockets = range(figures.trace.sockets)
    instances = ["total"] + [f"{kind}{n}" for kind in ("socket", "cpu")
                             for n in sockets]
    print(f"# {'':34} {'trace':>16}",
          "          ".join(f"{source:>16}" for source in sources))
    for metric in play.metrics:
        cells = {cell.instance: cell
                 for cell in judge.cells(figures, play, metric)}
        for cell in (cells[name] for name in instances if name in cells):
            figure = cell.expected[0]
            text = figure.status
            if figure.value is not None:
                text = f"{figure.value:.{0 if figure.value >= 1e5 else 4}f}"
            print(f"# {cell.instance + '/' + metric.name:34} {text:>16}",
                  *(table_cell(cell, shown) for shown in sources.values()))


def check(path: Path, first: int | None, last: int | None) -> int:
    figures = Figures(tracefile.read(path))
    metrics = [metric for metric in METRICS if figures.members(metric)]
    default = longest_without_reset(figures)
    first = default[0] if first is None else first
    last = default[1] if last is None else last
    span = one_window(figures, metrics, first, last)
    plays = [whole_trace(figures, metrics), span, causes(figures, span)]
    tap = Tap()

    with tempfile.TemporaryDirectory() as directory:
        work = Path(directory)
        if status := guest.run(path, figures.trace, plays, work):
            return status
        shown = [(play, {"sysfs": guest.sysfs(play, work),
                         "pcmdump": guest.pcmdump(play, work)}) for play in plays]
        findings = guest.findings(plays[-1], work)
    for play, sources in shown:
        test_play(tap, figures, play, sources)
    tap.test("explain finds what the trace bears out, and nothing else",
             verdict.faults(figures, span, findings))
    print(f"# Samples {first} to {last}: {span.interval:.3f} s "
          f"on {figures.trace.topology()}")
    for play, sources in shown[1:]:
        print_table(figures, play, sources)
    for text in [each["text"] for each in findings] or ["nothing stands out"]:
        print(f"# explain: {text}")
    return tap.end()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trace", type=Path)
    parser.add_argument("--from", type=int, dest="first", metavar="SAMPLE")
    parser.add_argument("--to", type=int, dest="last", metavar="SAMPLE",
                        help="by default the span is the longest without a reset")
    arguments = parser.parse_args()
    try:
        return check(arguments.trace, arguments.first, arguments.last)
    except TraceError as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
