# SPDX-License-Identifier: GPL-2.0
"""Turn a command's output into facts: pairs of a subject and a word about it.

An addition to the interface must only add facts, and any other change must
lose one. So a column's fact holds its position, and a series' all its labels.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any
from xml.etree import ElementTree

Facts = Iterator[tuple[str, str]]
Form = Callable[[list[str]], Facts]

FORMS: dict[str, Form] = {}


def form(function: Form) -> Form:
    """Let a probe name this function."""
    FORMS[function.__name__] = function
    return function


def shape(text: str) -> str:
    """What a live value has in common with that of any other run."""
    if number := re.fullmatch(r"-?\d+(?:\.(\d+))?", text):
        return f"N.{len(number[1])}" if number[1] else "N"
    if re.fullmatch(r"ok|\w+:[a-z]+( \w+:[a-z]+)*", text):
        return "STATUS"
    return text


def as_released(text: str) -> str:
    """0.1.0 marked the watts of a short window, but wrongly not its joules."""
    return re.sub(r"\b(\w+)_joules:estimated (?=\1_watts:estimated)", "", text)


def json_type(value: Any) -> str:
    return {int: "integer", float: "real", str: "string"}.get(type(value), "other")


@form
def size(lines: list[str]) -> Facts:
    yield "output", "some" if lines else "none"


@form
def words(lines: list[str]) -> Facts:
    for line in lines:
        yield "lines", line


@form
def subjects(lines: list[str]) -> Facts:
    for line in lines:
        subject, *rest = line.split()
        for word in rest:
            yield subject, word


@form
def sysfs(lines: list[str]) -> Facts:
    """From lines of "./INSTANCE/FILE MODE" and "./INSTANCE/FILE:TEXT"."""
    files = defaultdict(list)
    for line in lines:
        path, text = re.split("[ :]", line, maxsplit=1)
        files[path].append(shape(text))
    for path, texts in files.items():
        _, instance, name = path.split("/")
        yield instance, f"{name}={','.join(texts)}"


def csv_rows(lines: list[str]) -> list[dict[str, str]]:
    names = lines[0].split(",")
    return [dict(zip(names, line.split(","), strict=True)) for line in lines[1:]]


@form
def columns(lines: list[str]) -> Facts:
    for position, name in enumerate(lines[0].split(","), 1):
        yield "columns", f"{position:02}={name}"


@form
def rows(lines: list[str]) -> Facts:
    yield "rows", ",".join(row["instance"] for row in csv_rows(lines))


@form
def csv(lines: list[str]) -> Facts:
    yield from columns(lines)
    for row in csv_rows(lines):
        instance = row.pop("instance")
        for name, text in row.items():
            if text:
                yield instance, f"{name}={shape(text)}"


@form
def csv_values(lines: list[str]) -> Facts:
    yield from rows(lines)
    for number, row in enumerate(csv_rows(lines), 1):
        for name, text in row.items():
            yield f"row{number}", f"{name}={as_released(text)}"


@form
def watch(lines: list[str]) -> Facts:
    yield "lines", str(len(lines))
    for line in lines:
        name, count, seconds, value = line.split(",")[:4]
        yield "fields", f"{name},{count},{shape(seconds)},{shape(value)}"
    if len(lines) > 2:
        last, before = (float(line.split(",")[2]) for line in lines[:-3:-1])
        yield "step", f"{last - before:.2f}"


def json_lines(lines: list[str]) -> Facts:
    """An instance may gain a value that it lacked, so null counts only once."""
    for row in map(json.loads, lines):
        for key, value in row.items():
            if value is None:
                yield "absent", "null"
            else:
                yield row["instance"], f"{key}={json_type(value)}"


FORMS["json"] = json_lines


@form
def json_values(lines: list[str]) -> Facts:
    for number, row in enumerate(map(json.loads, lines), 1):
        for key, value in row.items():
            yield f"row{number}", f"{key}={as_released(json.dumps(value))}"


def series(lines: list[str]) -> Iterator[tuple[str, str, str]]:
    """Name, labels and value, without the labels' texts that are for people."""
    for line in lines:
        if line.startswith("#"):
            continue
        if not (match := re.fullmatch(r"(\w+)(\{.*\})? (\S+)", line)):
            raise ValueError(f"not a series: {line}")
        labels = re.sub(r'\b(version|brand|generation|reason)="(\\.|[^"])*"',
                        r"\1", match[2] or "{}")
        yield match[1], labels, match[3]


@form
def prometheus(lines: list[str]) -> Facts:
    """A kind's labels are one fact, so a copy with a new label loses it."""
    used = defaultdict(set)
    for name, labels, _ in series(lines):
        kind = re.search(r'kind="(\w+)"', labels)
        used[name, kind[1] if kind else ""].update(re.findall(r"[{,](\w+)", labels))
        # Which status words there are depends on the moment.
        if name != "pcm_status":
            yield labels, name
    for (name, of_kind), names in used.items():
        if name == "pcm_status":
            names.add("metric")
        yield f"labels:{of_kind}({','.join(sorted(names))})", name


@form
def prometheus_values(lines: list[str]) -> Facts:
    for name, labels, value in series(lines):
        yield labels, f"{name}={value}"


def trace_events(lines: list[str]) -> list[dict[str, Any]]:
    """With the members of "args" beside the others."""
    events = json.loads("".join(lines))["traceEvents"]
    for event in events:
        for key, value in event.pop("args", {}).items():
            event[f"args.{key}"] = value
    return list(events)


@form
def trace(lines: list[str]) -> Facts:
    for key, value in json.loads("".join(lines))["metadata"].items():
        yield "metadata", f"{key}={value}"
    events = trace_events(lines)
    names = {e["pid"]: e["args.name"] for e in events if e["name"] == "process_name"}
    for event in events:
        for key, value in event.items():
            yield f"ph={event['ph']}", f"{key}={json_type(value)}"
        if event["ph"] == "C":
            yield names[event["pid"]], event["name"]


@form
def trace_values(lines: list[str]) -> Facts:
    for event in trace_events(lines):
        for key, value in event.items():
            yield f"{event['name']}@{event['ts']}", f"{key}={value}"


@form
def svg(lines: list[str]) -> Facts:
    picture = ElementTree.fromstring("\n".join(lines))
    yield "root", picture.tag.rpartition("}")[2]
    for name in re.findall(r"socket\d+", "".join(picture.itertext())):
        yield "curves", name
