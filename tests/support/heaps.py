"""Heap figures by stack, from the tool and from Memcheck."""

import collections
import functools
import re
from xml.etree import ElementTree

from support import ROOT
from support.recordings import only_profile, total

PROGRAMS = ROOT / "tests" / "heap"
CLASSES = ["definitely-lost", "indirectly-lost", "possibly-lost", "still-reachable"]


@functools.cache
def stacks_of(profile, metric):
    """{stack: value}, with plain names."""
    stacks = collections.Counter()
    for stack, value in profile.by_call_site(metric).items():
        stacks[re.sub(r"@\d+(?=;|$)", "", stack)] += value
    return stacks


def figures(profile, pattern, *metrics):
    """Each metric's sum over the stacks that end in a pattern."""
    return tuple(total(stacks_of(profile, metric), pattern) for metric in metrics)


def record(valgrind, folder, *arguments, **options):
    valgrind("--folded=none", *arguments, **options)
    return only_profile(folder)


def classes(profile, functions):
    """The bytes in each class, for the blocks that each function allocated itself."""
    return {name: figures(profile, f"{name};*", *CLASSES) for name in functions}


def memcheck_classes(valgrind, folder, program, functions):
    kinds = ["Leak_DefinitelyLost", "Leak_IndirectlyLost", "Leak_PossiblyLost",
             "Leak_StillReachable"]
    report = folder / "memcheck.xml"
    # The dynamic linker keeps the cycles that it took, some 70 million, and Memcheck's heap usually
    # lies at just such addresses. At 8 GiB no number that varies passes for a pointer.
    valgrind("--leak-check=full", "--show-leak-kinds=all", "--xml=yes", f"--xml-file={report}",
             "--aspace-minaddr=0x200000000", program, tool="memcheck")
    found = collections.Counter()
    for error in ElementTree.parse(report).iter("error"):
        if error.findtext("kind") in kinds:
            text = error.findtext("xwhat/text")
            size = re.search(r"\(([\d,]+) direct", text) or re.match(r"([\d,]+)", text)
            caller = error.findall("stack/frame")[1].findtext("fn", "").removesuffix("()")
            found[caller, error.findtext("kind")] += int(size[1].replace(",", ""))
    return {name: tuple(found[name, kind] for kind in kinds) for name in functions}
