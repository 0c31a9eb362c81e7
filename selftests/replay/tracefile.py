# SPDX-License-Identifier: GPL-2.0
"""Reads and checks a trace; Documentation/silicon.rst gives the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TSC_MHZ = 2100
TJ_MAX = 95
CHANNELS = 6
MAX_SOCKETS = 4

NUMBER = "(0|[1-9][0-9]*)"
CPU = f"cpu{NUMBER}"
SOCKET = f"socket{NUMBER}"
CHANNEL = f"{SOCKET}_channel[0-{CHANNELS - 1}]"

# A register's name, that of its units, and its bits. The first match holds.
REGISTERS = (
    ("tsc", "total", 64),
    ("instructions|cycles|ref_cycles", CPU, 48),
    ("aperf|mperf", CPU, 64),
    ("imc_0x[0-9a-f]{4}|imc_clock", CHANNEL, 48),
    ("msr_0x(34|611|613|619)", SOCKET, 32),
    ("msr_0x704", SOCKET, 48),
    ("msr_0xb[0-7][0-9a-f]", SOCKET, 36),
    ("msr_0x[1-9a-f][0-9a-f]{0,7}", SOCKET, 64),
)
REQUIRED = ("tsc", "instructions", "aperf", "mperf")

# The raw values, by register and unit
Rows = dict[str, dict[str, list[int]]]


class TraceError(Exception):
    """Says what is wrong with a trace, and where."""


@dataclass(frozen=True)
class Trace:
    rows: Rows
    seconds: list[float]  # of each sample, since the first
    cpus: int
    sockets: int

    def topology(self) -> str:
        """As QEMU takes it. A trace does not say whether SMT was on."""
        threads = 1 if self.cpus // self.sockets % 2 else 2
        cores = self.cpus // self.sockets // threads
        return (f"{self.cpus},sockets={self.sockets},cores={cores},"
                f"threads={threads}")

    def socket_of(self, unit: str) -> str:
        if unit.startswith("cpu"):
            return f"socket{int(unit.removeprefix('cpu')) % self.sockets}"
        return unit.partition("_")[0]


def describe(register: str) -> tuple[str, int]:
    """Returns the pattern of its units, and its bits."""
    for name, units, bits in REGISTERS:
        if re.fullmatch(name, register):
            return units, bits
    raise TraceError(f"unknown register {register!r:.40}")


def parse_header(cells: list[str]) -> int:
    """Returns the number of samples."""
    samples = len(cells) - 2
    if cells != ["register", "unit"] + [f"s{n}" for n in range(samples)]:
        raise TraceError("the header must be register,unit,s0,s1,...")
    if samples < 2:
        raise TraceError("a trace needs two samples or more")
    return samples


def parse_values(cells: list[str], bits: int) -> Iterator[int]:
    for sample, cell in enumerate(cells):
        if not re.fullmatch("[0-9]{1,20}", cell) or int(cell) >> bits:
            raise TraceError(f"s{sample} is {cell!r:.40}, "
                             f"not a decimal number of {bits} bits")
        yield int(cell)


def add_row(rows: Rows, cells: list[str], samples: int) -> None:
    if len(cells) != samples + 2:
        raise TraceError(f"{len(cells)} fields, "
                         f"but the header has {samples + 2}")
    register, unit = cells[:2]
    units, bits = describe(register)
    if not re.fullmatch(units, unit):
        raise TraceError(f"{unit!r:.40} is not a unit that has {register}")
    if unit in rows.setdefault(register, {}):
        raise TraceError(f"a second row for {register} of {unit}")
    raw = rows[register][unit] = list(parse_values(cells[2:], bits))
    for sample in range(1, samples):
        if register == "tsc" and raw[sample] - raw[sample - 1] < TSC_MHZ:
            raise TraceError(f"the tsc of s{sample} is not "
                             "a microsecond after the one before")


def count_units(units: set[str], kind: str) -> int:
    numbers = (re.match(kind, unit) for unit in units)
    return 1 + max((int(match[1]) for match in numbers if match), default=0)


def check_complete(trace: Trace, units: set[str]) -> None:
    """What one unit has, all of its kind must have, or sums would mislead."""
    if trace.sockets > MAX_SOCKETS:
        raise TraceError(f"more than {MAX_SOCKETS} sockets")
    if trace.cpus % trace.sockets:
        raise TraceError(f"{trace.cpus} CPUs do not divide "
                         f"among {trace.sockets} sockets")
    for cpu in range(trace.cpus):
        if f"cpu{cpu}" not in units:
            raise TraceError(f"no row for cpu{cpu}")
    units = units | {f"socket{n}" for n in range(trace.sockets)}
    for register, rows in trace.rows.items():
        for unit in sorted(units - rows.keys()):
            if re.fullmatch(describe(register)[0], unit):
                raise TraceError(f"no row for {register} of {unit}")


def assemble(rows: Rows) -> Trace:
    for register in REQUIRED:
        if register not in rows:
            raise TraceError(f"no row for {register}")
    tsc = rows["tsc"]["total"]
    units = {unit for each in rows.values() for unit in each}
    trace = Trace(rows, [(ticks - tsc[0]) / TSC_MHZ / 1e6 for ticks in tsc],
                  count_units(units, CPU), count_units(units, SOCKET))
    check_complete(trace, units)
    return trace


def read(path: Path) -> Trace:
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise TraceError(f"{path}: {error.strerror}") from None
    rows: Rows = {}
    samples = 0
    for number, line in enumerate(lines, 1):
        cells = line.decode("utf-8-sig", "replace").split(",")
        try:
            if line and samples:
                add_row(rows, cells, samples)
            elif line:
                samples = parse_header(cells)
        except TraceError as error:
            raise TraceError(f"{path}:{number}: {error}") from None
    if not samples:
        raise TraceError(f"{path}: the trace is empty")
    try:
        return assemble(rows)
    except TraceError as error:
        raise TraceError(f"{path}: {error}") from None
