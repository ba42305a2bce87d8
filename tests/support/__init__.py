"""What the tests share: the build under test, running commands, and reading folded text."""

import collections
import functools
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORKLOADS = ROOT / "tests" / "workloads"


def run(command, status=0, **options):
    """Runs a command, captures its output as text, and checks its exit status (None: any).

    A death by signal N has the status -N. Pass text=False for bytes. Other options are those
    of subprocess.run. The time limit only ends a hang.
    """
    defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300}
    if options.get("text", True):
        defaults.update(text=True, encoding="utf-8", errors="surrogateescape")
    if "input" not in options:
        defaults["stdin"] = subprocess.DEVNULL
    words = [os.fspath(word) if isinstance(word, (bytes, Path)) else str(word) for word in command]
    done = subprocess.run(words, **{**defaults, **options})
    assert status in (None, done.returncode), (
        f"{words} exited with {done.returncode}, not {status}:\n"
        f"{(done.stdout or '')[-2000:]}\n{(done.stderr or '')[-4000:]}"
    )
    return done


def parse_folded(text):
    """Maps each stack of canonical folded text, as its `a;b;c` string, to its count."""
    stacks = collections.Counter()
    for line in filter(None, text.split("\n")):
        stack, count = line.rsplit(" ", 1)
        stacks[stack] += int(count)
    return stacks


class Build:
    """A build folder. It has bin/ and libexec/ as an installation does."""

    def __init__(self, folder):
        self.folder = Path(folder).resolve()
        self.program = self.folder / "bin" / "flamegrind"
        self.valgrind_lib = self.folder / "libexec" / "flamegrind"
        self.valgrind = Path(self.setting("FG_VALGRIND"))
        self.valgrind_version = self.setting("FG_VALGRIND_VERSION")
        self.platform = self.setting("FG_VALGRIND_PLATFORM")

    def setting(self, macro):
        """The value of a string macro in config.h."""
        header = (self.folder / "config.h").read_text()
        return re.search(rf'^#define {macro} "(.*)"$', header, re.M)[1]

    def environment(self, **variables):
        """The environment in which self.valgrind finds the tool."""
        return {**os.environ, "VALGRIND_LIB": str(self.valgrind_lib), **variables}

    def run_program(self, *arguments, **options):
        """Runs `flamegrind ARGUMENT...`. The options are those of run()."""
        return run([self.program, *arguments], **options)

    def run_tool(self, *arguments, tool="flamegrind", env=None, **options):
        """Runs `valgrind --tool=TOOL ARGUMENT...`, with env added to the environment."""
        command = [self.valgrind, f"--tool={tool}", *arguments]
        return run(command, env=self.environment(**(env or {})), **options)


@functools.cache
def build_under_test():
    """The folder that FLAMEGRIND_BUILD names; by default, the one that scripts/test builds."""
    return Build(os.environ.get("FLAMEGRIND_BUILD", ROOT / "build" / "test"))
