"""Includes run one way, only tool/ knows Valgrind, and its tests run on each Valgrind."""

import collections
import graphlib
import re
from pathlib import PurePath

import pytest

from support import ROOT

SOURCES = ROOT / "flamegrind"
# What each folder stands on. It may also include whatever those stand on.
STANDS_ON = {
    "base": [],
    "profile": ["base"],
    "track": ["profile"],
    "tool": ["track"],
    "read": ["profile"],
    "transform": ["read"],
    "symbolize": ["transform"],
    "query": ["transform"],
    "report": ["query"],
    "export": ["query"],
    "render": ["query"],
    "run": ["symbolize", "report", "render"],
    "cli": ["run", "export"],
}
MAY_INCLUDE = {}
for folder, below in STANDS_ON.items():
    MAY_INCLUDE[folder] = {folder}.union(*(MAY_INCLUDE[name] for name in below))
FREESTANDING = {"base", "profile", "track"}
FREESTANDING_HEADERS = {"limits.h", "stdarg.h", "stdbool.h", "stddef.h", "stdint.h"}


def allowed(path, header):
    layer, included_layer = path.split("/")[0], header.split("/")[0]
    if ".." in header:
        return False
    is_freestanding = layer in FREESTANDING and not path.startswith("base/hosted/")
    if header.startswith("base/hosted/") and (is_freestanding or layer == "tool"):
        return False
    if included_layer in MAY_INCLUDE:
        return included_layer in MAY_INCLUDE[layer]
    if re.match(r"(valgrind/|pub_tool_|libvex)", header):
        return layer == "tool"
    if is_freestanding:
        return header in FREESTANDING_HEADERS
    return True


@pytest.mark.parametrize("path, header", [
    ("base/map.c", "profile/tree.h"),
    ("read/load.c", "render/svg.h"),
    ("render/page.c", "report/table.h"),
    ("profile/tree.c", "base/hosted/messages.h"),
    ("cli/run.c", "track/stack.h"),
    ("cli/run.c", "../tool/options.h"),
    ("track/heap/heap.c", "pub_tool_basics.h"),
    ("profile/write.c", "stdio.h"),
])
def test_a_wrong_include_is_refused(path, header):
    assert not allowed(path, header)


def test_includes_run_one_way():
    includes = [
        (str(path.relative_to(SOURCES)), header)
        for path in SOURCES.glob("*/**/*.[ch]")
        for header in re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', path.read_text(), re.M)
    ]
    assert ("base/array.c", "base/array.h") in includes
    assert [include for include in includes if not allowed(*include)] == []


def lacks_marker(text):
    """Whether a file of tests runs the tool, and has no test that runs on each Valgrind."""
    runs_tool = re.search(r"\.run_tool\(|^def \w+\([^)]*\bvalgrind\b", text, re.M)
    return bool(runs_tool) and not re.search(r"pytest\.mark\.(valgrind|cross)\b", text)


def test_tests_of_the_tool_are_marked():
    assert lacks_marker("def test_it(tmp_path, valgrind):\n")
    unmarked = {path.name for path in ROOT.glob("tests/**/test_*.py")
                if "node_modules" not in path.parts and lacks_marker(path.read_text())}
    assert unmarked == {"test_packaging.py"}  # it packages the system's Valgrind


def parts_of_the_tool(part_of):
    """Maps each part to those that it includes."""
    graph = collections.defaultdict(set)
    for path in SOURCES.glob("tool/**/*.[ch]"):
        part = part_of(path.relative_to(SOURCES / "tool"))
        for header in re.findall(r'^#include "tool/(.*\.h)"', path.read_text(), re.M):
            graph[part] |= {part_of(PurePath(header))} - {part}
    return graph


@pytest.mark.parametrize("part_of", [
    lambda path: str(path.with_suffix("")),
    lambda path: path.parts[0].partition(".")[0],
], ids=["files", "folders"])
def test_the_tool_has_no_circle(part_of):
    graph = parts_of_the_tool(part_of)
    assert "state" in graph["threads"]
    graphlib.TopologicalSorter(graph).prepare()
    graph["state"].add("threads")
    with pytest.raises(graphlib.CycleError):
        graphlib.TopologicalSorter(graph).prepare()
