"""Runs commands in turn, and takes the median of their CPU time and peak memory."""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]

# What stands before the program. "valgrind" is the one that the build was made for.
TOOLS = {
    "native": [],
    "none": ["valgrind", "--tool=none"],
    "flamegrind": ["valgrind", "--tool=flamegrind"],
    "cachegrind": ["valgrind", "--tool=cachegrind", "--cache-sim=no"],
    "dhat": ["valgrind", "--tool=dhat"],
    "massif": ["valgrind", "--tool=massif"],
    "callgrind": ["valgrind", "--tool=callgrind"],
    "callgrind-stacks": ["valgrind", "--tool=callgrind", "--separate-callers=100"],
    "heaptrack": ["heaptrack"],
}


class Failure(Exception):
    """A command did not succeed, so its time means nothing."""


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


class Bench:
    """The options, the build under measurement, and a scratch folder."""

    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        build = options.build.resolve()
        header = (build / "config.h").read_text()
        self.settings = dict(re.findall(r'^#define (\w+) "(.*)"$', header, re.M))
        self.options = options
        self.scratch = scratch
        self.program = str(build / "bin" / "flamegrind")
        self.environment = {
            "PATH": os.environ["PATH"],
            "PYTHONHASHSEED": "0",
            "VALGRIND_LIB": str(build / "libexec" / "flamegrind"),
        }

    def describe_machine(self) -> str:
        model = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.M)
        return (f"{model[1] if model else os.uname().machine}, {os.cpu_count()} cores, "
                f"Valgrind {self.settings['FG_VALGRIND_VERSION']}. Medians of "
                f"{self.options.repeats} runs, and of {self.options.peer_repeats} for peers.")

    def under(self, tool: str, *arguments: str) -> list[str]:
        """The command that runs a program, which may follow further options, under a tool."""
        launcher = self.settings["FG_VALGRIND"]
        words = [launcher if word == "valgrind" else word for word in TOOLS[tool]]
        return [*words, *(self.options.option if tool == "flamegrind" else []), *arguments]

    def run(self, command: list[str]) -> Cost:
        """Runs a command in an empty folder. The cost includes that of its children."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            errors = Path(folder) / "errors"
            with open(errors, "wb") as error_file:
                process = subprocess.Popen(command, cwd=folder, env=self.environment,
                                           stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                                           stderr=error_file)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode:
                raise Failure(f"{' '.join(command)} ended with {process.returncode}:\n"
                              + errors.read_text(errors="replace")[-2000:])
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    def compare(self, commands: dict[str, list[str]], peers: tuple[str, ...] = (),
                factor: int = 1) -> dict[str, Cost]:
        """Runs the commands in turn, so that a change in the machine's speed touches them all.

        Those named in peers get the peers' repeats. The factor multiplies the repeats.
        """
        wanted = {
            name: factor * (self.options.peer_repeats if name in peers else self.options.repeats)
            for name in commands
        }
        costs: dict[str, list[Cost]] = {name: [] for name in commands}
        for turn in range(max(wanted.values())):
            for name in (name for name in commands if turn < wanted[name]):
                costs[name].append(self.run(commands[name]))
        medians = {name: Cost(*map(statistics.median, zip(*runs))) for name, runs in costs.items()}
        progress = ", ".join(f"{name} {cost.seconds:.2f} s" for name, cost in medians.items())
        print(f"  {progress}", file=sys.stderr, flush=True)
        return medians
