"""Naming a saved profile later, from debug files."""

import os
import re
import shutil
from pathlib import Path

import pytest

from support import ROOT, run
from support.named import Addresses, build_game, llvm_frames, own_stacks, record
from support.recordings import Profile

pytestmark = pytest.mark.valgrind

STRIP = "objcopy --only-keep-debug game game.debug; cp game whole; strip game"


class Stripped:
    def __init__(self, folder):
        self.folder = folder
        self.profile, self.reference = Profile(folder / "profile"), Profile(folder / "reference")
        self.debug = folder / "game.debug"
        (self.id,) = (row[1] for row in self.profile.rows("objects") if row[0].endswith("/game"))


@pytest.fixture(scope="module", params=["g++", "clang++"])
def stripped(request, build, once):
    """A program that was recorded whole and stripped, and then deleted."""

    def make(folder):
        game = build_game(folder, f"{request.param} -O2 -g $SOURCES -o game")
        record(build, game, name="reference")
        record(build, build_game(folder, STRIP))
        game.unlink()

    return Stripped(once(f"stripped-{request.param}", make))


def place(source, path):
    path.parent.mkdir(parents=True)
    shutil.copy(source, path)


def assert_is_as_if_never_stripped(build, path, stripped):
    named = Profile(path)
    assert named.warnings == []
    assert named.totals == stripped.profile.totals
    for metric in ("cpu", "calls", "alloc"):
        assert own_stacks(build, path, metric) == own_stacks(build, stripped.reference.path, metric)
    game = stripped.folder / "game"
    ours, whole = Addresses(named, game), Addresses(stripped.reference, game)
    assert ours.line_counts() == whole.line_counts() != {}
    assert len(whole.calls().keys() ^ ours.calls().keys()) <= 1  # a tail call in start-up code


@pytest.mark.parametrize("layout", ["build-id", "anywhere", "unstripped", "debuginfod"])
def test_a_stripped_program_is_named_later(build, flamegrind, stripped, tmp_path, layout):
    assert "game+0x" in stripped.profile.folded("cpu").read_text()
    path = {"build-id": f".build-id/{stripped.id[:2]}/{stripped.id[2:]}.debug",
            "debuginfod": f"buildid/{stripped.id}/debuginfo"}.get(layout, "a/b/any name")
    place(stripped.folder / "whole" if layout == "unstripped" else stripped.debug,
          tmp_path / "store" / path)
    environment = os.environ | {"DEBUGINFOD_CACHE_PATH": str(tmp_path / "cache")}
    if layout == "debuginfod":
        environment["DEBUGINFOD_URLS"] = f"file://{tmp_path}/store"
    options = [] if layout == "debuginfod" else ["--debug-dir=store"]
    done = flamegrind("symbolize", *options, "-o", "named", stripped.profile.path, env=environment)
    assert "found debug info for 1 of" in done.stderr
    assert_is_as_if_never_stripped(build, tmp_path / "named", stripped)


def test_naming_twice_changes_nothing(flamegrind, stripped, tmp_path):
    flamegrind("symbolize", f"--debug-dir={stripped.folder}", "-o", "p", stripped.profile.path)
    once = (tmp_path / "p").read_text()
    flamegrind("symbolize", f"--debug-dir={stripped.folder}", "-o", "p", "p")
    for command in (["fold", "--lines"], ["report", "--by=line", "--format=csv", "--top=0"]):
        assert flamegrind(*command, "p").stdout == flamegrind(*command, "-", input=once).stdout


def test_a_merged_profile_is_named_too(build, flamegrind, stripped, tmp_path):
    shutil.copy(stripped.profile.path, tmp_path / "second")
    flamegrind("merge", "-o", "sum", stripped.profile.path, "second")
    flamegrind("symbolize", f"--debug-dir={stripped.folder}", "-o", "named", "sum")
    whole = own_stacks(build, stripped.reference.path)
    assert own_stacks(build, tmp_path / "named") == {key: 2 * n for key, n in whole.items()}


def test_a_file_of_another_build_is_never_used(flamegrind, stripped, tmp_path):
    other = build_game(tmp_path, "g++ -O1 -g $SOURCES -o game")
    place(other, tmp_path / f"store/.build-id/{stripped.id[:2]}/{stripped.id[2:]}.debug")
    done = flamegrind("symbolize", "--debug-dir=store", "-o", "named", stripped.profile.path)
    assert "is from another build" in done.stderr and "found debug info for 0 of" in done.stderr
    assert flamegrind("fold", "named").stdout == stripped.profile.folded("cpu").read_text()


def test_what_filters_dropped_is_said(flamegrind, stripped, tmp_path):
    flamegrind("merge", "-X", "malloc", "-o", "part", stripped.profile.path)
    done = flamegrind("symbolize", f"--debug-dir={stripped.folder}", "-o", "named", "part")
    assert "has no costs by address" in done.stderr
    assert "game::draw()" in flamegrind("fold", "named").stdout


def test_a_released_profile_passes_through(flamegrind):
    for sample in (ROOT / "tests" / "samples").glob("*.profile"):
        flamegrind("symbolize", "-o", "named", sample)
        for options in ([], ["--lines"]):
            assert flamegrind("fold", *options, "named").stdout == \
                flamegrind("fold", *options, sample).stdout != ""


@pytest.mark.parametrize("arguments, cause", [
    (["--debug-dir=nowhere", "p"], "cannot read --debug-dir=nowhere: No such file"),
    (["p"], "p is folded text, which has no addresses"),
    (["absent"], "cannot read absent"),
])
def test_bad_input_is_refused(flamegrind, tmp_path, arguments, cause):
    (tmp_path / "p").write_text("a;b 1\n")
    assert cause in flamegrind("symbolize", "-o", "out", *arguments, status=2).stderr
    assert not (tmp_path / "out").exists()


COLD = """
#include <stdio.h>
static volatile int turns = 3;
__attribute__((cold, noinline)) void rare(int i) { turns += !i; }
static inline __attribute__((always_inline)) int step(int (*next)(int), int n)
{ return next(n) + 1; }
__attribute__((noipa)) int walk(int n)
{ if (n == 2) { rare(n); rare(n + 1); } return n ? step(walk, n - 1) * turns : 0; }
int main(void) { return !walk(turns); }
"""


def test_cold_parts_rejoin_and_recursion_keeps_its_inlined_frames(build, flamegrind,
                                                                  compile_program, tmp_path):
    whole = compile_program(COLD)
    assert "walk.cold" in run(["nm", whole]).stdout
    run(["strip", whole, "-o", tmp_path / "program"])
    profile = record(build, tmp_path / "program")
    flamegrind("symbolize", f"--debug-dir={whole.parent}", "-o", "named", profile.path)
    exact = own_stacks(build, record(build, Path(shutil.copy(whole, tmp_path)), name="exact").path)
    assert "main;walk;step_[i];walk;rare" in exact
    assert own_stacks(build, tmp_path / "named") == exact


def test_calls_without_an_address_are_warned_of(build, flamegrind, compile_program, tmp_path):
    whole = compile_program(COLD.replace("turns = 3", "turns = 16").replace(
        "* turns", "* step(walk, n - 1) * turns"))
    run(["strip", whole, "-o", tmp_path / "program"])
    profile = record(build, tmp_path / "program", status=None)
    assert profile.context_count() < 40000
    done = flamegrind("symbolize", f"--debug-dir={whole.parent}", "-o", "named", profile.path)
    assert "has no address, because it is recursive" in done.stderr


def test_runs_past_the_limit_stay_with_their_function_and_say_so(build, compile_program, tmp_path):
    many = "".join(f"if (v == {i}) v++; step();" for i in range(60))
    source = ("static volatile int v; static inline __attribute__((always_inline)) void step(void)"
              f"{{ v += 2; }} void _start(void) {{ {many} __builtin_trap(); }}")
    program = compile_program(source, "-static", "-nostdlib")
    profile = record(build, Path(shutil.copy(program, tmp_path)), "--max-contexts=20",
                     status=None)
    assert re.match(r"\d+ instructions of inlined .* Raise --max-contexts", profile.warnings[-1])
    assert profile.totals["cpu"] == int(profile.facts["instructions-run"])


def test_pprof_gets_addresses_that_the_binary_explains(flamegrind, stripped, tmp_path):
    flamegrind("export", "--format=pprof", "-o", "out", stripped.profile.path)
    environment = os.environ | {"HOME": str(tmp_path), "GOCACHE": str(tmp_path / "cache")}
    raw = run(["go", "tool", "pprof", "-raw", "-symbolize=none", "out"], cwd=tmp_path,
              env=environment).stdout
    number, start, limit, offset = re.search(
        rf"^(\d+): (0x\w+)/(0x\w+)/(0x\w+) \S+/game {stripped.id}", raw, re.M).groups()
    addresses = [int(found, 16) for found in re.findall(rf"\d+: (0x\w+) M={number} ", raw)]
    assert addresses and all(int(start, 16) <= each < int(limit, 16) for each in addresses)
    offsets = [each - int(start, 16) + int(offset, 16) for each in addresses]
    names = {frame["FunctionName"] for frames in
             llvm_frames(stripped.folder / "whole", offsets).values() for frame in frames}
    assert {"main", "_ZN4game4drawEv"} <= names and "prepare" in " ".join(names)
