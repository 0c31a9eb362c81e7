# SPDX-License-Identifier: GPL-2.0
"""Plays a trace to pcm in a guest, and reads back what pcm showed."""

import csv
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from figures import Metric
from tracefile import Trace

RUN = Path(__file__).resolve().parent.parent / "rig" / "run"

# The text of each file or cell, by window, instance and name. Window 0 is the
# one that ends when the play's first begins.
Shown = dict[tuple[int, str, str], str]


@dataclass(frozen=True)
class Play:
    """One pass through the trace, with the module loaded afresh."""

    name: str
    start: float  # of the first window, in the trace's seconds
    interval: float
    windows: int
    settings: list[str]
    metrics: list[Metric]
    files: list[str]  # below /sys/class/misc/pcm
    explains: bool = False  # pcmdump explain runs during the first window

    @property
    def interval_ns(self) -> int:
        """The module's setting is in whole microseconds."""
        return round(self.interval * 1e6) * 1000

    def bounds(self, window: int) -> tuple[float, float]:
        start = self.start + (window - 1) * self.interval
        return start, start + self.interval

    def command(self) -> str:
        return " ".join(["replay.sh", *["-e"] * self.explains,
                         self.name, str(self.interval_ns),
                         str(round(self.start * 1e9)), str(self.windows),
                         *self.settings])


def run(path: Path, trace: Trace, plays: list[Play], work: Path) -> int:
    """Returns the rig's exit status, and leaves the guest's files in work."""
    (work / "plan").mkdir()
    for play in plays:
        (work / "plan" / play.name).write_text("\n".join(play.files) + "\n")
    # Other suites look for the module's bad accesses; poison is slow to boot.
    return subprocess.run(
        [str(RUN), "-m", "replay", "-F", "-s", trace.topology(),
         "-r", str(512 + 4 * trace.cpus), "-t", "3000", "-a", "slub_debug=-",
         "-g", "play-trace", "-f", f"{work}/plan:/plan", "-O", str(work),
         " && ".join(play.command() for play in plays)],
        env=os.environ | {"RIG_TRACE": str(path)}, check=False).returncode


def sysfs(play: Play, work: Path) -> Shown:
    shown: Shown = {}
    for window in range(play.windows + 1):
        text = (work / play.name / f"sysfs.{window}").read_text()
        for file, value in zip(play.files, text.split(";")[:-1], strict=True):
            instance, name = file.split("/")
            shown[window, instance, name] = value.strip()
    return shown


def findings(play: Play, work: Path) -> list[dict[str, Any]]:
    return list(json.loads((work / play.name / "explain").read_text())["findings"])


def pcmdump(play: Play, work: Path) -> Shown:
    start = int((work / play.name / "start").read_text())
    shown: Shown = {}
    with open(work / play.name / "csv", encoding="ascii") as file:
        for row in csv.DictReader(file):
            window = (int(row["monotonic_ns"]) - start) // play.interval_ns
            # The short row with which pcmdump ends follows the last window's.
            for name, value in row.items():
                shown.setdefault((window, row["instance"], name), value)
    return shown
