"""Go's stacks stay whole as they grow, and its heap is counted as its runtime counts it."""

import os
import re

import pytest

from support import run
from support.runtimes import PROGRAMS, QUICK, Recording, ending_in, line_of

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


@pytest.mark.parametrize("flags", [[], ["-ldflags=-s -w", "-buildmode=pie"]], ids=BUILDS)
def test_c_and_its_callbacks_are_under_their_callers(build, valgrind, tmp_path, flags):
    run(["go", "build", *flags, "-o", "with_c", PROGRAMS / "with_c.go"], cwd=tmp_path,
        env={**os.environ, "GOCACHE": str(tmp_path.parent / "go-cache")})
    valgrind(*QUICK, "./with_c")
    calls = Recording(build, tmp_path).stacks("calls")
    shown = {"main.work", "start_thread", "callback", "main.callback", "main.leaf"}
    found = {" ".join(frame for frame in stack.split(";") if frame in shown): count
             for stack, count in calls.items() if stack.endswith("main.leaf")}
    assert found == {"main.work callback main.callback main.leaf": 10, "main.work main.leaf": 1,
                     "start_thread callback main.callback main.leaf": 10}
    assert ending_in({stack: count for stack, count in calls.items() if "main.work" in stack},
                     "free") == 10
    # What the runtime does on the system stack has its caller too.
    roots = {stack.split(";")[0] for stack in calls if stack.endswith("stopTheWorldWithSema")}
    assert "runtime.main" in roots and not any(".gcStart" in root for root in roots)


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
    assert "No allocator" not in summary and "--alloc-fn" not in summary


def test_a_trimmed_build_has_its_own_lines_and_a_known_allocator(flamegrind, tmp_path):
    (tmp_path / "go.mod").write_text("module shop\n")
    (tmp_path / "main.go").write_text(
        'package main\nimport "unicode/utf8"\n//go:noinline\n'
        'func count() int { return utf8.RuneCountInString("größe") }\nfunc main() { count() }\n')
    run(["go", "build", "-trimpath"], cwd=tmp_path,
        env={**os.environ, "GOCACHE": str(tmp_path.parent / "go-cache")})
    summary = flamegrind("run", "--folded=none", "--collect-in=main.count", "./shop").stderr
    assert re.search(r"of the run\n +100\.00% +main\.count +main\.go:4\b", summary)
    assert "No allocator" not in summary


def test_a_run_names_the_function_that_allocates(known):
    heading, first_spot = re.search(r"(allocated in .*)\n(.*)",
                                    (known.folder / "summary").read_text()).groups()
    assert "peak" not in heading and " main.main " in first_spot
