"""Records programs in other languages, and asks about their profiles."""

import os
import re

import pytest

from support import ROOT, parse_folded
from support.recordings import Profile

PROGRAMS = ROOT / "tests" / "runtimes"
QUICK = ("--folded=none", "--leak-check=no", "--read-inline-info=no", "--flamegrind-out-file=p")


def from_conda(package, version, program=None):
    """A word of a command: a program that scripts/test installs if it has micromamba.

    Without it, a test that runs the program fails in CI, and is skipped elsewhere.
    """
    path = ROOT / "build" / f"{package}-{version}" / "bin" / (program or package)

    class Word:
        def __str__(self):
            if not path.exists() and not os.environ.get("CI"):
                pytest.skip(f"{package} {version} needs micromamba")
            return str(path)

    return Word()


def line_of(source, comment):
    """The number of the line that ends in the comment."""
    lines = (PROGRAMS / source).read_text().splitlines()
    return next(i for i, line in enumerate(lines, 1) if line.endswith(comment))


class Recording:
    """The profile `p` in a folder."""

    def __init__(self, build, folder):
        self.build, self.folder = build, folder

    def ask(self, command, *options):
        return self.build.run_program(command, *options, "p", cwd=self.folder)

    def stacks(self, metric, *options):
        return parse_folded(self.ask("fold", f"--metric={metric}", *options).stdout)

    def script_calls(self, *options):
        return self.stacks("calls", "--frames=script", *options)

    def calls_by_function(self):
        """(name, file, calls) for each stack that ends in a script's function."""
        profile = Profile(self.folder / "p")
        files, functions = profile.rows("files"), profile.rows("functions")
        for _, function, _, *values in profile.rows("contexts"):
            name, kind, _, _, file, *_ = functions[int(function) - 1]
            if kind == "script":
                yield name, files[int(file) - 1][0], profile.value(values, "calls")

    def costs_of_lines(self, function, *comments):
        """What annotate gives the lines that end in these comments."""
        listing = self.ask("annotate", f"--focus={function}").stdout
        return [int(re.search(rf"([\d,]+) .* {comment}$", listing, re.M)[1].replace(",", ""))
                for comment in comments]


def ending_in(stacks, *frames):
    """The sum over the stacks that end in these frames."""
    return sum(count for stack, count in stacks.items()
               if tuple(stack.split(";")[-len(frames):]) == frames)
