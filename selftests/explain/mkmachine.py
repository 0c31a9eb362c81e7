#!/usr/bin/python3 -BS
# SPDX-License-Identifier: GPL-2.0
"""Writes a recording of a made-up machine, which is healthy until told otherwise.

Usage: mkmachine.py [WORD]...

  SIZE=NUMBER                          one of SIZES
  INSTANCES/KNOB=NUMBER[@FIRST-LAST]   one of KNOBS, in those ticks or in all
  INSTANCES/QUANTITY:STATUS[@FIRST-LAST]
                                       a status of uapi/pcm.h, or "absent", or
                                       "late" for no sample at all
  INSTANCES<PATH                       the cgroup that has those CPUs, if not the root
  INSTANCE+TEXT                        the devices behind a stack
  NAME[MICROSECONDS  NAME]MICROSECONDS a phase begins, or ends
  METRIC!TEXT                          a MISSING record

INSTANCES and QUANTITY are globs. It uses nothing of pcm but uapi/pcm.h.
"""

import random
import re
import struct
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

UAPI = {name: int(number) for name, number in re.findall(
    r"\tPCM_(\w+)\s*= (\d+),",
    (Path(__file__).parents[2] / "uapi" / "pcm.h").read_text())}

Knobs = dict[str, float]

# CPUs, channels, links and stacks are those of each socket. Each counter's rate
# strays by "noise" per mille, and keeps "memory" percent of that from tick to tick.
SIZES = {"sockets": 2, "cpus": 4, "channels": 4, "links": 2, "stacks": 3,
         "ticks": 10, "interval_us": 500_000, "groups": 2**22 - 1, "flags": 4,
         "incomplete": 0, "seed": 0, "noise": 0, "memory": 0}

# Shares are in percent, misses in millions a second, and traffic in GB/s.
# A channel's peak is 20 GB/s.
KNOBS: Knobs = {"busy": 80, "mhz": 2400, "retiring": 10, "backend": 30, "frontend": 15,
         "speculation": 5, "branch": 3, "dtlb": 0.5, "itlb": 0.1, "smis": 0,
         "headroom": 40, "watts": 100, "limit": 150, "throttled": 0, "dram": 0,
         "clocks": 100, "heat": 0, "power": 0, "current": 0, "prochot": 0, "c6": 0,
         "served": 16, "remote": 5, "misses": 10,
         "l3": 1, "traffic": 4, "use": 20, "writes": 0.2}
NOMINAL_HZ, CLOCK_HZ, STEPS = 2e9, 1e9, 1000
GAUGES = {"THERMAL_HEADROOM", "TEMPERATURE", "POWER_LIMIT"}


def cpu(k: Knobs) -> Knobs:
    cycles = k["busy"] * k["mhz"] * 1e4
    return {"TSC": NOMINAL_HZ, "REF_CYCLES": NOMINAL_HZ * k["busy"] / 100,
            "CYCLES": cycles, "INSTRUCTIONS": cycles, "SMI": k["smis"],
            "L3_MISSES": k["l3"] * 1e6,
            "SLOTS": cycles * 4, "SLOTS_BACKEND": cycles * k["backend"] / 25,
            "SLOTS_RETIRING": cycles * k["retiring"] / 25,
            "SLOTS_FRONTEND": cycles * k["frontend"] / 25,
            "SLOTS_BAD_SPECULATION": cycles * k["speculation"] / 25,
            "BRANCH_MISSES": cycles * k["branch"] / 1000,
            "DTLB_WALKS": cycles * k["dtlb"] / 1000,
            "ITLB_WALKS": cycles * k["itlb"] / 1000}


def socket(k: Knobs) -> Knobs:
    return {"THERMAL_HEADROOM": k["headroom"], "TEMPERATURE": 95 - k["headroom"],
            "POWER_LIMIT": k["limit"], "PACKAGE_ENERGY": k["watts"],
            "THROTTLED": k["throttled"] / 100, "DRAM_THROTTLED": k["dram"] / 100,
            "LIMIT_CLOCKS": k["clocks"],
            "LIMIT_THERMAL": k["heat"], "LIMIT_POWER": k["power"],
            "LIMIT_CURRENT": k["current"], "LIMIT_PROCHOT": k["prochot"],
            "TSC": NOMINAL_HZ, "PKG_C6": NOMINAL_HZ * k["c6"] / 100,
            "MEM_LOCAL": k["served"] * (100 - k["remote"]) * 1e7,
            "MEM_REMOTE": k["served"] * k["remote"] * 1e7,
            "DDIO_WRITE_HITS": 100 - k["misses"], "DDIO_WRITE_MISSES": k["misses"]}


def channel(k: Knobs) -> Knobs:
    return {"MEM_READ": k["traffic"] * 1e9, "MEM_CLOCKS": CLOCK_HZ,
            "MEM_BUS_USED": CLOCK_HZ * k["traffic"] / 20}


def link(k: Knobs) -> Knobs:
    return {"LINK_CLOCKS": CLOCK_HZ, "LINK_BUSY": CLOCK_HZ * k["use"] / 100}


def stack(k: Knobs) -> Knobs:
    return {"IO_WRITE": k["writes"] * 1e9}


def total(k: Knobs) -> Knobs:
    return {}


@dataclass
class Change:
    instances: str
    name: str
    value: str
    ticks: range


@dataclass
class Instance:
    number: int
    name: str
    rates: Callable[[Knobs], Knobs]
    changes: list[Change]
    quantities: list[str] = field(default_factory=list)
    last_tick: int = 0
    strays: dict[str, float] = field(default_factory=dict)

    def rates_in(self, tick: int) -> Knobs:
        return self.rates(KNOBS | {
            each.name: float(each.value) for each in self.changes
            if each.name.islower() and tick in each.ticks})

    def status(self, quantity: str, tick: int) -> str:
        return next((each.value for each in self.changes if tick in each.ticks and
                     fnmatchcase(quantity, each.name)), "ok")


def record(kind: str, instance: int, body: bytes) -> bytes:
    body += bytes(-len(body) % 8)
    return struct.pack("<HHI", UAPI[f"RECORD_{kind}"], 8 + len(body), instance) + body


class Machine:
    def __init__(self, words: list[str]):
        self.sizes = dict(SIZES)
        self.changes: list[Change] = []
        self.notes: list[bytes] = []
        self.marks: list[tuple[int, bytes]] = []
        self.cgroups: list[list[str]] = [["*", "/"]]
        self.instances: list[Instance] = []
        for word in words:
            self.take(word)
        self.random = random.Random(self.sizes["seed"])

    def take(self, word: str) -> None:
        if match := re.fullmatch(r"(?s)(.+)([][])(\d+)", word):
            ns = int(match[3]) * 1000
            self.marks.append((ns, record("MARK", 0, struct.pack(
                "<QI4x104s", ns, match[2] == "]", match[1].encode(errors="surrogateescape")))))
        elif match := re.fullmatch(r"(?s)(\w+)([+!])(.*)", word):
            name, text = match[1].encode(), match[3].encode()
            self.notes.append(
                record("DEVICES", 0, struct.pack("64s16s64s1024s", name, b"", text, b""))
                if match[2] == "+" else
                record("MISSING", 0, struct.pack("<II48s192s", 0, 0, name, text)))
        elif "<" in word:
            self.cgroups.insert(0, word.split("<", 1))
        elif match := re.fullmatch(r"(.+)/(.+)[=:]([\w.]+)(?:@(\d+)-(\d+))?", word):
            if match[2].islower() and match[2] not in KNOBS:
                sys.exit(f"no knob {match[2]}")
            ticks = range(int(match[4] or 0), int(match[5] or sys.maxsize - 1) + 1)
            self.changes.append(Change(match[1], match[2], match[3], ticks))
        elif (match := re.fullmatch(r"(\w+)=(\d+)", word)) and match[1] in SIZES:
            self.sizes[match[1]] = int(match[2])
        else:
            sys.exit(f"cannot understand {word}")

    def introduce(self, name: str, rates: Callable[[Knobs], Knobs], parent: int,
                  index: int) -> Iterator[bytes]:
        new = Instance(len(self.instances), name, rates,
                       [each for each in self.changes if fnmatchcase(name, each.instances)])
        new.quantities = [each for each in new.rates_in(0) if new.status(each, 0) != "absent"]
        self.instances.append(new)
        yield record("INSTANCE", new.number, struct.pack(
            "<IHHIIII64s32s", parent, UAPI[f"KIND_{rates.__name__.upper()}"],
            len(new.quantities), 0, 0, index, self.sizes["incomplete"], name.encode(), b""))
        for column, quantity in enumerate(new.quantities):
            yield record("COUNTER", new.number, struct.pack(
                "<HHIiIQQ56s", column, UAPI[f"Q_{quantity}"],
                (quantity in GAUGES) | 2 * (rates is cpu), 1, STEPS, 0, 0, b""))

    def header(self) -> Iterator[bytes]:
        yield record("HEADER", 0, struct.pack(
            "<8sHHIQQQQ240s", b"PCMDATA", 1, 1, self.sizes["flags"],
            self.sizes["interval_us"] * 1000, self.sizes["groups"], 0, 0, b""))
        yield from self.introduce("total", total, 0, 0)
        for n in range(self.sizes["sockets"]):
            parent = len(self.instances)
            yield from self.introduce(f"socket{n}", socket, 0, n)
            for index in range(n * self.sizes["cpus"], (n + 1) * self.sizes["cpus"]):
                yield from self.introduce(f"cpu{index}", cpu, parent, index)
            for box in channel, link, stack:
                for index in range(self.sizes[f"{box.__name__}s"]):
                    yield from self.introduce(f"socket{n}_{box.__name__}{index}", box,
                                              parent, index)
        yield from self.notes
        yield record("HEADER_END", 0, b"")

    def stray(self, instance: Instance, quantity: str) -> float:
        if not self.sizes["noise"] or quantity == "TSC":
            return 1
        kept = self.sizes["memory"] / 100 if quantity in instance.strays else 0
        instance.strays[quantity] = (kept * instance.strays.get(quantity, 0) +
                                     self.random.gauss(0, (1 - kept**2) ** 0.5))
        return 1 + instance.strays[quantity] * self.sizes["noise"] / 1000

    def sample(self, instance: Instance, tick: int) -> bytes:
        interval_ns = self.sizes["interval_us"] * 1000
        statuses = [instance.status(each, tick) for each in instance.quantities]
        if not statuses or "late" in statuses:
            return b""
        first, instance.last_tick = instance.last_tick, tick
        rates = [instance.rates_in(each + 1) for each in range(first, tick)]
        values = [rates[-1][each] if each in GAUGES else
                  sum(rate[each] for rate in rates) * interval_ns / 1e9 *
                  self.stray(instance, each)
                  for each in instance.quantities]
        counts = [round(value * STEPS) for value in values]
        return record("SAMPLE", instance.number, struct.pack(
            f"<QQQIHH{len(values)}Q{len(values)}B", tick, first * interval_ns,
            tick * interval_ns, tick - first - 1, 0, len(values), *counts,
            *(UAPI[f"STATUS_{status.upper()}"] for status in statuses))) + \
            self.usage(instance, (tick - first) * interval_ns, counts)

    def usage(self, instance: Instance, run_ns: int, counts: list[int]) -> bytes:
        if instance.rates is not cpu or not self.sizes["flags"] & 4:
            return b""
        path = next(path for cpus, path in self.cgroups if fnmatchcase(instance.name, cpus))
        return (record("CGROUP", 0, struct.pack("<IIQ", 0, 0, 1) + path.encode() + b"\0") +
                record("USAGE", instance.number, struct.pack(
                    f"<BBHIQ40x{len(counts)}Q", UAPI["OWNER_CGROUP"], 0, len(counts), 0, run_ns,
                    *counts)))

    def body(self) -> Iterator[bytes]:
        for tick in range(1, self.sizes["ticks"] + 1):
            yield from (mark for ns, mark in self.marks
                        if ns // (self.sizes["interval_us"] * 1000) == tick - 1)
            yield from (self.sample(instance, tick) for instance in self.instances)
            yield record("TICK", 0, struct.pack("<QQ", tick, 0))


if __name__ == "__main__":
    machine = Machine(sys.argv[1:])
    sys.stdout.buffer.writelines(machine.header())
    sys.stdout.buffer.writelines(machine.body())
