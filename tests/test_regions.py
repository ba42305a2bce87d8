"""Which part of a run is counted: Callgrind's switches, other threads, fibers and processes."""

import random
import re

import pytest

from support import ROOT
from support.own_programs import FLAGS, PROGRAMS, Recording, recordings
from support.recordings import profile_paths

pytestmark = pytest.mark.valgrind

FAULTS = ROOT / "tests" / "faults"


@pytest.fixture(scope="session")
def program(build, compile_program):
    headers = build.valgrind.parents[1] / "include" / "valgrind"
    return lambda source, *flags: compile_program(source, *FLAGS, "-isystem", headers, *flags)


@pytest.fixture
def record(valgrind, tmp_path):
    def record_run(*arguments):
        valgrind(*arguments)
        return recordings(tmp_path)

    return record_run


@pytest.mark.parametrize("options", [[], ["--instr-atstart=no"]])
def test_callgrinds_usual_idiom(record, program, options):
    built = program(FAULTS / "region_callgrind_switches.c", "-O1")
    profile = record("--collect-atstart=no", *options, built)["parent"]
    assert [profile.total("cpu", name) for name in ("before", "wanted", "after")] == [0, 2002, 0]
    assert profile.warnings == [] and int(profile.facts["instructions-run"]) > 600000


def callgrinds_burns(text):
    """The self cost of burn, in uncompressed output."""
    blocks = re.findall(r"^fn=burn\n((?:\d.*\n|f[ie]=.*\n)*)", text, re.M)
    return sum(int(cost) for block in blocks for cost in re.findall(r"^\d+ (\d+)", block, re.M))


@pytest.mark.parametrize("seed", range(24))
def test_random_requests_count_as_in_callgrind(valgrind, record, program, tmp_path, seed):
    letters = random.Random(seed).choices("iiotttzIOTTn.", k=9)
    options = [f"--collect-atstart={('yes', 'no')[seed % 2]}",
               *([], ["--instr-atstart=no"], ["--instr-atstart=yes"])[seed % 3]]
    letters[seed % 9] = "t"
    command = [*options, program(PROGRAMS / "switches.c"), "".join(letters)]
    valgrind("--callgrind-out-file=oracle", "--compress-strings=no", "--compress-pos=no", *command,
             tool="callgrind")
    expected = callgrinds_burns((tmp_path / "oracle").read_text())
    assert record(*command)["parent"].total("cpu", "burn") // 2000 == expected // 2000, command


@pytest.mark.parametrize("options, turns", [([], 3), (["--instr-atstart=no"], 0)])
def test_instrumentation_alone_still_counts(record, program, options, turns):
    command = ["--collect-atstart=no", *options, program(PROGRAMS / "switches.c"), "i.o."]
    profile = record(*command)["parent"]
    assert profile.total("cpu", "burn") // 2000 == turns
    assert ["--instr-atstart=no" in warning for warning in profile.warnings] == [True]


@pytest.mark.parametrize("option", ["--collect-atstart=no", "--instr-atstart=no"])
def test_cachegrinds_requests(record, program, option):
    profile = record(option, program(FAULTS / "region_cachegrind_requests.c", "-O1"))["parent"]
    assert profile.total("cpu", "wanted") == 2002 and profile.totals["cpu"] < 2100


def test_a_region_goes_on_across_exec(valgrind, program, tmp_path):
    valgrind("--collect-in=bench", "--trace-children=yes",
             program(FAULTS / "region_over_exec.c", "-O1"))
    profiles = [Recording(path) for path in profile_paths(tmp_path)]
    assert sorted(profile.total("cpu", "child_work") for profile in profiles) == [0, 0, 2000002]
    assert not any(profile.warnings for profile in profiles)


@pytest.mark.parametrize("threads, allocations", [("own", 100), ("all", 300)])
def test_a_pool_that_was_started_earlier(record, compile_program, threads, allocations):
    built = compile_program(FAULTS / "region_warm_pool.c", "-O1", "-fopenmp")
    profile = record("--collect-in=bench", f"--collect-threads={threads}", "--folded=allocs", built)
    assert profile["parent"].total("allocs", "cell;malloc") == allocations
    warns = any("--collect-threads=all" in warning for warning in profile["parent"].warnings)
    assert warns == (threads == "own")


@pytest.mark.parametrize("threads", ["own", "all"])
@pytest.mark.parametrize("option, arguments, in_fiber", [
    ("--collect-in=region", [], 3 + 5), ("--collect-atstart=no", ["toggle"], 3)])
def test_what_starts_inside(record, program, threads, option, arguments, in_fiber):
    built = program(PROGRAMS / "started_inside.c")
    profiles = record(option, f"--collect-threads={threads}", built, *arguments)
    parent = profiles["parent"]
    assert [parent.total("cpu", f"{name};burn") for name in ("fiber", "pool", "main")] == [
        in_fiber, 80001 * (threads == "all"), 0]
    assert len(parent.warnings) == (threads == "own")
    assert profiles["child"].total("cpu", "main;burn") == 17
