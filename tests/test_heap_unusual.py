"""Heaps that once gave false leaks, or figures that left much out without a word."""

import shutil
from pathlib import Path

import pytest

from support import ROOT
from support.heaps import PROGRAMS, figures, record
from support.recordings import Profile, profile_paths

pytestmark = pytest.mark.valgrind

FAULTS = ROOT / "tests" / "faults"


@pytest.fixture
def unusual(valgrind, tmp_path, compile_program):
    program = compile_program(PROGRAMS / "unusual.c")
    return lambda *arguments: record(valgrind, tmp_path, program, *arguments)


@pytest.mark.parametrize("name, reachable", [("usable_size", 3016), ("root_not_resident", 1000)])
def test_no_false_leak(valgrind, tmp_path, compile_program, name, reachable):
    profile = record(valgrind, tmp_path, compile_program(FAULTS / f"heap_{name}.c", "-O1"))
    assert (profile.totals["leaked"], profile.totals["still-reachable"]) == (0, reachable)


@pytest.mark.parametrize("kind", ["file", "memory"])
def test_a_root_in_an_evicted_page_of_a_file(unusual, kind):
    assert figures(unusual(kind), "store;malloc", "still-reachable") == (1000,)


def test_the_search_leaves_untouched_pages_alone(valgrind, tmp_path, compile_program):
    done = valgrind("--folded=none", compile_program(PROGRAMS / "unusual.c"), "untouched")
    assert 1 <= int(done.stdout) <= 512
    profile = Profile(profile_paths(tmp_path)[0])
    assert figures(profile, "store;malloc", "still-reachable") == (1000,)


def test_mimallocs_strings_and_heaps(valgrind, tmp_path, compile_program):
    program = compile_program(FAULTS / "heap_mimalloc.c", "-O1", "-lmimalloc")
    profile = record(valgrind, tmp_path, program)
    assert figures(profile, "duplicate;...", "alloc", "live") == (1000, 0)
    assert figures(profile, "in_heap;...", "live", "leaked") == (0, 0)
    assert figures(profile, "in_heap;mi_heap_malloc", "peak") == (1000000,)


def test_special_calls(valgrind, tmp_path, compile_program):
    program = compile_program(PROGRAMS / "special.c", "-lmimalloc")
    profile = record(valgrind, tmp_path, "--size-classes=yes", program)
    assert figures(profile, "destroyed;...", "live") == (2,)
    assert figures(profile, "mi_heap_strndup;[*16 B]", "alloc") == (4,)
    assert figures(profile, "deleted;...", "live") == (10,)
    assert figures(profile, "paths;...", "alloc", "live") == (2, 0)
    assert figures(profile, "with_usize;...", "live", "still-reachable") == (58, 58)


@pytest.mark.parametrize("used, expected", [(1, []), (20, [True])])
def test_memory_that_no_allocator_explains(unusual, used, expected):
    assert [f"least {used} MiB" in warning and "--alloc-fn" in warning
            for warning in unusual("pool", used).warnings] == expected


def test_static_data_is_explained_under_an_older_loader(valgrind, tmp_path, compile_program):
    mapped = Path("/proc/self/maps").read_text().split()
    loader = shutil.copy(next(word for word in mapped if "/ld-" in word), tmp_path / "ld-2.31.so")
    library = compile_program("char data[9 << 20]; void fill(void) {"
                              " for (int i = 0; i < sizeof data; i += 4096) data[i] = 1; }",
                              "-O0", "-shared", "-fPIC", "-w")
    program = compile_program("void fill(void); int main(void) { fill(); }", library,
                              f"-Wl,--dynamic-linker={loader}")
    assert record(valgrind, tmp_path, program).warnings == []


def test_older_pages_that_are_unmapped_in_part(valgrind, tmp_path, compile_program):
    program = compile_program("""
        #include <sys/mman.h>
        #include <valgrind/callgrind.h>
        int main(void) {
            char *pages = mmap(0, 3 << 16, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            CALLGRIND_ZERO_STATS;
            return munmap(pages + (1 << 16), 1 << 16);
        }""")
    profile = record(valgrind, tmp_path, "--pages-as-heap=yes", program)
    assert profile.facts["older-freed"] == "65536"


def test_older_pieces_and_their_block_are_freed_once(valgrind, tmp_path, compile_program):
    program = compile_program("""
        #include <stdlib.h>
        #include <valgrind/callgrind.h>
        int main(void) {
            char *block = malloc(1000);
            VALGRIND_MALLOCLIKE_BLOCK(block + 100, 300, 0, 0);
            VALGRIND_MALLOCLIKE_BLOCK(block + 200, 50, 0, 0);
            VALGRIND_MALLOCLIKE_BLOCK(block + 500, 400, 0, 0);
            CALLGRIND_ZERO_STATS;
            VALGRIND_FREELIKE_BLOCK(block + 100, 0);
            free(block);
        }""")
    assert record(valgrind, tmp_path, program).facts["older-freed"] == "1000"


def test_reallocf_frees_the_block_when_it_fails(valgrind, tmp_path, compile_program):
    program = compile_program("""
        #include <mimalloc.h>
        int main(void) {
            return mi_reallocf(mi_reallocf(mi_malloc(100), 200), -4096) ||
                   mi_heap_reallocf(mi_heap_get_default(), mi_malloc(400), -4096);
        }""", "-lmimalloc")
    assert figures(record(valgrind, tmp_path, program), "main;*", "alloc", "live") == (700, 0)


def test_a_second_c_library(unusual):
    assert figures(unusual("dlmopen"), "call;malloc", "alloc") == (12345,)


def test_a_library_from_a_memfd(unusual, compile_program):
    source = "void *malloc(unsigned long); void *plugged(long size) { return malloc(size); }"
    profile = unusual("memfd", compile_program(source, "-O0", "-shared", "-fPIC"))
    assert figures(profile, "call;plugged;malloc", "alloc") == (12345,)
