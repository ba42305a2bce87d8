"""Large runs work, a limit changes no total and is reported, and memory does not follow time."""

import ctypes
import re

import pytest

from support import ROOT
from support.recordings import only_profile, read_stacks, total

pytestmark = pytest.mark.valgrind

UNIT = 21  # what burn(10) costs


@pytest.fixture(scope="module")
def scale(compile_program):
    flags = ["-fno-optimize-sibling-calls", "-fno-builtin", "-pthread", "-static"]
    return compile_program(ROOT / "tests" / "cases" / "programs" / "scale.c", *flags)


@pytest.fixture
def record(build, scale, tmp_path_factory):
    """record(WHAT, COUNT, OPTION...) gives the profile, its cpu stacks and the messages."""

    def record_once(what, count, *options):
        folder = tmp_path_factory.mktemp("limit")
        ran = build.run_tool("-q", *options, scale, what, count, cwd=folder)
        return only_profile(folder), read_stacks(folder, "cpu"), ran.stderr

    return record_once


def assert_reported(option, profile, messages):
    assert option in messages
    assert any(option in warning for warning in profile.warnings)


def exact_totals(profile):
    return [profile.totals[metric] for metric in ("cpu", "alloc", "allocs", "peak", "live")]


def test_max_depth_folds_recursion_but_shows_other_callees(record):
    whole, stacks, messages = record("recursion", 500)
    assert (messages, whole.warnings) == ("", [])
    assert max(stack.count(";down") for stack in stacks) == 500

    folded, stacks, messages = record("recursion", 500, "--max-depth=20")
    assert_reported("--max-depth", folded, messages)
    assert max(stack.count(";") + 1 for stack in stacks) <= 20 + len(["unit", "burn"])
    assert total(stacks, "recurse;down;unit;burn") == UNIT
    assert total(stacks, "recurse;...;down;unit;burn") == 500 * UNIT
    assert total(stacks, "recurse;burn") == 3


# `apply` is on the stack before the recursion starts, and is called again at its end.
CALLBACKS = """
#include "burn.h"
__attribute__((noipa)) void apply(void (*work)(int), int n) { work(n); }
__attribute__((noipa)) void leaf(int n) { burn(10); }
__attribute__((noipa)) void down(int n) { n ? down(n - 1) : apply(leaf, 0); }
__attribute__((noipa)) void top(int n) { down(n); }
int main(void) { apply(top, 100); }
"""


def test_folding_takes_no_function_off_the_stack(valgrind, compile_program, tmp_path):
    valgrind("--max-depth=20", compile_program(CALLBACKS, "-static", "-fno-optimize-sibling-calls",
                                               f"-I{ROOT / 'tests' / 'cases'}"))
    assert total(read_stacks(tmp_path, "cpu"), "main;apply;top;...;down;apply;leaf;burn") == UNIT


@pytest.mark.parametrize(
    "option", ["--max-depth=1", "--max-depth=12", "--max-contexts=1", "--max-contexts=1000"]
)
def test_a_limit_changes_no_total(record, option):
    whole, _, _ = record("stacks", 5000)
    limited, stacks, messages = record("stacks", 5000, option)
    assert_reported(option.split("=")[0], limited, messages)
    assert exact_totals(limited) == exact_totals(whole)
    assert stacks.total() == whole.totals["cpu"]
    assert limited.context_count() < whole.context_count() / 4


def test_max_contexts_ends_new_stacks_in_a_leaf(record):
    _, whole, _ = record("stacks", 5000)
    profile, stacks, _ = record("stacks", 5000, "--max-contexts=1000")
    assert profile.context_count() <= 2000  # each known stack may have such a leaf
    assert total(stacks, "main;stacks;...;[truncated]") > 4000 * UNIT
    assert total(stacks, "[truncated];*;...") == 0
    assert total(stacks, "main;stacks;...") == total(whole, "main;stacks;...")


def test_folded_limit_merges_the_narrowest_stacks(record):
    whole, whole_stacks, _ = record("stacks", 5000)
    profile, stacks, messages = record("stacks", 5000, "--folded-limit=64K")
    assert "--folded-limit" in messages
    assert profile.context_count() == whole.context_count()
    for metric in ("cpu", "alloc"):
        assert 16 * 1024 < profile.folded(metric).stat().st_size <= 64 * 1024
        assert profile.folded_total(metric) == whole.totals[metric]
    assert total(stacks, "[narrow]") > 0
    wide = "main;stacks;visit;left;visit;..."
    assert total(stacks, wide) == total(whole_stacks, wide)


@pytest.mark.parametrize(
    "what, count, pattern",
    [
        ("recursion", 1_000_000, "recurse;...;down;unit;burn"),
        ("fibers", 10_000, "^;fiber;unit;burn"),
        ("threads", 400, "waiter;unit;burn"),
    ],
)
def test_large_run(record, what, count, pattern):
    _, stacks, _ = record(what, count)
    assert total(stacks, pattern) == total(stacks, "unit;burn") == count * UNIT


def test_many_live_blocks(record):
    profile, _, _ = record("blocks", 1_000_000, "--folded=cpu,peak,live")
    folder = profile.path.parent
    assert total(read_stacks(folder, "peak"), "main;blocks;malloc") == 10_000_000
    assert total(read_stacks(folder, "live"), "main;blocks;malloc") == 5_000_000


def use_small_pages():
    """The kernel merges pages into huge ones when it has time, which adds megabytes by chance."""
    set_thp_disable = 41
    ctypes.CDLL(None).prctl(set_thp_disable, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def peak_kilobytes(build, command, folder):
    """The figure that wait4 gives would include this process's own, from before the exec."""
    folder.mkdir()
    status = build.run_tool(*command, "status", cwd=folder, preexec_fn=use_small_pages).stdout
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1])


@pytest.mark.parametrize(
    "what, count",
    [
        ("dropped_fibers", 100_000),
        ("recycled_fibers", 50_000),
        ("escapes", 50_000),
        ("short_threads", 3000),
    ],
)
def test_memory_does_not_follow_the_length_of_the_run(build, scale, tmp_path, what, count):
    short = peak_kilobytes(build, [scale, what, count // 10], tmp_path / "short")
    long = peak_kilobytes(build, [scale, what, count], tmp_path / "long")
    assert long - short < 2048
    assert total(read_stacks(tmp_path / "long", "cpu"), "unit;burn") == count * UNIT
    assert only_profile(tmp_path / "long").context_count() < 1000
