"""What --heap-use counts of a system call, and what --stacks takes for a frame."""

import os

import pytest

from support import ROOT, parse_folded, run
from support.heaps import figures, record
from support.own_programs import ARCHITECTURES
from support.recordings import only_profile

pytestmark = pytest.mark.valgrind

PROGRAMS = ROOT / "tests" / "bytes"


@pytest.mark.parametrize("flags", ARCHITECTURES)
def test_a_system_call_counts_what_it_moved(valgrind, compile_program, tmp_path, flags):
    program = compile_program(PROGRAMS / "moved.c", "-static", *flags)
    sent = int(valgrind("--folded=none", "--heap-use=yes", program).stdout)
    assert 0 < sent < 10**6
    profile = only_profile(tmp_path)
    # Read, written and touched.
    expected = {"received": (0, 10, 10), "truncated": (0, 4, 4), "failed": (0, 0, 0),
                "cut_short": (700, 0, 700), "at_offset": (600, 0, 600), "gathered": (700, 0, 600),
                "batched": (30, 0, 30), "sent": (sent, 0, sent), "missing": (2, 1, 2)}
    found = {name: figures(profile, f"{name};*", "heap-read", "heap-written", "untouched")
             for name in expected}
    assert found == {name: (read, written, 10**6 - touched)
                     for name, (read, written, touched) in expected.items()}


@pytest.mark.parametrize("mapping, function, size",
                         [("guarded", "by_register", 30000), ("bare", "own", 20000)])
def test_a_switch_of_stacks_is_no_frame(valgrind, flamegrind, compile_program, tmp_path, mapping,
                                        function, size):
    program = compile_program(PROGRAMS / "switches.c", "-static", "-pthread")
    profile = record(valgrind, tmp_path, "--stacks=yes", "--separate-threads=yes", program, mapping)
    stacks = parse_folded(flamegrind("fold", "--metric=stack", profile.path).stdout)
    depth = sum(value for stack, value in stacks.items() if stack.startswith("[thread 2"))
    assert size < depth < size + 1000
    assert size < figures(profile, f"worker;{function}", "stack")[0] < size + 64
    assert 30000 < figures(profile, "main;by_register", "stack")[0] < 30064


GO = """package main
import "time"
func main() {
    done := make(chan bool)
    for i := 0; i < 8; i++ { go func() { time.Sleep(time.Millisecond); done <- true }() }
    for i := 0; i < 8; i++ { <-done }
}
"""


def test_a_goroutine_is_no_frame(valgrind, flamegrind, once, tmp_path):
    (tmp_path / "main.go").write_text(GO)
    cache = once("go-cache", lambda folder: None)
    run(["go", "build", "main.go"], cwd=tmp_path,
        env=os.environ | {"HOME": str(tmp_path), "GOCACHE": str(cache)})
    profile = record(valgrind, tmp_path, "--stacks=yes", "--separate-threads=yes", "./main")
    stacks = parse_folded(flamegrind("fold", "--metric=stack", profile.path).stdout)
    assert any(stack.startswith("[thread 2") for stack in stacks)
    # The runtime's largest frame has a buffer of 8 KiB for the mask of processors.
    assert {stack: size for stack, size in stacks.items() if size > 9000} == {}


SHALLOW = """
__attribute__((noinline)) int small(int at) { volatile char bytes[1000]; return bytes[at] = 0; }
int main(int count, char **arguments) { return small(count) + small(count); }
"""


def test_collecting_in_main_leaves_out_the_loaders_stack(valgrind, compile_program, tmp_path):
    program = compile_program(SHALLOW, "-mno-red-zone" if os.uname().machine == "x86_64" else "-g")
    whole = record(valgrind, tmp_path, "--stacks=yes", program)
    assert figures(whole, "small", "stack") == (0,)
    whole.path.unlink()
    inside = record(valgrind, tmp_path, "--stacks=yes", "--collect-in=main", program)
    assert 1000 < figures(inside, "main;small", "stack")[0] < 1064
