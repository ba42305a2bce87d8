"""Runs commands side by side, and takes the median of their CPU time and peak memory."""

import argparse
import os
import re
import statistics
import sys
from pathlib import Path

from benchmark.turns import Cost, take_turns

ROOT = Path(__file__).resolve().parents[2]

# What stands before the program. "valgrind" is the one that the build was made for.
TOOLS = {
    "native": [],
    "none": ["valgrind", "--tool=none"],
    "flamegrind": ["valgrind", "--tool=flamegrind"],
    "flamegrind-vex": ["valgrind", "--tool=flamegrind", "--codegen=vex"],
    "flamegrind-off": ["valgrind", "--tool=flamegrind", "--collect-atstart=no"],
    "cachegrind": ["valgrind", "--tool=cachegrind", "--cache-sim=no"],
    "dhat": ["valgrind", "--tool=dhat"],
    "massif": ["valgrind", "--tool=massif"],
    "callgrind": ["valgrind", "--tool=callgrind"],
    "callgrind-stacks": ["valgrind", "--tool=callgrind", "--separate-callers=100"],
    "heaptrack": ["heaptrack"],
}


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

    def run(self, command: list[str]) -> None:
        take_turns({"": command}, {}, self.environment, self.scratch)

    def compare(self, commands: dict[str, list[str]], peers: tuple[str, ...] = (),
                factor: int = 1) -> dict[str, Cost]:
        """Runs the commands by turns, so that a change in the machine's speed touches them all.

        Those named in peers get the peers' repeats. The factor multiplies the repeats.
        """
        wanted = {
            name: factor * (self.options.peer_repeats if name in peers else self.options.repeats)
            for name in commands
        }
        costs: dict[str, list[Cost]] = {name: [] for name in commands}
        for repeat in range(max(wanted.values())):
            chosen = {name: commands[name] for name in commands if repeat < wanted[name]}
            expected = {name: costs[name][-1].seconds for name in chosen if repeat}
            for name, cost in take_turns(chosen, expected, self.environment, self.scratch).items():
                costs[name].append(cost)
        medians = {name: Cost(*map(statistics.median, zip(*runs))) for name, runs in costs.items()}
        progress = ", ".join(f"{name} {cost.seconds:.2f} s" for name, cost in medians.items())
        print(f"  {progress}", file=sys.stderr, flush=True)
        return medians
