# SPDX-License-Identifier: GPL-2.0
"""Usage: pins.py write | check PINS, with a probe's transcript as input.

"write" prints the transcript's facts, and "check" prints TAP for whether it has
all those of PINS. There, a command is followed by subjects, after one tab, and
by the words that hold for each of them, after two.
"""

import sys
import textwrap
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import ParseError

from facts import FORMS

FactSet = set[tuple[str, str]]

# A probe that was broken off lacks this command.
LAST = "true # the end"


@dataclass
class Run:
    form: str = "size"
    status: str = "none"
    output: list[str] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)

    def facts(self) -> FactSet:
        found = {(subject, word.replace(" ", "+"))
                 for subject, word in FORMS[self.form](self.output)}
        if not found:
            raise ValueError("no output")
        return found | {("exit", self.status)}


def read_transcript() -> dict[str, Run]:
    runs: dict[str, Run] = {}
    run = Run()
    for line in sys.stdin.read().splitlines():
        if line.startswith("@@ "):
            _, form, status, command = line.split(" ", 3)
            run = Run(form, status)
            if runs.setdefault(command.strip(), run) is not run:
                sys.exit(f"a probe runs this twice: {command}")
        elif line.startswith("@! "):
            run.messages.append(line[3:])
        else:
            run.output.append(line)
    return runs


def read_pins(path: Path) -> dict[str, FactSet]:
    pins: dict[str, FactSet] = {}
    subjects: list[str] = []
    continued = False
    for line in path.read_text().splitlines():
        if line.startswith("$ "):
            facts = pins[line[2:]] = set()
        elif line.startswith("\t\t"):
            facts.update((s, word) for s in subjects for word in line.split())
        elif line.startswith("\t"):
            subjects = (subjects if continued else []) + line.split()
        continued = line.count("\t") == 1
    return pins


def print_wrapped(indent: str, names: list[str]) -> None:
    for line in textwrap.wrap(" ".join(names), 100, break_long_words=False,
                              break_on_hyphens=False):
        print(indent + line)


def print_facts(facts: FactSet, margin: str = "") -> None:
    """Each word once, with all the others that have the same subjects."""
    subjects_of = defaultdict(list)
    words_of = defaultdict(list)
    for subject, word in sorted(facts):
        subjects_of[word].append(subject)
    for word, subjects in subjects_of.items():
        words_of[tuple(subjects)].append(word)
    for shared, words in words_of.items():
        print_wrapped(margin + "\t", list(shared))
        print_wrapped(margin + "\t\t", words)


def write(runs: dict[str, Run]) -> None:
    if LAST not in runs:
        sys.exit("the probe did not reach its end")
    print("# Written by capture.sh from the release. Do not edit.")
    for command, run in runs.items():
        print("$", command)
        try:
            print_facts(run.facts())
        except (ValueError, LookupError, ParseError) as error:
            sys.exit(f"{command}: {error!r} {run.messages}")


def holds(pinned: FactSet, run: Run | None) -> bool:
    if not run:
        print("# the probe did not run this")
        return False
    try:
        lost = pinned - run.facts()
    except (ValueError, LookupError, ParseError) as error:
        print(f"# unreadable output: {error!r}")
        lost = pinned
    if lost:
        print("# the release had, and this lacks:")
        print_facts(lost, "#")
        for message in run.messages[:5]:
            print("#", message)
    return not lost


def check(runs: dict[str, Run], path: Path) -> None:
    pins = read_pins(path)
    if LAST not in pins:
        sys.exit(f"{path} is not whole")
    failed = False
    for number, (command, pinned) in enumerate(pins.items(), 1):
        passed = holds(pinned, runs.get(command))
        failed |= not passed
        print("ok" if passed else "not ok", number,
              f"{path.parent.name} {path.stem}:", command.replace("#", "-"))
    print(f"1..{len(pins)}")
    sys.exit(failed)


if sys.argv[1:] == ["write"]:
    write(read_transcript())
elif len(sys.argv) == 3 and sys.argv[1] == "check":
    check(read_transcript(), Path(sys.argv[2]))
else:
    sys.exit(__doc__)
