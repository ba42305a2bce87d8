"""Writes and reads the profile format from its specification, for tests with known answers."""

import re
import zlib

UNITS = {"cpu": "instructions", "calls": "calls", "allocs": "allocations"}
FRAME = re.compile(r"(?P<name>.*?)(?P<inlined>_\[i\])?(@(?P<line>\d+))?")


def seal(body):
    """Ends a profile's text with its checksum."""
    return f"{body}@end\t{zlib.adler32(body.encode())}\n"


def unseal(text):
    return text[:text.rindex("@end")]


class Table(dict):
    """Numbers rows from 1 as they are first asked for."""

    def __missing__(self, key):
        self[key] = len(self) + 1
        return self[key]


def make_profile(stacks, metrics=("cpu",), facts=None, warnings=(), lines=None, timeline=()):
    """The text of a profile of demo.c, in which every function starts at line 1.

    `stacks` maps "main;parse@12;peek_[i]@30" to a value for each metric; parse is called from line
    12. `lines` maps "parse@31" likewise. A point is (instructions, live, is_peak, {stack: bytes}).
    """
    functions, locations, contexts = Table(), Table(), Table()

    def function_and_location(text):
        frame = FRAME.fullmatch(text)
        function = functions[frame["name"], "inlined" if frame["inlined"] else "function"]
        return function, locations[frame["line"]] if frame["line"] else 0

    def context(stack):
        row = 0
        for frame in stack.split(";"):
            row = contexts[(row, *function_and_location(frame))]
        return row

    values = {context(stack): row for stack, row in stacks.items()}
    line_rows = [(*function_and_location(line), *row) for line, row in (lines or {}).items()]
    totals = [sum(row[i] for row in values.values() if i < len(row)) for i in range(len(metrics))]
    points = [(*point[:3], *(n for stack, held in point[3].items() for n in (context(stack), held)))
              for point in timeline]
    sections = {
        "facts": (facts or {}).items(),
        "warnings": [[warning] for warning in warnings],
        "metrics": [(name, UNITS.get(name, "bytes"), total, 0, "", name)
                    for name, total in zip(metrics, totals)],
        "objects": [("/opt/demo", "5d41", 0)],
        "files": [("/opt/demo.c", 0, 0)],
        "locations": [(1, line) for line in locations],
        "functions": [(name, kind, 1, 0, 1, 1) for name, kind in functions],
        "contexts": [(*key, *values.get(row, ())) for key, row in contexts.items()],
        "lines": line_rows,
        "timeline": points,
    }
    body = "flamegrind profile 1\n"
    for name, rows in sections.items():
        body += f"@{name}\n" + "".join("\t".join(map(str, row)) + "\n" for row in rows)
    return seal(body)


class ParsedProfile:
    """A profile's sections, with stacks and lines spelled as make_profile takes them."""

    def __init__(self, text):
        assert seal(unseal(text)) == text
        self.sections = {}
        for line in unseal(text).split("\n")[1:-1]:
            if line.startswith("@"):
                rows = self.sections[line[1:]] = []
            else:
                rows.append(line.split("\t"))
        self.facts = dict(self.sections["facts"])
        self.warnings = [row[0] for row in self.sections["warnings"]]
        self.totals = {row[0]: int(row[2]) for row in self.sections["metrics"]}
        self.stacks = [""]
        for parent, function, location, *_ in self.sections["contexts"]:
            below = self.stacks[int(parent)]
            self.stacks.append(below + ";" * bool(below) + self.frame(function, location))

    def frame(self, function, location):
        name, kind, *_ = self.sections["functions"][int(function) - 1]
        line = f"@{self.sections['locations'][int(location) - 1][1]}" if int(location) else ""
        return name + "_[i]" * (kind == "inlined") + line

    def lines(self):
        return {self.frame(*row[:2]): tuple(map(int, row[2:]))
                for row in self.sections["lines"] if row[2:]}

    def timeline(self):
        points = [list(map(int, row)) for row in self.sections["timeline"]]
        return [(*row[:3], {self.stacks[id]: held for id, held in zip(row[3::2], row[4::2])})
                for row in points]
