#!/usr/bin/python3 -BS
# SPDX-License-Identifier: GPL-2.0
"""Counts what "pcmdump diff" finds in seeded pairs that differ only in power.

Usage: alarms.py runs|recordings PAIRS PERCENT [WORD]...

PERCENT is the change in power, and the words are those of mkmachine.py. It prints
the pairs in which power was significant, and those in which anything else was.
"""

import json
import random
import statistics
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "explain"))
from mkmachine import Machine  # noqa: E402

RUNS = 10


def runs(seed: int, watts: float) -> bytes:
    generator = random.Random(seed)
    lines: list[dict[str, object]] = [
        {"runs": RUNS, "cpu": "a", "cpus": "1", "kernel": "b", "scope": "c"}]
    for metric in ["package_watts", *(f"m{n}" for n in range(20))]:
        mean = watts if metric == "package_watts" else 100
        values = [generator.gauss(mean, 1) for _ in range(RUNS)]
        lines.append({"instance": "total", "metric": metric, "runs": RUNS, "status": "ok",
                      "mean": statistics.fmean(values), "stddev": statistics.stdev(values)})
    return "\n".join(map(json.dumps, lines)).encode()


def recordings(seed: int, watts: float) -> bytes:
    machine = Machine(["sockets=1", "cpus=1", "channels=1", "links=0", "stacks=0", "flags=0",
                       "ticks=60", "noise=10", f"seed={seed}", f"socket0/watts={watts}",
                       *sys.argv[4:]])
    return b"".join([*machine.header(), *machine.body()])


def significant(pair: int) -> set[bool]:
    make = runs if sys.argv[1] == "runs" else recordings
    Path("a").write_bytes(make(2 * pair, 100))
    Path("b").write_bytes(make(2 * pair + 1, 100 + float(sys.argv[3])))
    lines = subprocess.run(["pcmdump", "diff", "a", "b", "--format=csv"], check=True,
                           capture_output=True, text=True).stdout.splitlines()
    assert len(lines) > 10
    return {",package_watts," in line and sys.argv[3] != "0"
            for line in lines if line.endswith(",yes")}


found = [significant(pair) for pair in range(int(sys.argv[2]))]
print(sum(True in each for each in found), sum(False in each for each in found))
