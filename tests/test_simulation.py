"""--cache-sim and --branch-sim: against Cachegrind, and on code whose answers are known."""

import collections

import pytest

from support import WORKLOADS
from support.own_programs import ARCHITECTURES, FLAGS, PROGRAMS, line_of, recordings
from support.recordings import Profile, only_profile

pytestmark = pytest.mark.valgrind

BOTH = ["--cache-sim=yes", "--branch-sim=yes"]
DEFAULT_CACHES = {"I1": "32768,8,64", "D1": "32768,8,64", "LL": "8388608,16,64"}
CACHEGRIND_EVENTS = {
    "cpu": "Ir", "reads": "Dr", "writes": "Dw", "i1-misses": "I1mr", "d1-misses": "D1mr D1mw",
    "ll-misses": "ILmr DLmr DLmw", "branches": "Bc Bi", "mispredicts": "Bcm Bim",
}
CYCLES = {"cpu": 1, "i1-misses": 10, "d1-misses": 10, "ll-misses": 100, "mispredicts": 15}
ELEMENTS, LINES = 512 * 512, 512 * 512 * 4 // 64

QUERY = """CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 3000)
SELECT i, 'x' || (i * 31 % 997) AS name FROM n; SELECT name, sum(i) FROM t GROUP BY 1 ORDER BY 2"""


@pytest.fixture
def compare(valgrind, tmp_path):
    """compare(COMMAND..., CACHE=GEOMETRY...) checks every total against Cachegrind's."""

    def compare_totals(*command, **caches):
        options = [f"--{name}={value}" for name, value in {**DEFAULT_CACHES, **caches}.items()]
        valgrind(*BOTH, *options, "--folded=none", "--read-inline-info=no", *command, text=False)
        valgrind(*BOTH, *options, "--vex-guest-chase=no", "--cachegrind-out-file=peer",
                 "--px-file-backed=unwindregs-at-mem-access", *command,
                 tool="cachegrind", text=False)
        rows = dict(line.split(": ") for line in (tmp_path / "peer").read_text().split("\n")
                    if line.startswith(("events: ", "summary: ")))
        peer = dict(zip(rows["events"].split(), map(int, rows["summary"].split())))
        profile = only_profile(tmp_path)
        assert caches.items() <= profile.facts.items()
        for metric, events in CACHEGRIND_EVENTS.items():
            expected = sum(peer[event] for event in events.split())
            # Programs read random bytes at start-up, which can move a few accesses.
            tolerance = expected // 1000 if "mis" in metric else 0
            assert abs(profile.totals[metric] - expected) <= tolerance, (metric, expected)
        return profile.totals

    return compare_totals


@pytest.mark.parametrize("command", [
    ["bzip2", "-c", WORKLOADS.parents[1] / "COPYING"],
    ["sqlite3", ":memory:", QUERY],
    ["sed", "-E", r"s/(\w+) (\w+)/\2 \1/g", WORKLOADS.parents[1] / "COPYING"],
], ids=lambda command: command[0])
def test_real_programs_agree_with_cachegrind(compare, command):
    compare(*command)


@pytest.mark.parametrize("caches", [
    {"I1": "2048,1,32", "D1": "3072,12,64", "LL": "65536,4,128"},
    {"I1": "256,4,64", "D1": "512,8,64", "LL": "20480,5,64"},
    {"I1": "8192,2,256", "D1": "4096,2,128", "LL": "16384,1,32"},
], ids=["odd-ways", "one-set", "long-lines"])
def test_other_caches_agree_with_cachegrind(compare, compile_program, caches):
    source = """
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    char names[3000][13];
    int main(void) {
        for (int i = 0; i < 3000; i++) sprintf(names[i], "%ld", random());
        qsort(names, 3000, 13, (int (*)(const void *, const void *))strcmp);
    }"""
    compare(compile_program(source, "-static"), **caches)


@pytest.mark.cross
def test_the_densest_blocks(compare, valgrind, compile_program, tmp_path):
    program = compile_program(PROGRAMS / "dense.s", "-static", "-nostdlib", compiler="gcc")
    # Cachegrind runs out of room for these blocks at their full length.
    in_short_blocks = compare("--vex-guest-max-insns=16", program)
    valgrind(*BOTH, "--flamegrind-out-file=long", program)
    assert Profile(tmp_path / "long").totals == in_short_blocks


@pytest.fixture(scope="module", params=ARCHITECTURES)
def simulated(request, build, once, compile_program):
    program = compile_program(PROGRAMS / "simulated.c", *FLAGS, *request.param)
    folded = "--folded=cycles," + ",".join(CACHEGRIND_EVENTS)
    return recordings(once(f"simulated{len(request.param)}",
                           lambda folder: build.run_tool(*BOTH, folded, program, cwd=folder)))


def test_a_matrix_by_rows_and_by_columns(simulated):
    def costs(name, function):
        return [simulated[name].total(metric, f"main;{function};visit_[i]")
                for metric in ("reads", "writes", "d1-misses", "ll-misses")]

    assert costs("cold", "by_rows") == [ELEMENTS, 0, LINES, LINES]
    # The caches stay warm over a reset, and the walk made while stopped is left out.
    assert costs("parent", "by_columns") == [ELEMENTS, 0, ELEMENTS, 0]
    assert costs("parent", "by_rows") == [ELEMENTS, 0, LINES, 0]
    line = ("visit", "simulated.c", line_of("simulated.c", "// visit"))
    assert simulated["parent"].by_line("reads")[line] == 2 * ELEMENTS
    assert simulated["parent"].by_line("d1-misses")[line] == ELEMENTS + LINES


def test_a_forked_child_has_only_its_own_misses(simulated):
    child = simulated["child"]
    assert child.total("d1-misses", "visit_[i]") == LINES
    assert child.total("d1-misses", "main;in_child;by_rows;visit_[i]") == LINES
    assert child.total("mispredicts", "choose") == 0


def test_a_random_branch_and_a_sorted_one(simulated):
    profile = simulated["parent"]
    for caller in ("shuffled", "sorted"):
        assert profile.total("branches", f"main;{caller};choose") == 2 * 20000
    assert 9500 < profile.total("mispredicts", "main;shuffled;choose") < 10500
    assert profile.total("mispredicts", "main;sorted;choose") < 30


def test_indirect_calls(simulated):
    def costs(caller):
        return [simulated["parent"].total(metric, f"main;{caller};dispatch;call_[i]")
                for metric in ("branches", "mispredicts")]

    assert (costs("one_target"), costs("two_targets")) == ([1000, 1], [1000, 1000])


def test_code_that_is_larger_than_the_cache(simulated):
    # The jump into the first line may be in a line of its own.
    assert simulated["parent"].total("i1-misses", "long_code") in range(3 * 1024, 3 * 1025 + 1)
    assert simulated["parent"].total("ll-misses", "long_code") in (1024, 1025)


def test_accesses_before_a_fault_count(simulated):
    assert simulated["parent"].total("reads", "main;write_until_fault") == 1
    assert simulated["parent"].total("writes", "main;write_until_fault") == 2


def test_cycles_follow_the_formula_that_the_profile_gives(simulated):
    profile = simulated["parent"]
    for costs in (profile.stacks, profile.by_line):
        expected = collections.Counter()
        for metric, price in CYCLES.items():
            expected.update({key: value * price for key, value in costs(metric).items()})
        assert costs("cycles") == expected != {}
    (row,) = [row for row in profile.rows("metrics") if row[0] == "cycles"]
    assert row[4:] == ["estimate", "An estimate: instructions + 10 x first-level misses"
                                   " + 100 x last-level misses + 15 x mispredicts"]
    assert DEFAULT_CACHES.items() <= profile.facts.items()


@pytest.mark.parametrize("option, metrics", [
    ("--cache-sim=yes", {"reads", "writes", "i1-misses", "d1-misses", "ll-misses", "cycles"}),
    ("--branch-sim=yes", {"branches", "mispredicts"}),
    ("--D1=16384,4,64", set()),
])
def test_each_option_alone(valgrind, compile_program, tmp_path, option, metrics):
    valgrind(option, compile_program("int main(void) { return 0; }", "-static"))
    profile = only_profile(tmp_path)
    recorded = profile.totals.keys() & {*CACHEGRIND_EVENTS, "cycles", "syscalls", "wait"}
    assert recorded == {"cpu", *metrics} and all(profile.totals[name] for name in recorded)
    assert ("D1" in profile.facts) == ("cycles" in metrics)
    assert any("--cache-sim=yes" in warning for warning in profile.warnings) == (not metrics)


@pytest.mark.parametrize("option, reason", [
    ("--I1=32768", "three numbers"), ("--D1=32768,8,48", "line size"),
    ("--LL=3145728,8,64", "number of sets"),
])
def test_a_bad_geometry_is_refused(valgrind, tmp_path, option, reason):
    message = valgrind("--cache-sim=yes", option, "true", status=1).stderr
    assert option in message and reason in message
    assert not list(tmp_path.iterdir())
