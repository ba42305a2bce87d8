"""Reads what the tool wrote, without any of the project's own code."""

import collections
import re
from pathlib import Path


def plain_name(frame):
    """Drops a C++ parameter list and keeps the mark of an inlined frame."""
    mark = "_[i]" if frame.endswith("_[i]") else ""
    return re.sub(r"(?<=[^:])\(.*", "", frame.removesuffix(mark)) + mark


def folded_lines(path):
    with open(path, encoding="utf-8", newline="\n") as lines:
        for line in lines:
            stack, value = line.rsplit(" ", 1)
            yield stack, int(value)


def read_stacks(folder, metric):
    """The sum of a folder's folded files for one metric, with plain names."""
    stacks = collections.Counter()
    names = {}
    for path in Path(folder).glob(f"*.{metric}.folded"):
        for stack, value in folded_lines(path):
            frames = stack.split(";")
            names.update((frame, plain_name(frame)) for frame in set(frames) - names.keys())
            stacks[";".join(map(names.get, frames))] += value
    return stacks


def total(stacks, pattern):
    """The sum of the stacks that end in a pattern, as cases/README.md describes it."""
    parts = pattern.split(";")
    expression = "".join(map(frame_expression, parts)) + "$"
    needed = [part for part in parts if part not in ("...", "^") and "*" not in part]
    return sum(
        value
        for stack, value in stacks.items()
        if all(name in stack for name in needed) and re.search(expression, ";" + stack)
    )


def frame_expression(part):
    special = {"...": "(?:;[^;]*)*", "^": "^"}
    return special.get(part) or ";" + re.escape(part).replace(r"\*", "[^;]*") + "(?=;|$)"


def profile_paths(folder):
    paths = Path(folder).glob("flamegrind.out.*")
    return sorted(path for path in paths if path.suffix != ".folded")


class Profile:
    """The sections of a profile, as rows of fields. Rows are numbered from 1."""

    def __init__(self, path):
        self.path = Path(path)
        body, _, end = self.path.read_text(encoding="utf-8").rpartition("\n@end")
        assert body.startswith("flamegrind profile 1\n") and end.endswith("\n")
        self.texts = dict(part.partition("\n")[::2] for part in body.split("\n@")[1:])
        self.facts = dict(self.rows("facts"))
        self.warnings = [row[0] for row in self.rows("warnings")]
        self.totals = {row[0]: int(row[2]) for row in self.rows("metrics")}

    def rows(self, section):
        return [line.split("\t") for line in self.texts.get(section, "").split("\n") if line]

    def context_count(self):
        return self.texts["contexts"].count("\n") + 1

    def folded(self, metric):
        return Path(f"{self.path}.{metric}.folded")

    def folded_total(self, metric):
        return sum(value for _, value in folded_lines(self.folded(metric)))

    def value(self, values, metric):
        column = list(self.totals).index(metric)
        return int(values[column]) if column < len(values) else 0

    def names(self):
        return [None] + [plain_name(row[0]) for row in self.rows("functions")]

    def places(self):
        """(base name of the file, line) for each location."""
        files = [None] + [Path(row[0]).name for row in self.rows("files")]
        rows = self.rows("locations")
        return [None] + [(files[int(file)], int(line)) for file, line, *_ in rows]

    def by_line(self, metric):
        """{(function, file, line): self cost}"""
        names, places = self.names(), self.places()
        costs = collections.Counter()
        for function, location, *values in self.rows("lines"):
            costs[names[int(function)], *places[int(location)]] += self.value(values, metric)
        return +costs

    def by_call_site(self, metric):
        """{stack: self cost}, where each frame is followed by the line that called it, as f@12."""
        names, places = self.names(), self.places()
        stacks = [""]
        costs = collections.Counter()
        for parent, function, location, *values in self.rows("contexts"):
            line = places[int(location)][1] if int(location) else 0
            stacks.append(f"{stacks[int(parent)]};{names[int(function)]}@{line}")
            costs[stacks[-1][1:]] += self.value(values, metric)
        return +costs


def only_profile(folder):
    (path,) = profile_paths(folder)
    return Profile(path)


def cachegrind_totals(valgrind, folder, *arguments, **options):
    flags = ["--vex-guest-chase=no", "--cache-sim=no", "--cachegrind-out-file=cachegrind.%p"]
    valgrind(*flags, *arguments, tool="cachegrind", **options)
    texts = (path.read_text(errors="replace") for path in folder.glob("cachegrind.*"))
    return [int(re.search(r"^summary: (\d+)", text, re.M)[1]) for text in texts]
