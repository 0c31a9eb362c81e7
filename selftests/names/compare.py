#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Usage: compare.py LISTS MACHINE PERF PRELOAD EVENTS

Have perf and pcmdump's parser encode every name that the kernel's LISTS have for
a MACHINE, the directory that guest/copy-pmus.sh left. Only the names are read here.
Prints the numbers, and fails if any differs or under 99 % encode. perf is slow,
so its answers are kept beside it, for as long as the question is the same.
"""

import csv
import hashlib
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

# An event on one PMU: its name in sysfs, config, config1 and config2
Encoding = tuple[str, int, int, int]

BATCH = 100
GOOD_REASONS = "needs a group leader|sampling"

# The format files of a stand-in for a box that the emulated machine lacks
STAND_IN = {
    "event": "config:0-7,21", "umask": "config:8-15,32-63", "edge": "config:18",
    "inv": "config:23", "cmask": "config:24-31", "ch_mask": "config2:0-15",
    "fc_mask": "config2:16-23",
}


def listed_names(lists: Path, cpu_id: str) -> list[str]:
    with open(lists / "mapfile.csv", encoding="ascii") as file:
        rows = csv.reader(file.read().replace("[:xdigit:]", "0-9A-F").splitlines())
    model = next(row[2] for row in rows if re.fullmatch(f"({row[0]})(-[0-9A-F]+)?", cpu_id))
    return sorted({
        event["EventName"].lower()
        for path in (lists / model).glob("*.json")
        for event in json.loads(path.read_bytes())
        if isinstance(event, dict) and "EventName" in event
    })


def attribute(line: str, pattern: str) -> int:
    """perf leaves out what is 0."""
    found = re.search(pattern + r": (\w+)", line)
    return int(found[1], 0) if found else 0


class Machine:
    def __init__(self, root: Path, perf: str, preload: str, events: str) -> None:
        self.root, self.perf, self.preload, self.events = root, perf, preload, events
        self.devices = root / "bus/event_source/devices"
        self.pmus = {int(path.read_text()): path.parent.name
                     for path in self.devices.glob("*/type")}
        self.cpu_id = (root / "cpu-id").read_text().strip()
        self.env = os.environ | {"SYSFS_PATH": str(root), "PERF_CPUID": self.cpu_id}

    def run_perf(self, *words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.perf, *words], cwd=self.root, capture_output=True,
                              errors="replace", env=self.env | {"LD_PRELOAD": self.preload})

    def perf_encodings(self, names: list[str]) -> dict[str, set[Encoding]]:
        """perf refuses a whole list for one name, so such a list is halved."""
        if self.run_perf("stat", "record", "-ao", "perf.data", "-e", ",".join(names),
                         "true").returncode:
            half = len(names) // 2
            return (self.perf_encodings(names[:half]) | self.perf_encodings(names[half:])
                    if half else {})
        found = defaultdict(set)
        for line in self.run_perf("evlist", "-v", "-i", "perf.data").stdout.splitlines():
            found[re.sub(r"^\w+/|/$", "", line.split(":")[0])].add((
                self.pmus[attribute(line, " type")], attribute(line, " config"),
                attribute(line, "config1 }"), attribute(line, "config2 }")))
        if set(found) != set(names):
            sys.exit(f"perf took these without a word: {set(found) ^ set(names)}")
        return found

    def perf_answers(self, names: list[str]) -> dict[str, set[Encoding]]:
        files = [(str(path.relative_to(self.root)), path.read_text())
                 for path in sorted(self.devices.rglob("*")) if path.is_file()]
        question = repr((Path(__file__).read_text(), self.cpu_id, files, names))
        kept = Path(f"{self.perf}-{hashlib.sha256(question.encode()).hexdigest()}.json")
        if not kept.exists():
            found: dict[str, set[Encoding]] = {}
            for start in range(0, len(names), BATCH):
                found |= self.perf_encodings(names[start:start + BATCH])
            draft = kept.with_suffix(f".{os.getpid()}")
            draft.write_text(json.dumps(found, default=list))
            draft.rename(kept)
        return {name: {(pmu, a, b, c) for pmu, a, b, c in encodings}
                for name, encodings in json.loads(kept.read_text()).items()}

    def pcm_answers(self, names: list[str]) -> list[str]:
        return subprocess.run([self.events, self.devices], input="\n".join(names),
                              env=self.env, stdout=subprocess.PIPE, text=True,
                              check=True).stdout.splitlines()

    def add_stand_in(self, name: str) -> None:
        number = max(self.pmus) + 1
        self.pmus[number] = name
        (self.devices / name / "format").mkdir(parents=True)
        files = {f"format/{field}": bits for field, bits in STAND_IN.items()}
        for file, text in (files | {"type": str(number), "cpumask": "0"}).items():
            (self.devices / name / file).write_text(text + "\n")

    def decode(self, setting: str) -> set[Encoding]:
        """A PMU's name without its number stands for every such box."""
        return {
            (pmu, int(config, 0), int(config1 or "0", 0), int(config2 or "0", 0))
            for family, config, config1, config2 in re.findall(
                r"(\w+)/config=(\w+)(?:,config1=(\w+))?(?:,config2=(\w+))?", setting)
            for pmu in self.pmus.values() if re.fullmatch(family + r"(_\d+)?", pmu)
        }


def describe(encodings: set[Encoding]) -> str:
    return " ".join(f"{pmu}/{a:#x},{b:#x},{c:#x}/" for pmu, a, b, c in sorted(encodings)[:2])


def main() -> int:
    machine = Machine(Path(sys.argv[2]), *sys.argv[3:])
    names = listed_names(Path(sys.argv[1]), machine.cpu_id)
    # Were pcm wrong about a box's name, perf would not find the event there.
    absent = set(re.findall(r"has no PMU (\w+) here", "".join(machine.pcm_answers(names))))
    for name in sorted(absent):
        machine.add_stand_in(name)
    answers = dict(zip(names, machine.pcm_answers(names), strict=True))
    # One look at perf's own list spares asking it for each name of an absent PMU.
    offered = set(machine.run_perf("list", "--deprecated", "--raw-dump", "pmu").stdout.split())
    theirs = machine.perf_answers(
        [name for name in names if name in offered or answers[name][0] != "!"])

    same = refused = neither = faults = 0
    for name, answer in answers.items():
        if name not in theirs and answer[0] == "!":
            neither += 1
        elif machine.decode(answer) == theirs.get(name):
            same += 1
        elif answer[0] == "!" and re.search(GOOD_REASONS, answer):
            refused += 1
        else:
            faults += 1
            print(f"{name}: perf has {describe(theirs.get(name, set()))}; pcm has {answer}")
    print(f"{len(names)} names: {same} as perf, {refused} refused with a reason, "
          f"{faults} differ; neither tool takes {neither}; {len(absent)} stand-in boxes")
    return int(faults > 0 or not same or same < 0.99 * len(theirs))


if __name__ == "__main__":
    sys.exit(main() if len(sys.argv) == 6 else __doc__)
