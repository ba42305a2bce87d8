"""Limits without a baseline, new costs, and a figure for each test and benchmark."""

import os
import re
from xml.etree import ElementTree

import pytest

from support import ROOT, run
from support.reports import as_json, as_text, picked
from support.small_profiles import SmallProfile

GATE = ROOT / "tests" / "gate"
RECIPES = dict(re.findall(r"^### ([^\n]*)\n.*?```sh\n(.*?)```", (ROOT / "docs/ci.md").read_text(),
                          re.M | re.S))


def write(path, stacks, metric="cpu"):
    profile = SmallProfile()
    for stack, value in stacks.items():
        profile.add(stack, **{metric: value})
    return profile.write(path)


def follow(recipe, build, folder, *arguments):
    path = os.pathsep.join([str(build.program.parent), str(build.valgrind.parent),
                            os.environ["PATH"]])
    return run(["sh", "-ec", RECIPES[recipe], "recipe", *arguments], cwd=folder,
               env=build.environment(PATH=path)).stdout


def rows(flamegrind, pattern, *arguments):
    found = as_json(flamegrind, "report", f"--each={pattern}", *arguments)["each"]
    return {row["name"]: row for row in found}


def test_a_maximum_needs_no_baseline(flamegrind, tmp_path):
    current = write(tmp_path / "a", {"main:1;parse:2;malloc": 1024, "main:2;malloc": 7}, "alloc")
    flamegrind("check", "--max=alloc@parse=1K", "--max=alloc=1031", current)
    result = as_json(flamegrind, "check", "--max=alloc@parse=1023", current, status=1)
    assert picked(result["limits"], "before", "after", "passed") == [(None, 1024, False)]
    assert "percentage" in flamegrind("check", "--max=alloc=5%", current, status=2).stderr
    flamegrind("check", "--max=alloc@gone=5", current, status=2)
    flamegrind("check", "--no-new=alloc", current, status=2)


def test_moved_lines_are_not_new_but_another_caller_is(flamegrind, tmp_path):
    old = write(tmp_path / "old", {"main:1;a:2;get:3;malloc": 90}, "leaked")
    moved = write(tmp_path / "moved", {"main:5;a:6;get:7;malloc": 99}, "leaked")
    other = write(tmp_path / "other", {"main:1;b:2;get:3;malloc": 1}, "leaked")
    flamegrind("check", "--no-new=leaked", old, moved)
    flamegrind("check", "--no-new=leaked", old, other, status=1)


def test_rows_that_came_and_went(flamegrind, tmp_path):
    odd = 't_<&">'
    old = write(tmp_path / "old", {"main;t_same": 9, "main;t_gone": 5, f"main;{odd};t_same": 10})
    new = write(tmp_path / "new", {"main;t_same": 9, "main;t_new": 7, f"main;{odd};t_same": 11})
    changes = as_json(flamegrind, "diff", "--each=t_*", old, new)["each"]
    assert picked(changes, "name", "before", "after", "status") == [
        (odd, 10, 11, "both"), ("t_gone", 5, 0, "removed"), ("t_new", 0, 7, "new"),
        ("t_same", 9, 9, "both")]
    flamegrind("check", "--each=t_*", "--limit=cpu=10%", old, new)
    suite = ElementTree.fromstring(flamegrind(
        "check", "--each=t_*", "--limit=cpu=9%", "--format=junit", old, new, status=1).stdout)[0]
    assert [(case.get("name"), [child.tag for child in case]) for case in suite] == [
        (odd, ["failure"]), ("t_gone", ["skipped"]), ("t_new", ["skipped"]), ("t_same", [])]
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["4", "1", "2"]
    flamegrind("check", "--each=t_new", "--limit=cpu=0", old, new, status=2)
    flamegrind("report", "--each=nothing", old, status=2)


@pytest.mark.valgrind
def test_a_small_test_that_doubled_is_named(valgrind, flamegrind, compile_program):
    for size in (1000, 2000):
        valgrind(f"--flamegrind-out-file={size}",
                 compile_program(ROOT / "tests/faults/gate_each_test.cpp", f"-DSMALL={size}"))
    flamegrind("check", "--limit=cpu=2%", 1000, 2000)
    arguments = ("check", "--each=*::TestBody", "--limit=cpu=2%", 1000, 2000)
    assert picked(as_json(flamegrind, *arguments, status=1)["limits"], "name", "change") == [
        ("Large_Test::TestBody()", 0), ("Small_Test::TestBody()", 2000)]
    assert "cpu=2% in Small_Test::TestBody()" in as_text(flamegrind, *arguments, status=1)


@pytest.mark.valgrind
def test_googletest(build, flamegrind, compile_program, tmp_path):
    program = compile_program(GATE / "unit_tests.cpp", "-O1", f"-I{ROOT}/flamegrind",
                              "-lgtest_main", "-lgtest", "-pthread")
    for size in ("1000", "3000"):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SIZE", size)
            assert "Small.Sum" in follow("GoogleTest", build, tmp_path, program)
        (tmp_path / "tests.profile").rename(tmp_path / size)
    found = rows(flamegrind, "pushed:*", 1000)
    assert {name: (row["calls"], row["leaked"]) for name, row in found.items()} == {
        "Large.Garbage": (1, 0), "Small.Sum": (1, 0), "Two/Sized.Leak/0": (1, 300),
        "Two/Sized.Leak/1": (1, 700)}
    check = ("check", "--each=pushed:*", "--limit=cpu=50%", 1000, 3000)
    flamegrind(*check)
    limits = as_json(flamegrind, *check, "--no-allocator", status=1)["limits"]
    assert [row["name"] for row in limits if not row["passed"]] == ["Small.Sum"]


@pytest.mark.parametrize("allocs, options, count", [
    (1, ["--width=132"], 2), (1, ["--width=40"], 0), (2, ["--width=132"], 0),
    (1, ["--width=40", "--format=markdown"], 2)])
def test_own_peak_has_a_legend_only_with_its_column(flamegrind, tmp_path, allocs, options, count):
    profile = SmallProfile().add("main;test_of_a_parser", cpu=5, alloc=64, allocs=allocs)
    text = flamegrind("report", "--each=test_*", *options, profile.write(tmp_path / "p")).stdout
    assert text.count("own peak") == count


@pytest.mark.valgrind
def test_google_benchmark(build, flamegrind, compile_program, tmp_path):
    program = compile_program(GATE / "benchmarks.cpp", "-O1", "-Wall", "-Wextra", "-Werror",
                              f"-I{ROOT}/flamegrind", "-lbenchmark", "-pthread")
    assert "BM_Map/1000" in follow("Google Benchmark", build, tmp_path, program)
    found = rows(flamegrind, "pushed:*", "--metric=allocs", "benchmarks.profile")
    assert dict(zip(found, picked(found.values(), "calls", "per_call", "own_peak"))) == {
        "BM_Map/10": (5, 10, None), "BM_Map/1000": (5, 1000, None), "Table_Find": (1, 0, 0),
        "BM_New [with Item = char]": (1, 1, 1), "BM_New [with Item = double]": (1, 1, 8)}


@pytest.mark.valgrind
def test_ctest(build, flamegrind, compile_program, tmp_path):
    program = compile_program(ROOT / "tests/faults/gate_leaks.c")
    (tmp_path / "CTestTestfile.cmake").write_text(
        f'add_test(old "{program}")\nadd_test(new "{program}" 1)\n')
    follow("ctest", build, tmp_path)
    found = rows(flamegrind, r"^\[.*\.test\]$", "tests.profile")
    assert {name: row["leaked"] for name, row in found.items()} == {
        "[old.test]": 4096, "[new.test]": 3200}


@pytest.mark.valgrind
def test_cargo(build, flamegrind, tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "Cargo.toml").write_text('[package]\nname = "demo"\nversion = "0.1.0"\n')
    (tmp_path / "src/lib.rs").write_text("""#[cfg(test)] mod tests {
        #[test] fn small() { assert_eq!(vec![1u8; 100].len(), 100); }
        #[test] fn large() { assert_eq!(vec![1u8; 9000].len(), 9000); } }""")
    follow("cargo test", build, tmp_path)
    found = rows(flamegrind, "^demo::tests::[a-z_]+$", "tests.profile")
    assert {name: row["alloc"] for name, row in found.items()} == {
        "demo::tests::small": 100, "demo::tests::large": 9000}


@pytest.mark.valgrind
def test_the_summary_points_past_thin_wrappers(flamegrind, compile_program):
    program = compile_program("""#include <stdlib.h>
        void *volatile kept;
        void *try_malloc(size_t size) { return malloc(size); }
        void *xmalloc(size_t size) { kept = try_malloc(size); if (!kept) abort(); return kept; }
        void load_rows(void) { free(xmalloc(9000)); }
        void load_names(void) { free(xmalloc(5000)); }
        int main(void) { load_rows(); load_names(); }""", "-O0")
    heap = flamegrind("run", program).stderr.partition("allocated")[2].splitlines()
    assert "load_rows" in heap[1] and "load_names" in heap[2]
