#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Usage: convert.py DIRECTORY >FILE

Make pcmdump's data file from a kernel's tools/perf/pmu-events/arch/x86.

The file is ASCII text. After its first line comes one for each row of the map
of CPUs, in order: the offsets at which that model's events begin and end, and a
regular expression for its CPU ids. Then comes an empty line, and each model's
events, sorted by name. An event's fields have tabs between them, and are those
of struct listed_event in lib/events/lists.h.
"""

import csv
import json
import re
import sys
from pathlib import Path

FIRST_LINE = "pcm event lists 1\n"
OFFSET_WIDTH = 9
DESCRIPTION_MAX = 400

Event = dict[str, str]

# The lists' keys, and the PMUs' format files that take their values
FIELDS = {
    "UMask": "umask",
    "CounterMask": "cmask",
    "EdgeDetect": "edge",
    "Invert": "inv",
    "AnyThread": "any",
    "PortMask": "ch_mask",
    "FCMask": "fc_mask",
    "RdWrMask": "rdwrmask",
    "EnAllCores": "enallcores",
    "EnAllSlices": "enallslices",
    "SliceId": "sliceid",
    "ThreadMask": "threadmask",
}

LOAD_LATENCY_MSR = 0x3F6
MSR_FIELDS = {
    0x1A6: "offcore_rsp",
    0x1A7: "offcore_rsp",
    LOAD_LATENCY_MSR: "ldlat",
    0x3F7: "frontend",
}

# The lists give fixed counters codes that are no event's. perf has these instead.
FIXED_COUNTERS = {
    "inst_retired.any": "event=0xc0",
    "inst_retired.any_p": "event=0xc0",
    "cpu_clk_unhalted.core": "event=0x3c",
    "cpu_clk_unhalted.thread": "event=0x3c",
    "cpu_clk_unhalted.thread_any": "event=0x3c,any=1",
    "cpu_clk_unhalted.ref": "event=0,umask=3",
}

# Any other unit is "uncore_" and its own name.
UNITS = {
    "": "cpu",
    "cbo": "uncore_cbox",
    "sbo": "uncore_sbox",
    "qpi ll": "uncore_qpi",
    "upi ll": "uncore_upi",
    "imph-u": "uncore_arb",
    "l3pmc": "amd_l3",
    "dfpmc": "amd_df",
    "umcpmc": "amd_umc",
}


def number(event: Event, key: str) -> int:
    """A key's value, or the first of several, or 0."""
    text = event.get(key, "0").split(",")[0].strip().lower()
    return int(text, 16 if text.startswith("0x") else 10)


def terms_of(event: Event) -> str:
    terms = [f"event={number(event, 'EventCode') | number(event, 'ExtSel') << 8:#x}"]
    terms += [
        f"{field}={number(event, key):#x}"
        for key, field in FIELDS.items()
        if number(event, key)
    ]
    if event.get("Filter"):
        terms.append(event["Filter"])
    if number(event, "MSRIndex"):
        field = MSR_FIELDS[number(event, "MSRIndex")]
        terms.append(f"{field}={number(event, 'MSRValue'):#x}")
    return ",".join(terms)


def pmu_of(event: Event) -> str:
    unit = event.get("Unit", "").lower()
    return unit if unit.startswith("cpu_") else UNITS.get(unit, f"uncore_{unit}")


def scale_and_unit(event: Event) -> tuple[str, str]:
    text = event.get("ScaleUnit", "")
    scale = re.match(r"[\d.]+([eE][-+]?\d+)?", text)
    return (scale[0], text[scale.end() :]) if scale else ("", text)


def line_of(event: Event) -> str:
    name = event["EventName"].lower()
    fields = (
        name,
        pmu_of(event),
        FIXED_COUNTERS.get(name) or terms_of(event),
        *scale_and_unit(event),
        "sampling" if number(event, "MSRIndex") == LOAD_LATENCY_MSR else "",
        event.get("BriefDescription", "")[:DESCRIPTION_MAX],
    )
    line = "\t".join(" ".join(field.split()) for field in fields) + "\n"
    return line.encode("ascii", "replace").decode()


def model_text(directory: Path) -> str:
    """A model's lines. Its other files hold metrics and their groups."""
    lines: dict[tuple[str, ...], str] = {}
    for path in sorted(directory.glob("*.json")):
        for event in json.loads(path.read_bytes()):
            if not isinstance(event, dict) or "EventName" not in event:
                continue
            try:
                line = line_of(event)
            except (KeyError, ValueError) as error:
                print(f"{path}: leaving out {event['EventName']}: {error!r}", file=sys.stderr)
                continue
            lines.setdefault(tuple(line.split("\t")[:2]), line)
    return "".join(lines[key] for key in sorted(lines))


def data_file(root: Path) -> str:
    with open(root / "mapfile.csv", encoding="ascii") as file:
        rows = [row for row in csv.reader(file) if len(row) == 4][1:]
    # Most patterns leave the stepping out.
    patterns = [(f"^({row[0]})(-[0-9A-F]+)?$", row[2]) for row in rows]
    texts = {model: model_text(root / model) for _, model in patterns}

    offset = len(FIRST_LINE) + 1
    offset += sum(2 * (OFFSET_WIDTH + 1) + len(pattern) + 1 for pattern, _ in patterns)
    spans = {}
    for model, text in texts.items():
        spans[model] = f"{offset:{OFFSET_WIDTH}} {offset + len(text):{OFFSET_WIDTH}}"
        offset += len(text)
    index = "".join(f"{spans[model]} {pattern}\n" for pattern, model in patterns)
    return FIRST_LINE + index + "\n" + "".join(texts.values())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.stdout.write(data_file(Path(sys.argv[1])))
