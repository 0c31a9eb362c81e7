#!/usr/bin/python3 -BS
# SPDX-License-Identifier: GPL-2.0
"""pcmdump on made-up recordings of cgroups and processes. Prints TAP.

It knows nothing of pcm but uapi/pcm.h, and Python's parsers judge the formats.
With the argument "sample" or "hostile", it writes that recording instead.
"""

import csv
import io
import json
import random
import re
import struct
import subprocess
import sys
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

UAPI = {name: int(number) for name, number in re.findall(
    r"\tPCM_(\w+)\s*= (\d+),",
    (Path(__file__).parents[2] / "uapi" / "pcm.h").read_text())}
SECOND = 10**9
COLUMNS = ["TSC", "REF_CYCLES", "CYCLES", "INSTRUCTIONS", "L3_MISSES"]
FULL, THROTTLED = 1, 2
Row = dict[str, str]


@dataclass
class Use:
    """A turn on a CPU of 2 GHz, whose socket uses 100 J a second"""
    path: bytes
    ms: float
    ghz: float = 3
    ipc: float = 1
    misses: int = 0
    pid: int = 0
    name: bytes = b""
    started: int = 1
    execs: int = 0
    flags: int = 0
    cut_id: int = 0

    def counts(self) -> list[int]:
        ticks, cycles = round(self.ms * 2e6), round(self.ms * 1e6 * self.ghz)
        return [ticks, ticks if self.ghz else 0, cycles, round(cycles * self.ipc), self.misses]


@dataclass
class Tick:
    """What each of four CPUs ran; the rest of its second is idle."""
    cpus: dict[int, list[Use]]
    statuses: dict[tuple[int, str], str] = field(default_factory=dict)
    skipping: tuple[int, ...] = ()


def record(kind: str, instance: int, body: bytes) -> bytes:
    body += bytes(-len(body) % 8)
    return struct.pack("<HHI", UAPI[f"RECORD_{kind}"], 8 + len(body), instance) + body


def instance(number: int, kind: str, index: int, parent: int, columns: list[str],
             incomplete: int) -> Iterator[bytes]:
    name = "total" if kind == "total" else f"{kind}{index}"
    yield record("INSTANCE", number, struct.pack(
        "<IHHIIII64s32s", parent, UAPI[f"KIND_{kind.upper()}"], len(columns),
        max(parent - 1, 0) if kind == "cpu" else index, 0, index, incomplete,
        name.encode(), b""))
    for i, quantity in enumerate(columns):
        yield record("COUNTER", number, struct.pack(
            "<HHIiIQQ56s", i, UAPI[f"Q_{quantity}"], 2 * (quantity in COLUMNS), 1, 1, 0, 0, b""))


def sample(number: int, first: int, tick: int, values: list[int], statuses: list[str]) -> bytes:
    return record("SAMPLE", number, struct.pack(
        f"<QQQIHH{len(values)}Q{len(values)}B", tick, first * SECOND, tick * SECOND,
        tick - first - 1, 0, len(values), *values,
        *(UAPI[f"STATUS_{each.upper()}"] for each in statuses)))


def usage(number: int, use: Use, width: int, slots: dict[int, tuple[bytes, int]]) -> bytes:
    owner = {b"idle": "IDLE", b"other": "OTHER"}.get(use.path, "PROCESS" if use.pid else "CGROUP")
    # So few slots that they are reused all the time
    slot, name = len(use.path) % 3, b""
    if use.path.startswith(b"/") and slots.get(slot) != (use.path, use.cut_id):
        slots[slot] = use.path, use.cut_id
        name = record("CGROUP", 0, struct.pack("<IIQ", slot, use.cut_id > 0, use.cut_id or 1) +
                      use.path + b"\0")
    return name + record("USAGE", number, struct.pack(
        f"<BBHIQQQII16s{width}Q", UAPI[f"OWNER_{owner}"], use.flags, width, slot,
        round(use.ms * 1e6), 1, use.started if use.pid else 0, use.pid, use.execs, use.name,
        *use.counts()[:width]))


def recording(ticks: Iterable[Tick], flags: int = 12, incomplete: int = 0,
              atoms: tuple[int, ...] = ()) -> Iterator[bytes]:
    """cpu0 and cpu1 are in socket0. Those of ATOMS count no misses."""
    widths = [len(COLUMNS) - (cpu in atoms) for cpu in range(4)]
    yield record("HEADER", 0, struct.pack("<8sHHIQQQQ240s", b"PCMDATA", 1, 1, flags, SECOND,
                                          0b1011, 0, 0, b""))
    yield from instance(0, "total", 0, 0, [], incomplete)
    for socket in 0, 1:
        yield from instance(1 + socket, "socket", socket, 0, ["PACKAGE_ENERGY"], incomplete)
    for cpu in range(4):
        yield from instance(3 + cpu, "cpu", cpu, 1 + cpu // 2, COLUMNS[:widths[cpu]] + ["SMI"], 0)
    yield record("HEADER_END", 0, b"")

    slots: dict[int, tuple[bytes, int]] = {}
    sampled = [0] * 4
    waiting: list[list[Use]] = [[] for _ in range(4)]
    for n, tick in enumerate(ticks, 1):
        for socket in 0, 1:
            yield sample(1 + socket, n - 1, n, [100], [tick.statuses.get((socket, "J"), "ok")])
        for cpu, width in enumerate(widths):
            uses = tick.cpus.get(cpu, [])
            waiting[cpu] += uses + [Use(b"idle", 1000 - sum(use.ms for use in uses), ghz=0)]
            if cpu in tick.skipping:
                continue
            sums = [sum(column) for column in zip(*(use.counts() for use in waiting[cpu]))]
            yield sample(3 + cpu, sampled[cpu], n, sums[:width] + [7],
                         [tick.statuses.get((cpu, each), "ok") for each in COLUMNS[:width]] + ["ok"])
            yield from (usage(3 + cpu, use, width, slots) for use in waiting[cpu])
            sampled[cpu], waiting[cpu] = n, []
        yield record("TICK", 0, struct.pack("<QQ", n, 0))


WEB = Use(b"/web.slice/nginx", 500, ghz=2, ipc=2, misses=1000, pid=10, name=b"nginx")
JOB = Use(b"/batch.slice/job1", 1000, ipc=0.5, misses=7000, pid=20, name=b"make")
CC = Use(b"/batch.slice/job2", 250, misses=2000, pid=21, name=b"cc1")
INIT = Use(b"/", 10, pid=1, name=b"init")
USUAL = Tick({0: [WEB, CC], 1: [JOB], 2: [replace(WEB, ms=100), INIT]})
HOSTILE_NAMES = [b'/a,b', b'/"q"', b"/line\nbreak\r", b"/\x1b[2J\x1b]0;x\x07", b"/\xff\xfe\xc3",
                 b"/=1+1", b"/%s%n", b"/back\\", b"/a\\x0a", b"/a\n", b"/getty\\x2d.slice",
                 b"/" + b'\xff",\n' * 1000, "/\u202e\u00e9".encode()]
HOSTILE = Tick({0: [Use(name, 10 + i, pid=100 + i, name=name[1:16])
                    for i, name in enumerate(HOSTILE_NAMES)]})


def run(data: Iterable[bytes], *words: str, status: int = 0) -> tuple[str, str]:
    done = subprocess.run(["pcmdump", "report", "-", *words], input=b"".join(data),
                          capture_output=True, check=False)
    assert done.returncode == status, (words, done.returncode, done.stderr)
    assert re.fullmatch(rb"[ -~\n]*", done.stdout + done.stderr), "not printable"
    return done.stdout.decode(), done.stderr.decode()


def rows(data: Iterable[bytes], *words: str) -> list[Row]:
    return list(csv.DictReader(io.StringIO(run(data, "--format", "csv", *words)[0])))


def column(table: list[Row], name: str) -> list[tuple[str, float | None]]:
    return [(row["instance"], float(row[name]) if row[name] else None) for row in table]


def same(got: object, expected: object) -> None:
    assert got == expected, f"got {got}\nexpected {expected}"


def usual(name: str, *words: str) -> list[tuple[str, float | None]]:
    return column(rows(recording([USUAL]), *words), name)


def test_cgroups_come_by_their_time_with_each_metric() -> None:
    table = rows(recording([USUAL]), "--per", "cgroup")
    same(column(table, "cpu_percent"),
         [("cgroup:/batch.slice/job1", 100), ("cgroup:/web.slice/nginx", 60),
          ("cgroup:/batch.slice/job2", 25), ("cgroup:/", 1), ("idle", 214), ("other", 0)])
    same({name: float(table[1][name]) for name in
          ("switches", "cpu_seconds", "cycles", "ipc", "freq_mhz", "l3_misses")},
         {"switches": 2, "cpu_seconds": 0.6, "cycles": 1.2e9, "ipc": 2, "freq_mhz": 2000,
          "l3_misses": 2000})
    same((table[1]["l3_mpki"], "smi" in table[1]), ("0.001", False))


def test_all_is_without_owners_and_the_cpus_read_the_same() -> None:
    table = rows(recording([USUAL]), "--per", "all")
    same([row["instance"] for row in table],
         ["cpu0", "cpu1", "cpu2", "cpu3", "socket0", "socket1", "total"])
    same(table[0]["instructions"], "2750000000")


def test_a_process_is_its_pid_and_its_start_under_its_last_name() -> None:
    shell, late = Use(b"/", 100, pid=5, name=b"sh"), Use(b"/", 50, pid=5, name=b"sh", started=9)
    tick = Tick({0: [replace(shell, path=b"/moved", name=b"cc", execs=1), late],
                 1: [shell, Use(b"/", 20, pid=6, name=b"main"),
                     Use(b"/", 1, pid=6, name=b"thread", started=0)]})
    same(column(rows(recording([tick]), "--per", "process"), "cpu_percent")[:-2],
         [("process:5:cc", 20), ("process:5:sh", 5), ("process:6:main", 2.1)])


def test_what_is_not_selected_goes_to_other() -> None:
    batch = [("cgroup:/batch.slice/job1", 7000), ("cgroup:/batch.slice/job2", 2000),
             ("idle", 0), ("other", 2000)]
    for typed in ("/batch.slice", "batch.slice/", " //batch.slice \r\n", "cgroup:/batch.slice",
                  "0::/batch.slice", "/sys/fs/cgroup/batch.slice",
                  "/sys/fs/cgroup/unified/batch.slice"):
        same(usual("l3_misses", "-G", typed), batch)
    same(usual("l3_misses", "-G", "/batch"), [("idle", 0), ("other", 11000)])
    same(usual("l3_misses", "-G", "/"), usual("l3_misses", "--per", " CGroup"))
    same(usual("l3_misses", "-p", "21, 10"),
         [("process:10:nginx", 2000), ("process:21:cc1", 2000), ("idle", 0), ("other", 7000)])
    same(usual("l3_misses", "-p", "21,10", "-G", "batch.slice", "--per", "cgroup")[:-2],
         [("cgroup:/batch.slice/job2", 2000)])


def test_depth_folds() -> None:
    same(usual("cpu_percent", "--depth", "1")[:-2],
         [("cgroup:/batch.slice", 125), ("cgroup:/web.slice", 60), ("cgroup:/", 1)])
    same(usual("cpu_percent", "--depth", "0")[:-2], [("cgroup:/", 186)])
    same(usual("cpu_percent", "--depth", "9"), usual("cpu_percent", "--per", "cgroup"))


def test_sort_and_top_of_owners() -> None:
    same(usual("ipc", "--per", "cgroup", "--sort", "IPC", "--top", "1"),
         [("cgroup:/web.slice/nginx", 2), ("idle", None), ("other", 0.603)])
    same(usual("cycles", "--per", "cgroup,total", "--show", "cycles", "--sort", "x", "--top", "1",
               "-m", "x=-cycles"),
         [("cgroup:/", 3e7), ("idle", 0), ("other", 4.95e9), ("total", 4.98e9)])
    same(usual("switches", "--per", "process", "--show", "switches", "--sort", "l3_mpki")[0],
         ("process:20:make", 1))


def test_sort_and_top_of_instances() -> None:
    same(usual("ipc", "--per", "cpu,socket", "--sort", "ipc", "--top", "1"),
         [("cpu2", 1.870), ("other", 0.895), ("socket1", 1.870), ("socket0", 0.895)])
    same(usual("ipc", "--per", "cpu", "--sort", "ipc")[2:], [("cpu1", 0.5), ("cpu3", None)])
    same(usual("cycles", "--per", "cpu", "--top", "2"),
         [("cpu1", 3e9), ("cpu0", 1.75e9), ("other", 2.3e8)])
    same(len(usual("cycles", "--per", "cpu", "--top", "4")), 4)


def test_energy_is_shared_by_the_rule_of_the_manual() -> None:
    table = rows(recording([USUAL]), "--per", "cgroup")
    # socket0 was busy for 87.5 % of the time, and socket1 for 5.5 %.
    expected = [87.5 * 3 / 4.75, 87.5 / 4.75 + 5.5 * 2 / 2.3, 87.5 * 0.75 / 4.75,
                5.5 * 0.3 / 2.3, 12.5 + 94.5, 0]
    same([row["package_joules"] for row in table], [f"{each:.6f}" for each in expected])
    assert all("package_joules:estimated" in row["status"] for row in table)


def test_energy_is_absent_where_it_would_be_wrong() -> None:
    table = rows(recording([replace(USUAL, statuses={(1, "J"): "gap"})]), "--per", "cgroup")
    same((table[0]["package_joules"], "package_joules:gap" in table[0]["status"]), ("", True))
    out, err = run(recording([USUAL], incomplete=1 << UAPI["KIND_CPU"]), "--per", "cgroup",
                   "--show", "cycles,package_joules", "--format", "csv")
    assert "only if all of its CPUs are sampled" in err
    assert "job1,1000000000,cycles:partial,3000000000,\n" in out, out


def random_ticks(seed: int) -> Iterator[Tick]:
    pick = random.Random(seed)
    for n in range(12):
        yield Tick({cpu: [Use(b"/%d/%d" % (pick.randrange(3), pick.randrange(20)),
                              pick.uniform(0, 90), pick.uniform(1, 4), pick.uniform(0, 4),
                              pick.randrange(10**6), 1 + pick.randrange(30), b"p")
                          for _ in range(pick.randrange(10))] for cpu in range(4)},
                   skipping=(pick.randrange(8),) if n < 11 else ())


def test_any_choice_of_rows_adds_up_to_the_total() -> None:
    choices = ["--per cgroup", "--per process --top 3", "--depth 1 -i 5s", "-G /1 --top 2 -i 2s",
               "-p 3,4 --sort ipc"]
    for seed in range(20):
        table = rows(recording(random_ticks(seed)), "--per", "total", *choices[seed % 5].split())
        for time in {row["time_s"] for row in table}:
            *parts, total = [row for row in table if row["time_s"] == time]
            same(total["instance"], "total")
            for name in "cycles", "instructions", "l3_misses":
                same(sum(int(row[name]) for row in parts), int(total[name]))
            assert abs(sum(float(row["package_joules"]) for row in parts) -
                       float(total["package_joules"])) < 1e-6 * len(parts)
            assert abs(sum(float(row["cpu_percent"]) for row in parts) - 400) < 1e-3 * len(parts)


def test_a_gap_costs_only_its_counter_and_its_cpu() -> None:
    table = rows(recording([replace(USUAL, statuses={(0, "INSTRUCTIONS"): "gap"})]),
                 "--per", "cgroup", "--show", "cycles,instructions,ipc")
    same([list(row.values())[3:] for row in table[:3]],
         [["ok", "3000000000", "1500000000", "0.500"],
          ["instructions:partial ipc:partial", "1200000000", "400000000", "2.000"],
          ["instructions:gap ipc:gap", "750000000", "", ""]])


def test_a_ratio_keeps_to_the_cores_that_count_both_sides() -> None:
    tick = Tick({0: [replace(WEB, misses=4_000_000)], 2: [WEB, CC]})
    table = rows(recording([tick], atoms=(2, 3)), "--per", "cgroup", "--show", "ipc,l3_mpki")
    same([list(row.values())[3:] for row in table[:2]],
         [["l3_mpki:partial", "2.000", "2.000"], ["ok", "1.000", ""]])


def test_counts_that_the_module_could_not_place_are_told() -> None:
    for flag, why in (FULL, "table was full"), (THROTTLED, "over 10 % of a CPU"):
        lossy = Tick({0: [WEB, Use(b"other", 100, flags=flag)]})
        out, err = run(recording([USUAL, lossy, lossy, USUAL]), "--per", "cgroup",
                       "--format", "csv", "--show", "cycles")
        same([line.split(",")[3] for line in out.splitlines() if "nginx" in line],
             ["ok", "cycles:partial", "cycles:partial", "ok"])
        same(err.count(why), 1)


def test_a_recording_that_ends_within_a_tick_is_partial() -> None:
    table = rows(list(recording([USUAL]))[:-4], "--per", "cgroup", "--show", "cycles")
    same(table[0]["status"], "cycles:partial")


def unescape(name: str) -> bytes:
    return re.sub(rb"\\x([01][0-9a-f]|[89a-f][0-9a-f]|7f|5c)",
                  lambda match: bytes.fromhex(match[1].decode()), name.encode())


def series(text: str) -> dict[tuple[str, str], float]:
    """Prometheus's text, by its grammar; keyed by the name and the cgroup, or the kind"""
    label = r'(\w+)="((?:[^"\\\n]|\\["\\n])*)"'
    found: dict[tuple[str, str], float] = {}
    for line in text.splitlines():
        match = re.fullmatch(rf"# .*|(\w+)(?:{{((?:{label},?)+)}})? ([0-9.]+)", line)
        assert match, line
        labels = {key: re.sub(r"\\(.)", r"\1", value)
                  for key, value in re.findall(label, match[2] or "")}
        if "kind" in labels and "status" not in labels:
            key = match[1], labels.get("cgroup", labels["kind"])
            assert key not in found, key
            found[key] = float(match[5])
    return found


def test_hostile_names_stay_text_and_stay_apart() -> None:
    for kind, wanted in (("cgroup", {b"cgroup:" + name for name in HOSTILE_NAMES}),
                         ("process", {b"process:%d:%s" % (use.pid, use.name)
                                      for use in HOSTILE.cpus[0]})):
        def text(form: str) -> str:
            return run(recording([HOSTILE]), "--per", kind, "--format", form)[0]

        for names in ([row["instance"] for row in rows(recording([HOSTILE]), "--per", kind)],
                      [json.loads(line)["instance"] for line in text("json").splitlines()],
                      [event["args"]["name"] for event in json.loads(text("trace"))["traceEvents"]
                       if event["ph"] == "M"]):
            same(set(map(unescape, names)), wanted | {b"idle", b"other"})
        assert max(map(len, text("table").splitlines())) < 240
    assert "cgroup:/getty\\x2d.slice\n" in run(recording([HOSTILE]), "--per", "cgroup")[0]
    exported = series(run(recording([HOSTILE]), "--per", "cgroup", "--format", "prometheus")[0])
    same({unescape(name) for _, name in exported}, {*HOSTILE_NAMES, b"idle", b"other"})


def test_paths_that_were_cut_stay_apart() -> None:
    tick = Tick({0: [Use(b"/a/long", 20, cut_id=7), Use(b"/a/long", 10, cut_id=8)]})
    same(column(rows(recording([tick]), "--per", "cgroup"), "cpu_percent")[:-2],
         [("cgroup:/a/long...#7", 2), ("cgroup:/a/long...#8", 1)])
    same(column(rows(recording([tick]), "--depth", "1"), "cpu_percent")[:-2], [("cgroup:/a", 3)])


def test_a_track_falls_to_zero_while_its_owner_does_not_run() -> None:
    out = run(recording([USUAL, Tick({1: [JOB]}), USUAL]), "--per", "cgroup", "--format", "trace",
              "--show", "cpu_percent")[0]
    events = json.loads(out)["traceEvents"]
    pid, = [event["pid"] for event in events if event["args"].get("name", "").endswith("nginx")]
    same([(event["ts"], event["args"]["value"]) for event in events
          if event["pid"] == pid and event["ph"] == "C"], [(0, 60), (1e6, 0), (2e6, 60), (3e6, 0)])


def test_prometheus_has_running_totals_of_a_limited_number_of_cgroups() -> None:
    def seconds(ticks: list[Tick], *words: str) -> dict[str, float]:
        out = run(recording(ticks), "--per", "cgroup", "--format", "prometheus", *words)[0]
        return {name: value for (metric, name), value in series(out).items()
                if metric == "pcm_cpu_seconds_total"}

    same(seconds([USUAL, USUAL, Tick({1: [JOB]})], "--top", "2"),
         {"/web.slice/nginx": 1.2, "/batch.slice/job2": 0.5, "idle": 7.28, "other": 3.02})
    crowd = Tick({0: [Use(b"/%d" % n, 1) for n in range(600)]})
    same((len(seconds([crowd])), seconds([crowd])["other"]), (502, 0.1))
    assert "/599" in seconds([Tick({0: crowd.cpus[0][:500]})] + [Tick({})] * 600 +
                             [Tick({0: crowd.cpus[0][500:]})])
    assert "cgroup" not in run(recording([USUAL]), "--format", "prometheus")[0]


def peak_kib(nr_ticks: int, *words: str) -> int:
    """Each tick has 1,000 cgroups of its own, with names of 1,000 bytes."""
    with subprocess.Popen(["time", "-f", "%M", "pcmdump", "report", "-", "--per", "cgroup",
                           "--show", "cycles", *words], stdin=subprocess.PIPE,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        err = child.communicate(b"".join(recording(
            Tick({0: [Use(b"/%999d" % (1000 * n + i), 0.5) for i in range(1000)]})
            for n in range(nr_ticks))))[1]
    same(child.returncode, 0)
    return int(err.split()[-1])


def test_memory_is_bounded_however_many_names_come_and_go() -> None:
    for words in "--format trace", "--format prometheus", "--format csv -i 1h":
        few, many = peak_kib(18, *words.split()), peak_kib(36, *words.split())
        assert many < few + 2000, (words, few, many)


def test_refusals_name_the_cause() -> None:
    for status, words, cause in [
            (2, "--per cgroup,process", "choose one"), (2, "--per cgroups", "cgroup"),
            (2, "--per process --depth 1", "--depth folds cgroups"),
            (2, "--per process --format prometheus", "has no processes"),
            (2, "-p 1 --format prometheus", "has no processes"),
            (2, "--per cgroup --sort ipc --format prometheus", "--sort does not apply"),
            (2, "--top 1 --format prometheus", "only limits --per cgroup"),
            (2, "--top 0", "at least 1"), (2, "--depth -1", "--depth"), (2, "-p 0", "PID 0"),
            (2, "-p x", "--pid"), (2, "-p ,", "empty"), (2, "--sort icp", "ipc"),
            (2, "-p " + ",".join(map(str, range(1, 258))), "limit of 256"),
            (2, "--own", "needs a command"),
            (1, "--show cpu_percent", "only the rows of --per cgroup"),
            (1, "--per cgroup --show smi", "cannot be split")]:
        out, err = run(recording([USUAL]), *words.split(), status=status)
        assert cause in err and not out, (words, err)
    assert "record --per cgroup" in run(recording([], flags=0), "--per", "cgroup", status=1)[1]
    assert "record --per process" in run(recording([], flags=4), "-p", "1", status=1)[1]


def test_corrupt_records_end_the_report_after_all_before_them() -> None:
    good = list(recording([USUAL]))
    named = usage(6, WEB, 5, {})
    for wrong, cause in [
            (good[-2], "does not follow its CPU's sample"),
            (record("CGROUP", 0, struct.pack("<IIQ8s", 4096, 0, 1, b"/")), "invalid slot"),
            (record("CGROUP", 0, struct.pack("<IIQ8s", 0, 0, 1, b"/no-nul-")), "invalid slot"),
            (sample(6, 1, 2, [0] * 6, ["ok"] * 6) + usage(6, WEB, 4, {}), "does not match"),
            (sample(6, 1, 2, [0] * 6, ["ok"] * 6) + named[-104:-92] + struct.pack("<I", 9) +
             named[-88:], "unknown cgroup")]:
        out, err = run(good + [wrong], "--per", "cgroup", status=1)
        assert cause in err and "nginx" in out, err


def main() -> int:
    if sys.argv[1:]:
        ticks = {"sample": [USUAL, Tick({1: [JOB]}), USUAL], "hostile": [HOSTILE]}
        sys.stdout.buffer.writelines(recording(ticks[sys.argv[1]]))
        return 0
    tests = [(name, test) for name, test in globals().items() if name.startswith("test_")]
    failed = False
    for number, (name, test) in enumerate(tests, 1):
        verdict = "ok"
        try:
            test()
        except (AssertionError, LookupError, ValueError):
            print(re.sub("(?m)^", "# ", traceback.format_exc()[-2000:].rstrip()))
            verdict, failed = "not ok", True
        print(verdict, number, name[5:].replace("_", " "))
    print(f"1..{len(tests)}")
    return failed


if __name__ == "__main__":
    sys.exit(main())
