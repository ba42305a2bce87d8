"""Builds and records the programs in tests/programs, which talk to the tool."""

import pytest

from support import ROOT
from support.recordings import Profile, folded_lines, plain_name, profile_paths, total

PROGRAMS = ROOT / "tests" / "programs"

# Static, because most of a short run's time goes to reading the C library's debug information.
FLAGS = ("-static", "-pthread", f"-I{ROOT / 'flamegrind'}")

# For a fixture's parameters: the compiler's flags for each architecture that runs here.
ARCHITECTURES = [pytest.param((), id="native"),
                 pytest.param(("-m32",), id="x86", marks=pytest.mark.cross)]


class Recording(Profile):
    """A profile with its folded files."""

    def stacks(self, metric):
        stacks = {}
        for stack, value in folded_lines(self.folded(metric)):
            plain = ";".join(map(plain_name, stack.split(";")))
            stacks[plain] = stacks.get(plain, 0) + value
        return stacks

    def total(self, metric, pattern):
        """The sum of the stacks that end in a pattern, as cases/README.md describes it."""
        return total(self.stacks(metric), pattern)


def recordings(folder):
    """A run's profiles by name: a snapshot's own name or number, "parent" and "child"."""
    profiles = [Recording(path) for path in profile_paths(folder)]
    pids = {profile.facts["pid"] for profile in profiles}

    def name(profile):
        if profile.facts["trigger"] == "snapshot":
            return profile.facts.get("snapshot", int(profile.path.name.rpartition("-")[2]))
        return "child" if profile.facts["parent-pid"] in pids else "parent"

    return {name(profile): profile for profile in profiles}


def line_of(source, text):
    """The number of the one line of a program that contains the text."""
    lines = (PROGRAMS / source).read_text().split("\n")
    (number,) = [number for number, line in enumerate(lines, 1) if text in line]
    return number
