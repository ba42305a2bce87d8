"""Allocators other than the C library's: named, announced, built in, and pages."""

import pytest

from support import run
from support.heaps import CLASSES, PROGRAMS, figures, record, stacks_of

PAGE = 4096


@pytest.fixture
def named(valgrind, tmp_path, compile_program):
    """named(SPEC...) gives the profile of named.cpp."""
    program = compile_program(PROGRAMS / "named.cpp")
    return lambda *specs: record(valgrind, tmp_path, *(f"--alloc-fn={spec}" for spec in specs),
                                 program)


def test_the_outermost_wrapper_is_the_leaf(named):
    profile = named("x*", "quick")
    assert figures(profile, "wrapped;xmalloc", "alloc", "allocs", "live") == (100, 1, 0)
    assert figures(profile, "wrapped;xstrdup", "alloc") == (8,)
    assert figures(profile, "wrapped;quick", "alloc") == (30,)
    assert profile.warnings == []


def test_allocator_on_top_of_malloc(named):
    profile = named("counted_get,count=2,size=3,free=counted_put,block=2",
                    "counted_grow,resize=1,size=2", "forward,size=1", "fetch,result=1,size=2")
    metrics = "alloc", "allocs", "live", "reallocs", "still-reachable"
    assert figures(profile, "headers;counted_get", *metrics) == (500, 2, 0, 0, 0)
    assert figures(profile, "headers;counted_grow", *metrics) == (5000, 1, 5000, 1, 5000)
    assert figures(profile, "headers;...", "alloc", "live") == (5500, 5000)
    assert figures(profile, "forwarded;forward", "alloc", "live", "temporary") == (11, 0, 1)
    assert figures(profile, "forwarded;fetch", "alloc", "live") == (22, 0)
    assert profile.warnings == []


@pytest.mark.parametrize("name", ["Arena<int, long>::take", "Arena<*>::take(unsigned *, int)"])
def test_arena_that_is_reset_and_freed_whole(named, name):
    profile = named(f"{name},size=2")
    assert figures(profile, "arena;*take", "alloc", "allocs", "live", "peak") == (6000, 12, 0, 2000)
    assert figures(profile, "reserve;malloc", "alloc", "live", "peak") == (8000, 0, 8000)


def test_mangled_name(named):
    assert figures(named("_Z7reservev"), "arena;reserve", "alloc") == (10000,)


def test_warnings(named):
    missing, inlined = named("absent", "quick,size=1").warnings
    assert missing == "--alloc-fn: absent matched no function that ran."
    assert inlined.startswith("--alloc-fn: the compiler inlined or cloned quick,")


@pytest.mark.parametrize("spec, reason", [
    ("", "name is missing"),
    ("size=1", "must start with a function's name"),
    ("f,1", "each field must be"),
    ("f,size=1,", "each field must be"),
    ("f,bytes=1", "each field must be"),
    ("f,size=0", "from 1 to 6"),
    ("f,size=7", "from 1 to 6"),
    ("f,size=11", "from 1 to 6"),
    ("f,size=1,size=2", "given twice"),
    ("f,size=1,count=1", "two meanings"),
    ("f,free=g", "needs size=N"),
    ("f,size=1,free=", "name is missing"),
    ("f,size=1,block=2", "must follow the free=NAME"),
])
def test_bad_specs(valgrind, spec, reason):
    error = valgrind(f"--alloc-fn={spec}", "true", status=1).stderr
    assert f"--alloc-fn={spec}: " in error and reason in error


@pytest.mark.valgrind
def test_client_requests(valgrind, tmp_path, compile_program):
    profile = record(valgrind, tmp_path, compile_program(PROGRAMS / "pools.c"))
    assert figures(profile, "in_array;announce", "alloc", "live", *CLASSES) == (
        1000, 700, 600, 0, 0, 100)
    assert figures(profile, "resized;...", "alloc", "live", "reallocs") == (120, 70, 1)
    assert figures(profile, "in_block;announce", "alloc", "live", "leaked") == (3000, 2000, 0)
    assert figures(profile, "in_block;reserve;malloc", "alloc", "live", "leaked") == (7000, 8000, 0)
    assert figures(profile, "destroyed;pool_get", "alloc", "live", "peak") == (50000, 0, 50000)
    assert figures(profile, "destroyed;...", "alloc", "live", "peak") == (100000, 0, 100000)
    assert figures(profile, "trimmed;pool_get", "alloc", "live") == (640, 96 + 32)
    assert figures(profile, "trimmed", "alloc", "live") == (64, 64)
    assert figures(profile, "two_levels;announce", "alloc", "live") == (1096, 0)
    assert figures(profile, "two_levels;pool_get", "alloc", "live") == (3000, 0)
    assert figures(profile, "unmapped;announce", "alloc", "live") == (33, 0)
    assert figures(profile, "mistaken;...", "alloc", "still-reachable") == (5, 5)


def test_allocator_that_is_both_named_and_announced(valgrind, tmp_path, compile_program):
    profile = record(valgrind, tmp_path, "--alloc-fn=announce,size=2",
                     compile_program(PROGRAMS / "pools.c"))
    assert figures(profile, "in_array;...", "alloc", "allocs", "live") == (1000, 4, 700)


@pytest.mark.valgrind
@pytest.mark.parametrize("library, leaves", [
    ("jemalloc", {"mallocx": 410, "rallocx": 200, "xallocx": 210}),
    ("mimalloc", {"malloc": 100, "realloc": 200, "mi_zalloc": 210, "mi_heap_calloc": 300,
                  "mi_malloc_aligned": 10}),
    ("tcmalloc_minimal", {"malloc": 100, "realloc": 200, "tc_malloc_skip_new_handler": 210,
                          "calloc": 300, "aligned_alloc": 10}),
])
def test_extended_entry_points(valgrind, tmp_path, compile_program, library, leaves):
    program = compile_program(PROGRAMS / "extended.c", f"-D{library.upper()}", f"-l{library}")
    profile = record(valgrind, tmp_path, program)
    stacks = stacks_of(profile, "alloc")
    assert {stack.split(";extended;")[1]: size for stack, size in stacks.items()
            if ";extended;" in stack} == leaves
    assert figures(profile, "extended;*", "live") == (10,)


NAMESAKES = """
#include <stdlib.h>
int *tc_new(const char *title) { return malloc(40); }
void tc_delete(int *table, int key) { table[key] = 0; }
void mi_free(int *table) { table[0] = 0; }
int *kept;
int main(void) { tc_delete(kept = tc_new("title"), 1); mi_free(kept); }
"""


@pytest.mark.valgrind
@pytest.mark.parametrize("options, leaf",
                         [([], "tc_new;malloc"), (["--alloc-fn=tc_new"], "tc_new")])
def test_a_programs_own_function_with_an_allocators_name(valgrind, tmp_path, compile_program,
                                                         options, leaf):
    profile = record(valgrind, tmp_path, *options, compile_program(NAMESAKES, "-O0"))
    assert figures(profile, f"main;{leaf}", "alloc", "live") == (40, 40)


@pytest.mark.valgrind
@pytest.mark.parametrize("flags", [["-O"], ["--cfg=own"]], ids=["default", "own"])
def test_rust(valgrind, tmp_path, flags):
    run(["rustc", "-g", *flags, "-o", "global", PROGRAMS / "global.rs"], cwd=tmp_path)
    profile = record(valgrind, tmp_path, "./global")
    assert figures(profile, "work;...;*_alloc", "alloc", "live") == (1000, 0)
    assert figures(profile, "work;...;*_realloc", "alloc", "live", "reallocs") == (5000, 0, 1)
    assert figures(profile, "work;...", "alloc", "live") == (6200, 200)


@pytest.mark.valgrind
def test_pages_as_heap(valgrind, tmp_path, compile_program):
    program = compile_program(PROGRAMS / "pages.c")
    profile = record(valgrind, tmp_path, "--pages-as-heap=yes", program)
    assert figures(profile, "holes;...;mmap", "alloc", "live") == (10 * PAGE, 6 * PAGE)
    assert figures(profile, "overlaid;map;mmap", "alloc", "live") == (5 * PAGE, 3 * PAGE)
    assert figures(profile, "overlay;map;mmap", "alloc", "live") == (2 * PAGE, 2 * PAGE)
    assert figures(profile, "moved;...;mmap", "alloc", "live") == (4 * PAGE, 4 * PAGE)
    assert figures(profile, "moved;...;mremap", "alloc", "live") == (17 * PAGE, 17 * PAGE)
    assert figures(profile, "shrunk;...", "alloc", "live") == (8 * PAGE, PAGE)
    assert figures(profile, "data_segment;...;brk", "alloc", "live") == (10000, 7000)
    assert figures(profile, "allocated;malloc;...;mmap", "peak", "live") == (1 << 24, 0)
    assert "leaked" not in profile.totals and profile.warnings == []


def test_pages_exclude_named_allocators(valgrind):
    error = valgrind("--pages-as-heap=yes", "--alloc-fn=f", "true", status=1).stderr
    assert "cannot go with --alloc-fn" in error
