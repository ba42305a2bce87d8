"""Builds a generated program, runs it under the tool and compares every stack with the model's."""

import collections
import re
import shlex
import subprocess
from pathlib import Path

from generator.program import generate
from known_answers import METRICS
from support.recordings import read_stacks

LEVELS = ["-O0", "-O2", "-O3"]

# The program's own frames under which the model knows every call and allocation.
OWN = r"(?:^|;)(?:f\d+|if?\d+_\[i\])"
ALLOCATION = OWN + r";(?:malloc|calloc|realloc|posix_memalign|operator new\[\])$"
MODELLED = {"cpu": r"(?:^|;)burn$", "calls": r"(?:^|;)(?:burn|f\d+)$"}


def modelled_stacks(folder, metric):
    """What the tool found, less the C library's frames before a thread and inside raise."""
    stacks = collections.Counter()
    for stack, value in read_stacks(folder, metric).items():
        if re.search(MODELLED.get(metric, ALLOCATION), stack):
            stack = re.sub(r"^(?:(?!f\d+;|burn;)[^;]*;)*?(?=thread_entry;)", "", stack)
            stacks[re.sub(r"(?<=run_signal;)(?:(?!f\d+;)[^;]*;)*?(?=\[signal)", "", stack)] += value
    return stacks


def build(program, seed, level, target, folder):
    source = Path(folder) / ("program.cpp" if program.cpp else "program.c")
    source.write_text(program.code())
    compiler = shlex.split(target.cxx if program.cpp else target.cc)
    compiler += [level, "-gdwarf-4" if "clang" in target.tags() else "-g", "-fno-builtin", "-w"]
    compiler += ["-pthread", "-U_FORTIFY_SOURCE", f"-I{Path(__file__).parent}"]
    # In a library calls go through the PLT, where x86 has no tail calls.
    linkages = ["plain", "static"] + ["library"] * (target.architecture != "x86")
    steps = {
        "plain": [[source, "-o", "program"]],
        "static": [[source, "-static", "-o", "program"]],
        "library": [[source, "-fPIC", "-shared", "-o", "all.so"], ["./all.so", "-o", "program"]],
    }
    for step in steps[linkages[seed // 2 % len(linkages)]]:
        subprocess.run(compiler + step, cwd=folder, check=True)


def faults(seed, level, target, folder):
    """A line for each metric that differs. Odd seeds are C++, and even ones C."""
    program = generate(seed, cpp=bool(seed % 2))
    build(program, seed, level, target, folder)
    ran = target.run(["-q", "--folded=" + ",".join(METRICS), "./program"], folder)
    if ran.returncode:
        return [f"exit status {ran.returncode}: {ran.stderr[-1500:]}"]
    costs = program.run(tail_calls=level != "-O0").costs
    found = []
    for metric in METRICS:
        if metric == "peak" and not program.has_known_peak():
            continue
        expected, got = +costs[metric], modelled_stacks(folder, metric)
        wrong = sorted((key for key in expected | got if expected[key] != got[key]), key=len)
        found += [f"{metric}: {key}: expected {expected[key]}, got {got[key]}" for key in wrong[:2]]
    return found
