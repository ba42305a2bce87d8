"""Builds and records the programs in tests/names, and reads a profile's addresses."""

import collections
import json
import os

from support import ROOT, parse_folded, run
from support.recordings import Profile

NAMES = ROOT / "tests" / "names"


def build_game(folder, commands):
    """Runs shell commands that make ./game from $SOURCES."""
    sources = f"{NAMES / 'main.cpp'} {NAMES / 'draw.cpp'}"
    run(["sh", "-ec", commands], cwd=folder, env=os.environ | {"SOURCES": sources})
    return folder / "game"


def record(build, program, *options, name="profile", **settings):
    path = program.parent / name
    build.run_tool("-q", f"--flamegrind-out-file={path}", *options, program, **settings)
    return Profile(path)


def own_stacks(build, path, metric="cpu"):
    """The stacks from main up, as far as they stay in the program."""
    stacks = parse_folded(build.run_program("fold", f"--metric={metric}", path).stdout)
    return {"main" + stack.partition(";main")[2]: value for stack, value in stacks.items()
            if ";main;" in stack + ";" and "_dl_" not in stack
            and ("malloc" not in stack or metric != "cpu")}


class Addresses:
    """What a profile says of one object's addresses. A frame is (name, file's name, line)."""

    def __init__(self, profile, program):
        self.profile = profile
        self.object = str([row[0] for row in profile.rows("objects")].index(str(program)) + 1)
        self.functions = [None, *profile.rows("functions")]
        self.locations = [["0", "0"], *profile.rows("locations")]
        self.files = [[""], *profile.rows("files")]

    def line(self, location):
        file, line = self.locations[int(location)][:2]
        return os.path.basename(self.files[int(file)][0]), int(line)

    def calls(self):
        """Maps each call's offset to the set of its chains of frames, from the innermost out."""
        contexts = [None, *self.profile.rows("contexts")]
        found = collections.defaultdict(set)
        for parent, function, location, *_ in contexts[1:]:
            address = self.locations[int(location)][2:4]
            if address[:1] != [self.object] or self.functions[int(function)][1] == "inlined":
                continue
            chain, is_inlined = [], True
            while is_inlined:
                parent, function, outer_location = contexts[int(parent)][:3]
                is_inlined = self.functions[int(function)][1] == "inlined"
                chain.append((self.functions[int(function)], *self.line(location)))
                location = outer_location
            found[int(address[1])].add(tuple((tuple(row), *line) for row, *line in chain))
        return found

    def instruction_counts(self):
        stretches, counts = self.profile.rows("stretches"), collections.Counter()
        for stretch, _, metric, amount in self.profile.rows("stretch-costs"):
            function, offset, *lengths = map(int, stretches[int(stretch) - 1])
            if metric == "1" and self.functions[function][2] == self.object:
                for length in lengths or [0]:
                    counts[offset] += int(amount)
                    offset += length
        return counts

    def line_counts(self):
        counts = collections.Counter()
        for function, location, *values in self.profile.rows("lines"):
            if self.functions[int(function)][2] == self.object and values:
                counts[self.line(location)] += int(values[0])
        return counts

    def inlined_self_counts(self):
        """By the file and line of the function's declaration."""
        counts = collections.Counter()
        for _, function, _, *values in self.profile.rows("contexts"):
            _, kind, object_, _, file, line = self.functions[int(function)][:6]
            if kind == "inlined" and object_ == self.object and values:
                counts[os.path.basename(self.files[int(file)][0]), int(line)] += int(values[0])
        return +counts


def llvm_frames(program, offsets):
    """Maps each offset to llvm-symbolizer's frames, from the innermost out."""
    text = run(["llvm-symbolizer", "--output-style=JSON", "--no-demangle", f"--obj={program}"],
               input="".join(f"{offset:#x}\n" for offset in offsets)).stdout
    return {int(row["Address"], 16): row["Symbol"] for row in map(json.loads, text.splitlines())}
