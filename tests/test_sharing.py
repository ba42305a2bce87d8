"""False sharing in lines that are not cleanly divided, and where the accesses are said to be."""

import json

import pytest

from support import ROOT, parse_folded
from support.own_programs import FLAGS

pytestmark = pytest.mark.valgrind

SOURCE = ROOT / "tests" / "bytes" / "sharing_mostly.c"
METRIC = "--metric=false-sharing"
OPTIONS = ("--sharing=yes", "--flamegrind-out-file=p")
ROWS = [("hits", 2, 0, 4, 1000, 1000), ("misses", 3, 0, 4, 1000, 1000),
        ("rounds", 2, 0, 4, 1, 0), ("rounds", 3, 0, 4, 1, 0),
        ("sums", 4, 0, 8, 1002, 1002), ("sums", 5, 8, 8, 1002, 1000)]


@pytest.fixture
def program(compile_program):
    return compile_program(SOURCE, *FLAGS)


def rows_of(flamegrind, path):
    tables = json.loads(flamegrind("report", "--format=json", METRIC, path).stdout)
    keys = ("variable", "thread", "offset", "size", "reads", "writes")
    return sorted(tuple(row[key] for key in keys) for row in tables["false_sharing"])


def test_each_variable_has_its_own_accesses(valgrind, flamegrind, program):
    valgrind(*OPTIONS, program)
    assert rows_of(flamegrind, "p") == ROWS
    flamegrind("merge", "-o", "both", "p", "p")
    assert rows_of(flamegrind, "both") == [(*row[:4], 2 * row[4], 2 * row[5]) for row in ROWS]


@pytest.mark.parametrize("path", ["p.snapshot-1", "p"])
def test_accesses_have_their_inlined_frames_and_lines(valgrind, flamegrind, program, path):
    valgrind(*OPTIONS, program)
    stacks = parse_folded(flamegrind("fold", METRIC, "--focus=tally", path).stdout)
    assert stacks == {"tally": 2, "tally;bump_[i]": 4000}
    listing = flamegrind("annotate", METRIC, "--focus=tally", path).stdout
    assert any("4,000" in line and line.endswith("// inlined") for line in listing.splitlines())


def test_an_inlined_function_can_be_collected_alone(valgrind, flamegrind, program):
    valgrind(*OPTIONS, "--collect-in=bump", program)
    assert sum(parse_folded(flamegrind("fold", METRIC, "p").stdout).values()) == 4000


ARRAY = """
#include <pthread.h>
volatile long cells[80] __attribute__((aligned(64)));
void *fill(void *first) {
    for (int round = 0; round < 50; round++)
        for (long i = (long)first; i < 80; i += 2) cells[i] = i;
    return 0;
}
int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, fill, (void *)1);
    fill(0);
    return pthread_join(thread, 0);
}
"""


@pytest.mark.parametrize("options, lines", [((), 1), (["--top=0"], 10)])
def test_people_see_an_array_as_one_finding(valgrind, flamegrind, compile_program, options, lines):
    valgrind(*OPTIONS, compile_program(ARRAY, *FLAGS))
    table = flamegrind("report", METRIC, *options, "p").stdout
    rows = [line.split() for line in table.splitlines() if line.endswith("  cells")]
    assert [row[-2] for row in rows] == [f"{2000 // lines:,}"] * 2 * lines
