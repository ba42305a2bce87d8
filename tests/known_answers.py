#!/usr/bin/python3
"""Builds the known-answer programs and checks the tool against them. See cases/README.md."""

import argparse
import contextlib
import dataclasses
import fnmatch
import os
import re
import resource
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from support import run
from support.recordings import Profile, profile_paths, read_stacks, total

FOLDER = Path(__file__).resolve().parent / "cases"
METRICS = ["cpu", "calls", "alloc", "allocs", "peak", "live"]


@dataclasses.dataclass
class Target:
    """How to build programs for one architecture and run them under the tool."""

    launcher: list  # Valgrind's options and the program are appended
    environment: dict  # added to that of the run
    architecture: str = "amd64"
    cc: str = "gcc"  # a shell command, such as "gcc -m32"
    cxx: str = "g++"
    emulated: bool = False
    namer: Path | None = None  # the flamegrind program, for a tool that has no companion

    def tags(self):
        compiler = "clang" if "clang" in self.cc else "gcc"
        return {self.architecture, compiler, "emulated" if self.emulated else "native"}

    def run(self, arguments, folder, **options):
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        ran = subprocess.run(
            [*self.launcher, "--tool=flamegrind", *map(str, arguments)],
            cwd=folder,
            env=os.environ | self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=600,
            **options,
        )
        for profile in profile_paths(folder) if self.namer else []:
            run([self.namer, "symbolize", "-o", profile, profile])
            for folded in profile.parent.glob(f"{profile.name}.*.folded"):
                if folded.name.count(".") == profile.name.count(".") + 2:
                    run([self.namer, "fold", f"--metric={folded.suffixes[-2][1:]}", "-o", folded,
                         profile])
        return ran


def satisfied(condition, tags):
    return all(tags & set(choices.split(",")) for choices in condition.split())


@dataclasses.dataclass
class Case:
    source: Path
    variant: str = ""
    variant_text: str = ""

    @property
    def name(self):
        return "_".join(filter(None, (self.source.stem, self.variant)))

    def directives(self, name, tags):
        pattern = rf"^// {name}(?:\[(.*?)\])?:? (.*)$"
        found = re.findall(pattern, self.source.read_text(), re.M)
        return [text for condition, text in found if satisfied(condition, tags | {self.variant})]

    def applies(self, tags):
        """Whether it can run on a target with those tags."""
        return all(satisfied(condition, tags) for condition in self.directives("only", tags))

    def build(self, target, folder):
        """Returns the program's path."""
        program = Path(folder) / "program"
        paths = {"SRC": str(self.source), "DIR": str(self.source.parent), "OUT": str(program)}
        environment = os.environ | paths | {"CC": target.cc, "CXX": target.cxx}
        for command in self.directives("build", target.tags()):
            command = command.replace("$VARIANT", self.variant_text)
            built = subprocess.run(
                command, shell=True, cwd=folder, env=environment, capture_output=True, text=True
            )
            needs = self.directives("needs", target.tags())
            assert built.returncode == 0, f"does not build (needs {needs}): {built.stderr[:2000]}"
        return program

    def faults(self, target, folder):
        """Builds and runs it in an empty folder. Returns a line for each thing that is wrong."""
        tags = target.tags()
        flags = shlex.split(" ".join(self.directives("flags", tags)))
        program = self.build(target, folder)
        ran = target.run(["-q", "--folded=" + ",".join(METRICS), *flags, program], folder)

        faults = []
        status = 128 - ran.returncode if ran.returncode < 0 else ran.returncode
        if [str(status)] != (self.directives("exit", tags) or ["0"]):
            faults.append(f"exit status {status}: {ran.stderr[-1500:]}")
        profiles = [Profile(path) for path in profile_paths(folder)]
        if [str(len(profiles))] != (self.directives("processes", tags) or ["1"]):
            faults.append(f"{len(profiles)} profiles")
        stacks = {metric: read_stacks(folder, metric) for metric in METRICS}
        for metric in METRICS:
            stated = sum(profile.totals[metric] for profile in profiles)
            if stacks[metric].total() != stated:
                faults.append(f"{metric}: folded {stacks[metric].total()}, but total {stated}")
        return faults + missed(self.directives("expect", tags), stacks)


def missed(expectations, stacks):
    faults = [] if expectations else ["no expectations"]
    for expectation in expectations:
        metric, pattern, value = re.fullmatch(r"([\w-]+): (.*) (\d+)", expectation).groups()
        got = total(stacks[metric], pattern)
        if got != int(value):
            faults.append(f"{metric}: {pattern}: expected {value}, got {got}")
    return faults


def all_cases():
    cases = []
    for source in sorted(FOLDER.iterdir()):
        if source.suffix in (".c", ".cpp", ".rs"):
            variants = re.findall(r"^// variant (\w+): ?(.*)$", source.read_text(), re.M)
            cases += [Case(source, *variant) for variant in variants] or [Case(source)]
    return cases


def case_named(name):
    (case,) = (case for case in all_cases() if case.name == name)
    return case


def target_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--valgrind-lib", default=os.environ.get("VALGRIND_LIB", ""))
    parser.add_argument("--launcher", default="valgrind", help="a command, split as a shell would")
    parser.add_argument("--architecture", choices=("amd64", "x86", "arm64"), default="amd64")
    parser.add_argument("--namer", type=Path, help="the flamegrind program, for a cross-built tool")
    parser.add_argument("--cc", default="gcc", help="the C compiler; the C++ one follows from it")
    parser.add_argument("--keep", type=Path, help="leave programs and profiles in this folder")
    return parser


def parsed_target(options):
    cc = options.cc + (" -m32" if options.architecture == "x86" else "")
    return Target(
        shlex.split(options.launcher),
        {"VALGRIND_LIB": os.path.abspath(options.valgrind_lib)} if options.valgrind_lib else {},
        options.architecture,
        cc,
        re.sub(r"\bclang\b", "clang++", re.sub(r"\bgcc\b", "g++", cc, count=1), count=1),
        "qemu" in options.launcher,
        options.namer and options.namer.resolve(),
    )


def scratch_folder(keep, name):
    if not keep:
        return tempfile.TemporaryDirectory()
    keep.mkdir(parents=True, exist_ok=True)
    return contextlib.nullcontext(tempfile.mkdtemp(prefix=name + ".", dir=keep.resolve()))


def main():
    parser = target_parser(__doc__)
    parser.add_argument("names", nargs="*", default=["*"], help="names or globs of cases")
    options = parser.parse_args()
    target = parsed_target(options)
    cases = [
        case
        for case in all_cases()
        if case.applies(target.tags())
        and any(fnmatch.fnmatch(case.name, name) for name in options.names)
    ]
    failed = 0
    for case in cases:
        with scratch_folder(options.keep, case.name) as folder:
            try:
                faults = case.faults(target, folder)
            except (AssertionError, subprocess.TimeoutExpired) as error:
                faults = [str(error)]
        failed += bool(faults)
        print("\n       ".join([("FAIL " if faults else "ok   ") + case.name, *faults]), flush=True)
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
