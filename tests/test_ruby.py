"""Ruby's methods, blocks and lines are among the native frames, with exact counts."""

import collections
import json
import re

import pytest

from support import run
from support.runtimes import PROGRAMS, QUICK, Recording, ending_in, from_conda, line_of

RUBIES = {"debian": "ruby", "3.4": from_conda("ruby", "3.4")}
KNOWN = PROGRAMS / "known.rb"


@pytest.fixture(params=[pytest.param("debian", marks=pytest.mark.valgrind), "3.4"])
def known(request, build, once):
    def record(folder):
        build.run_tool(*QUICK, RUBIES[request.param], "--disable-gems", KNOWN, cwd=folder)

    return Recording(build, once(f"ruby-{request.param}", record))


def test_calls_are_exact(known):
    calls = collections.Counter()
    # Which of the built-in methods are written in Ruby depends on the version.
    for stack, count in known.script_calls("--hide=src:<internal:*>").items():
        calls[stack.replace("Object#", "").replace("Shop::", "")] += count
    assert ending_in(calls, "fib") == 177
    assert ending_in(calls, "attempt", "fail_at", "fail_at", "fail_at") == 5
    assert [ending_in(calls, "fail_at", "tidy"), ending_in(calls, "attempt", "recover")] == [15, 5]
    assert [ending_in(calls, f"{name}#initialize") for name in ("Größe", "Stubborn")] == [20, 20]
    assert calls["<main>;main;Größe.load;block in Größe.load;recover"] == 2
    assert ending_in(calls, "leave_early", "block in leave_early") == 6
    assert ending_in(calls, "leave_early") == ending_in(calls, "leave_early", "recover") == 3
    assert calls["block (2 levels) in main;in_fiber;block in in_fiber;give"] == 8
    assert calls["block (2 levels) in main;in_thread;recover"] == 21
    assert [ending_in(calls, f"made_{i}") for i in range(10, 30)] == [1] * 20


def test_costs_are_on_their_lines(known):
    once, several_times = known.costs_of_lines("spin", "once", "several times")
    assert 10_000 < once < 400_000 and 3 < several_times / once < 15
    allocated = known.stacks("alloc", "--lines", "--frames=mixed", "--focus=fill")
    line = line_of("known.rb", "the allocation")
    assert 3_000_000 < allocated[f"Object#fill (known.rb:{line});malloc"] < 3_001_000


@pytest.mark.parametrize("version", RUBIES)
def test_calls_equal_those_of_tracepoint(build, valgrind, tmp_path, version):
    def plain(label):
        return re.sub(r"[A-Z][\w:]*[#.]", "", label)

    command = RUBIES[version], PROGRAMS / "library.rb"
    expected = collections.Counter()
    for label, count in json.loads(run([*command, "count"]).stdout).items():
        expected[plain(label)] += count
    valgrind(*QUICK, "--collect-in=work", *command)
    found = collections.Counter()
    for name, path, count in Recording(build, tmp_path).calls_by_function():
        found[plain(name)] += 0 if path.startswith("<internal:") else count
    assert sum(expected.values()) > 20_000
    # The template's code and a regex that is compiled once have frames, and raise no event.
    assert (expected - found, sum((found - expected).values())) == ({}, 2)


def test_a_run_finds_the_regex(flamegrind):
    summary = flamegrind("run", "--folded=none", "--collect-in=scan", "ruby", "--disable-gems",
                         KNOWN).stderr
    first_spot = re.search(r"of the run\n(.*)", summary)[1]
    assert f"known.rb:{line_of('known.rb', 'the regex')} " in first_spot
    assert "pages of its own" in summary and "JIT" not in summary


def test_evaluated_code_has_the_names_of_backtraces(build, valgrind, tmp_path):
    labels = valgrind(*QUICK, RUBIES["3.4"], "--disable-gems", PROGRAMS / "evaluates.rb").stdout
    callers = collections.Counter()
    for stack, count in Recording(build, tmp_path).script_calls().items():
        if stack.endswith(";Object#note"):
            callers[stack.split(";")[-2]] += count
    assert callers == collections.Counter(labels.splitlines()) and callers["Object#render"] == 3


def test_its_jit_gets_a_warning(valgrind):
    work = "def add(n) = n + 1; 100.times { add(1) }"
    assert "Ruby's JIT" in valgrind(*QUICK, "ruby", "--disable-gems", "--yjit", "-e", work).stderr


IMPOSTOR = """
const int ruby_api_version[] = {9, 1, 0};
const char ruby_version[] = "9.1.2";
__attribute__((noipa)) int ruby_setup(void) { return 0; }
int main(void) { return ruby_setup(); }
"""


def test_an_unknown_version_gets_a_warning(valgrind, compile_program):
    log = valgrind(*QUICK, compile_program(IMPOSTOR)).stderr
    assert "Ruby 9.1.2 has only its native frames" in log
