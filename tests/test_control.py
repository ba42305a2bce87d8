"""Control over what is measured: --collect-in, requests, monitor commands and threads."""

import collections
import re
import subprocess

import pytest

from support import run
from support.own_programs import FLAGS, PROGRAMS, Recording, line_of, recordings

pytestmark = pytest.mark.valgrind

LIBRARY_FRAME = re.compile(r"_.*|clone3?|start_thread|\(below main\)")


def cost(*turns):
    """The instructions of burn(n), for each n."""
    return sum(2 * n + 1 for n in turns)


def burns(profile):
    """{the callers of burn, without the C library's: its instructions}"""
    costs = collections.Counter()
    for stack, value in profile.stacks("cpu").items():
        *callers, leaf = stack.split(";")
        if leaf == "burn":
            costs[";".join(name for name in callers if not LIBRARY_FRAME.fullmatch(name))] += value
    return dict(costs)


@pytest.fixture(scope="session")
def program(build, compile_program):
    """program(SOURCE, FLAG...) is built with the headers of the Valgrind under test."""
    headers = build.valgrind.parents[1] / "include"
    includes = ("-isystem", headers / "valgrind", "-idirafter", headers)
    return lambda source, *flags, **options: compile_program(
        PROGRAMS / source, *FLAGS, *includes, *flags, **options)


@pytest.fixture
def record(valgrind, tmp_path):
    def record_run(*arguments):
        done = valgrind(*arguments)
        return {**recordings(tmp_path), "output": done.stdout, "log": done.stderr}

    return record_run


def test_collect_in(record, program):
    profiles = record("--collect-in=wanted", program("selected.cpp"))
    profile = profiles["parent"]
    assert burns(profile) == {
        "main;wanted;wanted;shared": cost(1),
        "main;wanted": cost(2, 3, 4),
        "main;wanted;[signal SIGUSR1];handler": cost(8),
        "inside_thread": cost(6),
        "grandchild": cost(7),
    }
    assert burns(profiles["child"]) == {"main;wanted": cost(9)}
    assert all(";main;wanted" in stack or stack.startswith(("clone", "__clone"))
               for stack in profile.stacks("cpu"))
    assert profile.warnings == []
    collected, whole = profile.totals["cpu"], int(profile.facts["instructions-run"])
    share = f"{collected / whole:.2%}"
    assert f"{collected:,} instructions collected, {share} of {whole:,}" in profiles["log"]


def test_collect_in_limits_the_heap_and_the_lines(record, program):
    profile = record("--collect-in=wanted", "--cache-sim=yes", program("selected.cpp"))["parent"]
    assert profile.total("alloc", "shared;malloc") == 1
    assert profile.total("alloc", "main;malloc") == 0
    assert profile.totals["live"] <= profile.totals["peak"] <= profile.totals["alloc"]
    line = ("shared", "selected.cpp", line_of("selected.cpp", "// shared"))
    assert profile.by_line("writes")[line] == 1
    assert not any(function == "main" for function, *_ in profile.by_line("cpu"))


@pytest.mark.parametrize("globs, expected", [
    (["shar?d", "*_thread*", "shared"], {
        "main;shared": cost(1000, 1003), "main;wanted;wanted;shared": cost(1),
        "inside_thread": cost(6), "grandchild": cost(7), "outside_thread": cost(1001)}),
    (["shop::total<*>"], {"main;int shop::total<int>": cost(11)}),
    (["handler(int)"], {"main;[signal SIGUSR1];handler": cost(8),
                        "main;wanted;[signal SIGUSR1];handler": cost(8)}),
], ids=["several", "template", "parameters"])
def test_collect_in_patterns(record, program, globs, expected):
    options = [f"--collect-in={glob}" for glob in globs]
    profile = record(*options, program("selected.cpp"))["parent"]
    assert (burns(profile), profile.warnings) == (expected, [])


def test_collect_in_an_inlined_function(record, program):
    profile = record("--collect-in=inlined", program("selected.cpp"))["parent"]
    assert burns(profile) == {"main;inlined_[i]": cost(10)}
    assert profile.totals["cpu"] == profile.total("cpu", "main;inlined_[i];...")
    assert profile.by_line("cpu")["inlined", "selected.cpp",
                                  line_of("selected.cpp", "// inlined")] == 5


def test_a_pattern_that_never_matched_is_named(record, program):
    profiles = record("-q", "--collect-in=wantde", "--collect-in=shared", program("selected.cpp"))
    (warning,) = profiles["parent"].warnings
    assert "--collect-in=wantde" in warning and warning in profiles["log"]
    assert "--collect-in=shared" not in profiles["log"]


def test_nothing_collected_is_explained(record, program):
    profile = record("--collect-atstart=no", program("selected.cpp"))["parent"]
    assert not any(profile.totals.values()) and not profile.by_line("cpu")
    assert ["FLAMEGRIND_START" in warning for warning in profile.warnings] == [True]


STRICT = ("-O0", "-Wall", "-Wextra", "-Werror", "-pedantic-errors")


@pytest.mark.parametrize("compiler, standard, at_start", [
    ("gcc", "c89", "no"), ("g++", "c++98", "yes"), ("clang", "c11", "yes"),
])
def test_requests(record, program, compiler, standard, at_start):
    built = program("requests.c", *STRICT, f"-std={standard}", compiler=compiler)
    profiles = record(f"--collect-atstart={at_start}", "--folded=alloc,live", "--cache-sim=yes",
                      built)
    assert profiles["output"] == run([built]).stdout == "done\n"

    first = at_start == "yes"
    turn = ("phase", "requests.c", line_of("requests.c", "/* turn */"))
    for name, turns in (("warm\\x09up", first + 2), (2, first + 2 + 8), ("parent", 480)):
        assert profiles[name].by_line("writes")[turn] == turns
        assert profiles[name].total("live", "phase;malloc") == turns
    assert [profiles["parent"].total("alloc", f"main;{frames}phase;malloc")
            for frames in ("GET /a:b\\x0a;", "GET /a:b\\x0a;inner;", "")] == [32 + 128, 64, 256]
    assert profiles["parent"].warnings == []


def test_requests_do_nothing_under_another_tool_or_compiled_out(valgrind, record, program):
    assert valgrind("-q", program("requests.c", *STRICT), tool="none").stderr == ""
    profiles = record(program("requests.c", *STRICT, "-DNVALGRIND"))
    assert profiles.keys() == {"parent", "output", "log"}
    assert profiles["parent"].total("alloc", "main;phase;malloc") == 511


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_named_frames(record, program, level):
    profile = record("--max-depth=20", program("frames.cpp", level))["parent"]
    found = burns(profile)
    deep = {stack: found.pop(stack) for stack in list(found) if "interpreter;even;odd" in stack}
    assert sum(deep.values()) + found.pop("main;interpreter;even") == 5000 * cost(18) + cost(19)
    assert found == {
        "main;constructors;outer": cost(1, 3),
        "main;constructors;outer;inner": cost(2),
        "main;constructors": cost(4),
        "main;exceptions;request;thrower;doomed": cost(5),
        "main;exceptions;request": cost(6, 7),
        "main;jumps;survivor": cost(8),
        "main;jumps": cost(9),
        "fiber;task": cost(10, 11),
        "fiber": cost(12),
        "main;fibers;loop": cost(13),
        "main;fibers": cost(14),
        "worker;job": cost(15),
        "main;others;boss;[signal SIGUSR1];handler;urgent": cost(16),
        "main;others;boss": cost(17),
        "main;interpreter": cost(20),
        "main;misuse;[no name];[no name]": cost(21),
        "main;misuse": cost(22),
        "main": cost(23),
    }
    for words in ("FLAMEGRIND_POP_FRAME", "not readable"):
        assert sum(words in warning for warning in profile.warnings) == 1


@pytest.mark.parametrize("shape, names, overflows", [
    ("loop", "one", False), ("loop", "many", True), ("recursion", "one", True)])
def test_frames_that_pile_up(record, program, flamegrind, shape, names, overflows):
    profile = record("--folded=none", "--max-depth=50", program("unpopped.c"), shape, names)
    profile = profile["parent"]
    assert profile.totals["allocs"] > 40000 and profile.context_count() < 50000
    assert any("[more pushed frames]" in warning for warning in profile.warnings) == overflows
    assert not any("no frame pushed" in warning for warning in profile.warnings)
    report = flamegrind("report", "--metric=peak", "--by=stack", "--top=1", profile.path).stdout
    assert "get<user>(id)" in report and "py:<listcomp>" in report and "job" not in report


def test_collect_in_a_named_frame(record, program):
    profile = record("--collect-in=outer", "--collect-in=task", program("frames.cpp", "-O2"))
    assert burns(profile["parent"]) == {
        "main;constructors;outer": cost(1, 3), "main;constructors;outer;inner": cost(2),
        "fiber;task": cost(10, 11)}


def test_stopping_reaches_every_stack(record, program):
    assert burns(record(program("stopping.c"))["parent"]) == {
        "fiber": cost(1, 4), "main": cost(8), "thread": cost(32),
        "main;signalled;[signal SIGUSR1];handler": cost(128), "main;signalled": cost(256)}


@pytest.mark.parametrize("at_start, toggled", [
    ("yes", {"main": cost(1), "bystander": cost(64)}), ("no", {}),
])
def test_callgrinds_requests(record, program, at_start, toggled):
    profiles = record(f"--instr-atstart={at_start}", program("callgrind.c"))
    assert [burns(profiles[name]) for name in ("toggled", 2, "parent")] == [
        toggled, {"main": cost(8)}, {"main": cost(16)}]


def test_a_dump_that_cannot_be_written_keeps_its_counts(valgrind, program, tmp_path):
    (tmp_path / "out.snapshot-2").mkdir()
    log = valgrind("--flamegrind-out-file=out", program("callgrind.c")).stderr
    assert "cannot write" in log
    assert burns(Recording(tmp_path / "out")) == {"main": cost(8, 16)}


def test_monitor_commands(build, program, tmp_path):
    prefix = f"--vgdb-prefix={tmp_path}/vgdb"
    command = [build.valgrind, "-q", "--tool=flamegrind", prefix, program("obedient.c")]
    with subprocess.Popen(command, cwd=tmp_path, env=build.environment(), text=True, bufsize=1,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        def burn_then(n, *words):
            print(n, file=process.stdin)
            assert process.stdout.readline() == f"{n}\n"
            vgdb = [build.valgrind.with_name("vgdb"), prefix, f"--pid={process.pid}"]
            return run([*vgdb, *words]).stdout

        burn_then(1, "reset")
        burn_then(2, "stop")
        burn_then(4, "start")
        answer = burn_then(8, "snapshot", "two words")
        burn_then(16, "dump")
        status = burn_then(32, "status")
        listing = burn_then(64, "help")
    assert process.returncode == 0

    profiles = recordings(tmp_path)
    assert [burns(profiles[name]) for name in ("two words", 2, "parent")] == [
        {"main": cost(2, 8)}, {"main": cost(2, 8, 16)}, {"main": cost(32, 64)}]
    assert answer == f"wrote {profiles['two words'].path}\n"
    so_far = int(re.match(r"([\d,]+) instructions", status)[1].replace(",", ""))
    assert cost(32) < so_far < profiles["parent"].totals["cpu"] - cost(64)
    assert all(word in listing for word in ("snapshot", "dump", "reset", "start", "stop", "status"))


def test_separate_threads_have_their_names(record, program):
    profiles = record("--separate-threads=yes", program("named_threads.c"))
    assert burns(profiles["parent"]) == {
        "[thread 1 main];main": cost(5),
        "[thread 2 worker];names_itself": cost(1, 2),
        "[thread 3 worker];names_itself": cost(1, 2),
        "[thread 4 a:b\\x0a\\xff];names_itself": cost(1, 2),
        "[thread 5 from outside];is_named": cost(3),
        "[thread 6];is_named": cost(3),
        "[thread 7 daemon];stays": cost(4),
    }
    assert profiles["parent"].total("alloc", "[thread 3 worker];...;names_itself;malloc") == 100
    assert burns(profiles["child"]) == {"[thread 1 child];main": cost(6)}
    assert all(stack.startswith("[thread ") for stack in profiles["parent"].stacks("cpu"))
