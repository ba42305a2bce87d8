"""The profile's source lines, call sites and offsets."""

import re

import pytest

from support import ROOT, run
from support.recordings import only_profile, read_stacks, total

pytestmark = pytest.mark.valgrind

SOURCE = ROOT / "tests" / "cases" / "programs" / "lines.c"
LINES = {
    text.partition("; //")[2].strip(): number
    for number, text in enumerate(re.sub(" +", " ", SOURCE.read_text()).split("\n"), 1)
}


@pytest.fixture(scope="module", params=["gcc", "clang"])
def program(request, compile_program):
    return compile_program(SOURCE, "-fno-builtin", compiler=request.param)


@pytest.fixture(scope="module")
def profile(build, once, program):
    name = f"lines-{program.parent.name}"
    return only_profile(once(name, lambda folder: build.run_tool(program, cwd=folder)))


def at_lines(pattern):
    """Turns f@(first call) into f@17."""
    return re.sub(r"\((.*?)\)", lambda found: str(LINES[found[1]]), pattern)


def test_costs_by_line_are_summed_over_stacks(profile):
    costs = profile.by_line("cpu")
    assert costs["twice", "lines.c", LINES["first work"]] == 2 * 100
    assert costs["twice", "lines.c", LINES["second work"]] == 2 * 3
    assert costs["spliced", "lines.c", LINES["spliced work"]] == 4 * 7


def test_a_functions_lines_add_up_to_its_stacks(profile):
    costs, stacks = profile.by_line("cpu"), read_stacks(profile.path.parent, "cpu")
    for name, frame in [("twice", "twice"), ("spliced", "spliced_[i]"), ("jumper", "jumper")]:
        assert sum(cost for key, cost in costs.items() if key[0] == name) == total(stacks, frame)


@pytest.mark.parametrize(
    "metric, pattern, value",
    [
        ("cpu", "twice@(direct);burn@(first call)", 21),
        ("cpu", "twice@(direct);burn@(second call)", 41),
        ("cpu", "twice@(direct);spliced@(first splice);burn@(spliced call)", 61),
        ("cpu", "twice@(direct);spliced@(second splice);burn@(spliced call)", 61),
        ("cpu", "jumper@(indirect);twice@(tail call);burn@(first call)", 21),
        ("alloc", "twice@(direct);malloc@(first malloc)", 1001),
        ("alloc", "twice@(direct);malloc@(second malloc)", 2002),
    ],
)
def test_calls_keep_their_lines(profile, metric, pattern, value):
    assert total(profile.by_call_site(metric), at_lines(pattern)) == value


def test_recursion_has_one_context_for_each_level(profile):
    names = profile.names()
    assert sum(names[int(row[1])] == "fib" for row in profile.rows("contexts")) == 22


def addresses(program):
    rows = (line.split() for line in run(["nm", "--defined-only", program]).stdout.splitlines())
    return {name: int(address, 16) for address, _, name in rows}


def test_functions_have_their_objects_and_offsets(profile, program):
    (row,) = (row for row in profile.rows("functions") if row[0] == "twice")
    path, build_id, *_ = profile.rows("objects")[int(row[2]) - 1]
    assert (path, int(row[3])) == (str(program), addresses(program)["twice"])
    assert f"Build ID: {build_id}\n" in run(["readelf", "-n", program]).stdout


@pytest.mark.parametrize("flag", ["-pie", "-no-pie"])
def test_stripped_functions_are_named_by_offset(valgrind, compile_program, tmp_path, flag):
    program = compile_program(SOURCE, "-fno-builtin", flag)
    run(["strip", "-o", tmp_path / "bare", program])
    valgrind("./bare")
    at = addresses(program)
    pattern = ";".join(f"bare+{at[name]:#x}" for name in ("main", "twice", "burn"))
    assert total(read_stacks(tmp_path, "cpu"), pattern) == 21 + 41 + 2 * 61
