"""Go's stacks stay whole as they grow, and its heap is counted as its runtime counts it."""

import os
import re

import pytest

from support import run
from support.runtimes import PROGRAMS, Recording, ending_in, line_of

BUILDS = {"plain": [], "stripped": ["-ldflags=-s -w"]}


@pytest.fixture(params=[pytest.param("plain", marks=pytest.mark.valgrind), "stripped"])
def known(request, build, once):
    def record(folder):
        run(["go", "build", *BUILDS[request.param], "-o", "known", PROGRAMS / "known.go"],
            cwd=folder, env={**os.environ, "GOCACHE": str(folder.parent / "go-cache")})
        done = build.run_program("run", "--flamegrind-out-file=p", "./known", cwd=folder)
        (folder / "figures").write_text(done.stdout)
        (folder / "summary").write_text(done.stderr)

    return Recording(build, once(f"go-{request.param}", record))


def test_stacks_stay_whole_as_they_grow(known):
    leaves = {stack[stack.find("main.grow"):]: count
              for stack, count in known.stacks("calls").items() if stack.endswith("main.leaf")}
    assert leaves == {"main.grow;" + "main.descend;" * 301 + "main.leaf": 20}
    assert ending_in(known.stacks("calls"), "main.leaf", "main.clone") == 20


def test_the_heap_is_the_runtimes_own_figure(known):
    alloc, allocs = map(int, (known.folder / "figures").read_text().split())
    assert allocs > 40_000
    assert sum(known.stacks("allocs", "--focus=main.work").values()) == allocs
    assert sum(known.stacks("alloc", "--focus=main.work").values()) == alloc


@pytest.mark.parametrize("known", ["plain"], indirect=True)
def test_a_run_finds_the_regex(known):
    summary = (known.folder / "summary").read_text()
    first_spot = re.search(r"instructions\n(.*)", summary)[1]
    assert f"known.go:{line_of('known.go', 'the regex')} " in first_spot
    assert "No allocator" not in summary


def test_a_run_names_the_function_that_allocates(known):
    heading, first_spot = re.search(r"(allocated in .*)\n(.*)",
                                    (known.folder / "summary").read_text()).groups()
    assert "peak" not in heading and re.search(r"% +main\.(scan|work) ", first_spot)
