"""Builds a generated program, runs it under the tool and compares every stack with the model's."""

import collections
import re
import shlex
from pathlib import Path

from generator.program import generate
from known_answers import METRICS
from support import run
from support.recordings import plain_name, read_stacks

LEVELS = ["-O0", "-O2", "-O3"]

# When clang merges the code of two inlined calls, its debug info gives that code to neither.
CLANG_FLAGS = ["-mllvm", "-enable-tail-merge=false"]
CLANG_FLAGS += ["-mllvm", "-sink-common-insts=false", "-mllvm", "-hoist-common-insts=false"]

# In a library calls go through the PLT, where x86 has no tail calls.
LINKAGES = {
    "amd64": ["plain", "static", "library", "stripped"],
    "x86": ["plain", "static", "stripped"],
    "arm64": ["plain", "static", "library"],
}

# The program's own frames under which the model knows every call and allocation.
OWN = r"(?:^|;)(?:f\d+|if?\d+_\[i\])"
ALLOCATION = OWN + r";(?:malloc|calloc|realloc|posix_memalign|operator new\[\])$"
MODELLED = {"cpu": r"(?:^|;)burn$", "calls": r"(?:^|;)(?:burn|f\d+)$"}


def offset_names(program):
    """The names behind the frames of the program's stripped copy."""
    listing = run(["nm", "--demangle", "--defined-only", program]).stdout
    rows = (line.split(" ", 2) for line in listing.splitlines())
    return {f"program+{int(address, 16):#x}": plain_name(name) for address, _, name in rows}


def modelled_stacks(folder, metric, names):
    """What the tool found, less the C library's frames before a thread and inside raise."""
    stacks = collections.Counter()
    for stack, value in read_stacks(folder, metric).items():
        stack = ";".join(names.get(frame, frame) for frame in stack.split(";"))
        if re.search(MODELLED.get(metric, ALLOCATION), stack):
            stack = re.sub(r"^(?:(?!f\d+;|burn;)[^;]*;)*?(?=thread_entry;)", "", stack)
            stack = re.sub(r"(?<=run_signal;)(?:(?!f\d+;)[^;]*;)*?(?=\[signal)", "", stack)
            stacks[stack] += value
    return stacks


def without_inlined_frames(costs):
    stacks = collections.Counter()
    for stack, value in costs.items():
        stacks[re.sub(r";\w+_\[i\]", "", stack)] += value
    return stacks


def build(program, linkage, level, target, folder):
    source = Path(folder) / ("program.cpp" if program.cpp else "program.c")
    source.write_text(program.code())
    compiler = shlex.split(target.cxx if program.cpp else target.cc)
    compiler += [level, "-g", "-fno-builtin", "-w"]
    if "clang" in target.tags():
        compiler += CLANG_FLAGS
    compiler += ["-pthread", "-U_FORTIFY_SOURCE", f"-I{Path(__file__).parent}"]
    steps = {
        "plain": [[source, "-o", "program"]],
        "static": [[source, "-static", "-o", "program"]],
        "stripped": [[source, "-DSTRIPPED", "-o", "named"]],
        "library": [[source, "-fPIC", "-shared", "-o", "all.so"], ["./all.so", "-o", "program"]],
    }
    for step in steps[linkage]:
        run(compiler + step, cwd=folder)
    if linkage == "stripped":
        run(["strip", "-o", "program", "named"], cwd=folder)


def faults(seed, level, target, folder):
    """A line for each metric that differs. Odd seeds are C++, and even ones C."""
    program = generate(seed, cpp=bool(seed % 2))
    linkages = LINKAGES[target.architecture]
    linkage = linkages[seed // 2 % len(linkages)]
    build(program, linkage, level, target, folder)
    names = offset_names(Path(folder) / "named") if linkage == "stripped" else {}
    ran = target.run(["-q", "--folded=" + ",".join(METRICS), "./program"], folder)
    if ran.returncode:
        return [f"exit status {ran.returncode}: {ran.stderr[-1500:]}"]
    costs = program.run(tail_calls=level != "-O0").costs
    found = []
    for metric in METRICS:
        if metric == "peak" and not program.has_known_peak():
            continue
        expected = without_inlined_frames(costs[metric]) if names else costs[metric]
        got = modelled_stacks(folder, metric, names)
        wrong = sorted((key for key in expected | got if expected[key] != got[key]), key=len)
        found += [f"{metric}: {key}: expected {expected[key]}, got {got[key]}" for key in wrong[:2]]
    return found
