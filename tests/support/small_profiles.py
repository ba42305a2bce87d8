"""Writes small profiles from stacks, for tests that need exact figures and no Valgrind."""

import zlib
from pathlib import Path

HEAP_UNITS = {
    "alloc": "bytes", "peak": "bytes", "live": "bytes", "leaked": "bytes",
    "definitely-lost": "bytes", "indirectly-lost": "bytes", "possibly-lost": "bytes",
    "still-reachable": "bytes", "allocs": "allocations", "temporary": "allocations",
    "reallocs": "reallocations",
}
OTHER_METRICS = {
    "cpu": ("instructions", "", "Instructions executed"),
    "cycles": ("estimated cycles", "estimate", "An estimate from the simulations"),
    "wait": ("nanoseconds", "unrepeatable", "Valgrind runs one thread at a time"),
    "time-memory": ("estimated nanoseconds", "detail", "A part of time"),
    "lifetime": ("instructions", "heap,detail", "The sum of lifetimes"),
    "allocs-16": ("allocations", "heap,detail", "0 to 16 B"),
    "allocs-256": ("allocations", "heap,detail", "65 to 256 B"),
}
LIBC = "/usr/lib/libc.so.6"
KNOWN_FUNCTIONS = {"malloc": "allocator", "memcpy": "function", "qsort": "function",
                   "start_thread": "function"}


def escaped(text):
    """A text field of a profile."""
    raw = str(text).encode("utf-8", "surrogateescape")
    return "".join(chr(b) if 32 <= b < 127 and chr(b) not in "\\@" else f"\\x{b:02x}" for b in raw)


class Table(dict):
    """Numbers its rows from 1."""

    def id_of(self, *row):
        return self.setdefault(row, len(self) + 1)


class SmallProfile:
    """A profile under construction. Functions are in `source`, except for a few of libc's."""

    def __init__(self, source="/src/demo.c", **facts):
        self.source = source
        self.facts = {key.replace("_", "-"): value for key, value in facts.items()}
        self.warnings, self.timeline = [], []
        self.files, self.locations, self.functions = Table(), Table(), Table()
        self.contexts, self.values, self.lines = Table(), {}, []
        self.declared, self.objects = {}, Table()
        self.objects.id_of("/src/demo", "aa", 0)
        self.objects.id_of(LIBC, "bb", 0)

    def declare(self, frame, name=None, kind="function", file=None, line=1, within=None):
        """Makes `frame` stand for another function. One `within` an object has no source."""
        place = (1, self.file(file or self.source), line)
        if within:
            place = (self.objects.id_of(within, "cc", 0), 0, 0)
        self.declared[frame] = (name or frame, kind, *place)
        return self

    def file(self, path):
        text = Path(path).read_bytes() if Path(path).is_file() else b""
        return self.files.id_of(escaped(path), len(text), zlib.adler32(text) if text else 0)

    def function(self, frame):
        if frame in KNOWN_FUNCTIONS:
            row = (frame, KNOWN_FUNCTIONS[frame], 2, 0, 0)
        else:
            kind = "inlined" if frame.endswith("_[i]") else "function"
            usual = (frame.removesuffix("_[i]"), kind, 1, self.file(self.source), 1)
            row = self.declared.get(frame, usual)
        name, kind, object_id, file, line = row
        return self.functions.id_of(escaped(name), kind, object_id, 0, file, line), file

    def context(self, stack):
        """`main:7;parse` is parse, called from line 7 of main."""
        parent = call_site = 0
        for frame in stack.split(";"):
            name, _, line = frame.rpartition(":")
            if not line.isdigit():
                name, line = frame, None
            function, file = self.function(name)
            parent = self.contexts.id_of(parent, function, call_site)
            call_site = self.locations.id_of(file, line) if line else 0
        return parent, function, call_site

    def add(self, stack, /, **values):
        """Adds self costs. If the last frame has a line, its instructions are on that line."""
        context, function, location = self.context(stack)
        for key, value in values.items():
            column = self.values.setdefault(key.replace("_", "-"), {})
            column[context] = column.get(context, 0) + value
        if location and "cpu" in values:
            self.lines.append((function, location, values["cpu"]))
        return self

    def add_point(self, instructions, holdings, is_peak=False):
        pairs = [part for stack, held in holdings.items()
                 for part in (self.context(stack)[0], held)]
        self.timeline.append((instructions, sum(holdings.values()), int(is_peak), *pairs))

    def metric_row(self, name):
        usual = (HEAP_UNITS[name], "heap", name) if name in HEAP_UNITS else (name, "", name)
        unit, flags, description = OTHER_METRICS.get(name, usual)
        return name, unit, sum(self.values[name].values()), 0, flags, description

    def write(self, path):
        """Writes the profile, and returns its path."""
        names = sorted(self.values, key=lambda name: name != "cpu")
        sections = {
            "facts": [(key, escaped(value)) for key, value in self.facts.items()],
            "warnings": [(escaped(text),) for text in self.warnings],
            "metrics": map(self.metric_row, names),
            "objects": self.objects,
            "files": self.files, "locations": self.locations, "functions": self.functions,
            "contexts": [(*row, *(self.values[name].get(number, 0) for name in names))
                         for row, number in self.contexts.items()],
            "lines": self.lines, "timeline": self.timeline,
        }
        text = "flamegrind profile 1\n"
        for name, rows in sections.items():
            text += f"@{name}\n" + "".join("\t".join(map(str, row)) + "\n" for row in rows)
        path.write_text(f"{text}@end\t{zlib.adler32(text.encode())}\n")
        return path
