"""The leak search, against known answers and against Memcheck."""

import platform
import signal

import pytest

from support import ROOT
from support.heaps import CLASSES, PROGRAMS, classes, figures, memcheck_classes, record, stacks_of
from support.recordings import Profile, profile_paths

pytestmark = pytest.mark.valgrind

# Definitely lost, indirectly lost, possibly lost, still reachable.
SHAPES = {
    "lost": (100, 0, 0, 0),
    "kept": (0, 0, 0, 200),
    "interior": (0, 0, 300, 0),
    "thread_local_main": (0, 0, 0, 400),
    "past_the_end": (1500, 0, 0, 0),
    "list": (32, 288, 0, 0),
    "cycle": (48, 96, 0, 0),
    "points_to_itself": (56, 0, 0, 0),
    "behind_interior": (0, 0, 570, 0),
    "interior_and_start": (0, 0, 0, 696),
    "lost_with_interior": (64, 700, 0, 0),
    "only_in_freed": (800, 0, 0, 0),
    "in_mapping": (0, 0, 0, 900),
    "large": (3000000, 1000, 0, 0),
    "after_length": (0, 0, 0, 1108),
    "next_to_top": (50008, 0, 0, 0),
    "live_thread": (0, 0, 0, 2500),
    "ended_thread": (1400, 0, 0, 0),
    "threads": (1600, 0, 0, 0),
    "stale_on_stack": (1700, 0, 0, 0),
    "exits": (0, 0, 0, 1800),
}
CPP_RUNTIME = ["-lstdc++", "-lm"]
BUILDS = {
    "glibc": [],
    "unoptimised": ["-O0"],
    "static": ["-static"],
    "jemalloc": ["-ljemalloc"],
    "jemalloc-static": ["-l:libjemalloc_pic.a", *CPP_RUNTIME],
    "mimalloc": ["-lmimalloc"],
    "tcmalloc": ["-ltcmalloc_minimal"],
    "tcmalloc-static": ["-l:libtcmalloc_minimal.a", *CPP_RUNTIME],
    "musl": ["-static"],
}


@pytest.mark.parametrize("name", BUILDS)
def test_shapes(valgrind, tmp_path, compile_program, name):
    program = compile_program(PROGRAMS / "shapes.c", "-pthread", *BUILDS[name],
                              compiler="musl-gcc" if name == "musl" else None)
    profile = record(valgrind, tmp_path, program)
    assert classes(profile, SHAPES) == SHAPES
    assert profile.totals["leaked"] == sum(sum(sizes[:2]) for sizes in SHAPES.values())
    assert sum(profile.totals[name] for name in CLASSES) == profile.totals["live"]


def test_memcheck_agrees_on_the_shapes(valgrind, tmp_path, compile_program):
    program = compile_program(PROGRAMS / "shapes.c", "-pthread")
    assert memcheck_classes(valgrind, tmp_path, program, SHAPES) == SHAPES


def test_idioms_of_cpp(valgrind, tmp_path, compile_program):
    program = compile_program(PROGRAMS / "idioms.cpp")
    word = int(platform.architecture()[0][:2]) // 8
    expected = {"array": (0, 0, 0, 11 * word), "second_base": (0, 0, 0, 4 * word),
                "member": (0, 0, 4 * word, 0), "old_string": (0, 0, 0, 3 * word + 41)}
    assert classes(record(valgrind, tmp_path, program), expected) == expected
    assert memcheck_classes(valgrind, tmp_path, program, expected) == expected


@pytest.mark.parametrize("arguments, status", [([], 0), (["abort"], -signal.SIGABRT)])
def test_unreadable_memory(valgrind, tmp_path, compile_program, arguments, status):
    program = compile_program(PROGRAMS / "hazards.c")
    profile = record(valgrind, tmp_path, program, *arguments, status=status)
    assert figures(profile, "lost;malloc", "leaked") == (700,)
    assert profile.totals["still-reachable"] == 3 * 4096 + 100 + 200 + 300 + 400 + 500 + 600


@pytest.mark.parametrize("ending", ["exit", "thread", "handler", "signal", "exec", "snapshot"])
def test_living_threads_and_fibers_keep_their_blocks(valgrind, tmp_path, compile_program, ending):
    program = compile_program(PROGRAMS / "endings.c", "-pthread", f"-I{ROOT / 'flamegrind'}")
    valgrind("--fair-sched=yes", program, ending,
             status=-signal.SIGTERM if ending == "signal" else 0)
    profile = Profile(profile_paths(tmp_path)[-1])
    assert profile.facts["trigger"] == (ending if ending in ("exec", "snapshot") else "exit")
    assert classes(profile, ["on_fiber", "busy", "end", "lose"]) == {
        "on_fiber": (0, 0, 0, 100), "busy": (0, 0, 0, 200), "end": (0, 0, 0, 300),
        "lose": (400, 0, 0, 0)}


def test_child_looks_through_inherited_blocks(valgrind, tmp_path, compile_program):
    valgrind(compile_program(PROGRAMS / "forked.c"))
    totals = [Profile(path).totals for path in profile_paths(tmp_path)]
    assert sorted((each["still-reachable"], each["leaked"]) for each in totals) == [
        (100, 200), (300, 400)]


def test_uncollected_blocks_are_looked_through(valgrind, tmp_path, compile_program):
    valgrind("--collect-in=child", compile_program(PROGRAMS / "forked.c"))
    totals = [Profile(path).totals for path in profile_paths(tmp_path)]
    assert sorted((each["still-reachable"], each["leaked"]) for each in totals) == [
        (0, 0), (300, 400)]


def test_long_lists(valgrind, tmp_path, compile_program):
    profile = record(valgrind, tmp_path, compile_program(PROGRAMS / "chain.c"), 500000)
    assert [profile.totals[name] for name in CLASSES] == [16, 16 * 499999, 0, 16 * 500000]


def test_shop_leaks_only_its_rejections(shop_profile):
    leaks = stacks_of(Profile(shop_profile), "leaked")
    assert sum(leaks.values()) == 1024
    assert all("note_rejection" in stack for stack in leaks)


def test_turned_off(valgrind, tmp_path, compile_program):
    program = compile_program(PROGRAMS / "chain.c")
    profile = record(valgrind, tmp_path, "--leak-check=no", program, 5)
    assert profile.totals["live"] == 160
    assert not {"leaked", *CLASSES} & set(profile.totals)
