# SPDX-License-Identifier: GPL-2.0
"""What a trace says that pcm must show, worked out without pcm or the model."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, pairwise

from tracefile import TJ_MAX, TSC_MHZ, Trace, describe

LINE_BYTES = 64
PACKAGE_JOULES = 2**-14
DRAM_JOULES = 2**-16
THROTTLED_SECONDS = 2**-10
READS, WRITES = "imc_0x0304", "imc_0x0c04"
ACTIVATES, CONFLICTS = "imc_0x0b01", "imc_0x0102"
# A channel moves eight bytes on each edge of its clock.
BYTES_PER_CLOCK = 16
# Seconds by which a sum may fall short of the sample's time that it means
ROUNDING = 1e-9
# faults.rst promises "faulty" for what a CPU's PMU counts below this IPC.
LEAST_IPC = 1 / 16384
PMU_REGISTERS = {"instructions", "cycles", "ref_cycles"}


class Counter:
    """One row of a trace, over time."""

    def __init__(self, seconds: list[float], raw: list[int], bits: int):
        wrap = 1 << bits
        steps = [(new - old) % wrap for old, new in pairwise(raw)]
        self.seconds = seconds
        self.raw = raw
        # The samples that come right after a reset
        self.resets = [n for n, step in enumerate(steps, 1)
                       if raw[n] < raw[n - 1] and step >= wrap // 16]
        for sample in self.resets:
            steps[sample - 1] = 0
        self.counts = list(accumulate(steps, initial=0))

    def count_at(self, time: float) -> float:
        after = bisect_right(self.seconds, time)
        if after == len(self.seconds):
            return self.counts[-1]
        start, end = self.seconds[after - 1:after + 1]
        low, high = self.counts[after - 1:after + 1]
        return low + (high - low) * (time - start) / (end - start)

    def count_over(self, start: float, end: float) -> float:
        return self.count_at(end) - self.count_at(start)

    def raw_at(self, time: float) -> int:
        return self.raw[bisect_right(self.seconds, time + ROUNDING) - 1]

    def is_reset(self, start: float, end: float) -> bool:
        return any(start < sum(self.seconds[n - 1:n + 1]) / 2 <= end
                   for n in self.resets)


@dataclass(frozen=True)
class Metric:
    name: str
    registers: tuple[str, ...]
    # Of the window's seconds, and of each register's count
    formula: Callable[[float, list[float]], float]
    # A count has a running total.
    is_count: bool = False
    # Its formula takes each unit's raw value at the window's end instead.
    is_level: bool = False
    # Its formula gives the sum over the units, which is then divided among them.
    is_mean: bool = False
    # Its events may take turns.
    is_rotated: bool = False


@dataclass(frozen=True)
class Figure:
    value: float | None
    status: str = "ok"


def count(name: str, register: str, scale: float = 1) -> Metric:
    return Metric(name, (register,), lambda _, n: n[0] * scale, is_count=True)


def rate(name: str, register: str, scale: float) -> Metric:
    return Metric(name, (register,), lambda seconds, n: n[0] * scale / seconds)


def least_headroom(sensors: list[float]) -> int:
    return min(int(raw) >> 16 & 0x7f for raw in sensors)


METRICS = (
    count("mem_read_bytes", READS, LINE_BYTES),
    count("mem_write_bytes", WRITES, LINE_BYTES),
    Metric("mem_bytes_per_sec", (READS, WRITES),
           lambda seconds, n: sum(n) * LINE_BYTES / seconds),
    count("instructions", "instructions"),
    count("cycles", "aperf"),
    Metric("freq_mhz", ("aperf", "mperf"), lambda _, n: TSC_MHZ * n[0] / n[1]),
    Metric("ipc", ("instructions", "aperf"), lambda _, n: n[0] / n[1]),
    count("package_joules", "msr_0x611", PACKAGE_JOULES),
    rate("package_watts", "msr_0x611", PACKAGE_JOULES),
    count("dram_joules", "msr_0x619", DRAM_JOULES),
    rate("dram_watts", "msr_0x619", DRAM_JOULES),
    Metric("thermal_headroom_celsius", ("msr_0x1b1",),
           lambda _, n: least_headroom(n), is_level=True),
)

# Of the groups "power" and "memory"
CAUSES = (
    Metric("mem_busy_percent", (READS, WRITES, "imc_clock"),
           lambda _, n: 100 * (n[0] + n[1]) * LINE_BYTES / (n[2] * BYTES_PER_CLOCK)),
    Metric("mem_page_hit_percent", (READS, WRITES, ACTIVATES),
           lambda _, n: 100 - 100 * n[2] / (n[0] + n[1]), is_rotated=True),
    Metric("mem_page_conflict_percent", (READS, WRITES, CONFLICTS),
           lambda _, n: 100 * n[2] / (n[0] + n[1]), is_rotated=True),
    Metric("uncore_freq_mhz", ("msr_0x704",),
           lambda seconds, n: n[0] / seconds / 1e6, is_mean=True),
    Metric("temperature_celsius", ("msr_0x1b1",),
           lambda _, n: TJ_MAX - least_headroom(n), is_level=True),
    Metric("throttled_percent", ("msr_0x613",),
           lambda seconds, n: 100 * n[0] * THROTTLED_SECONDS / seconds, is_mean=True),
)


class Figures:
    def __init__(self, trace: Trace):
        self.trace = trace
        self.counters = {
            (register, unit): Counter(trace.seconds, raw, describe(register)[1])
            for register, rows in trace.rows.items()
            for unit, raw in rows.items()}

    def members(self, metric: Metric) -> dict[str, list[str]]:
        """The instances that have the metric, and the units that each sums."""
        if not set(metric.registers) <= self.trace.rows.keys():
            return {}
        units = list(self.trace.rows[metric.registers[0]])
        members = {unit: [unit] for unit in units}
        for socket in sorted(set(map(self.trace.socket_of, units))):
            members[socket] = [unit for unit in units
                               if self.trace.socket_of(unit) == socket]
        return members | {"total": units}

    def resets(self, metric: Metric) -> set[int]:
        return {sample for (register, _), counter in self.counters.items()
                if register in metric.registers and not metric.is_level
                for sample in counter.resets}

    def is_stopped(self, cpu: str, start: float, end: float) -> bool:
        instructions, aperf = (self.counters[register, cpu]
                               for register in ("instructions", "aperf"))
        if instructions.is_reset(start, end) or aperf.is_reset(start, end):
            return False
        return (instructions.count_over(start, end) <
                aperf.count_over(start, end) * LEAST_IPC)

    def status(self, metric: Metric, unit: str, start: float, end: float) -> str:
        if any(self.counters[register, unit].is_reset(start, end)
               for register in metric.registers):
            return "gap"
        if PMU_REGISTERS & set(metric.registers) and self.is_stopped(unit, start, end):
            return "faulty"
        return "ok"

    def over(self, metric: Metric, units: list[str], start: float,
             end: float) -> Figure:
        """A unit with a reset in the window, or a stopped PMU, is left out."""
        rows = [[self.counters[register, unit] for register in metric.registers]
                for unit in units]
        if metric.is_level:
            return Figure(metric.formula(0, [row[0].raw_at(end) for row in rows]))
        statuses = [self.status(metric, unit, start, end) for unit in units]
        whole = [row for row, status in zip(rows, statuses) if status == "ok"]
        if not whole:
            return Figure(None, statuses[0])
        sums = [sum(each.count_over(start, end) for each in column)
                for column in zip(*whole)]
        try:
            value = metric.formula(end - start, sums)
        except ZeroDivisionError:
            return Figure(None, "idle")
        if metric.is_mean:
            value /= len(whole)
        return Figure(value, "ok" if whole == rows else "partial")
