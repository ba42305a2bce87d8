"""flamegrind merge."""

import gzip
import os
import resource

import pytest

from support import parse_folded, run
from support.profile_text import ParsedProfile, make_profile

METRICS = ("cpu", "peak")
FIRST = make_profile(
    {"main;a@3": (1, 10), "main;b@4": (2,)}, METRICS, lines={"a@7": (1,)}, warnings=["shared"],
    facts={"command": "x", "pid": 1, "valgrind": "3.19", "instructions-run": 3},
    timeline=[(3, 10, 1, {"main;a@3": 10})])
SECOND = make_profile(
    {"main;c@5": (4,), "main;a@3": (8, 20)}, METRICS, lines={"c@9": (4,), "a@7": (8,)},
    warnings=["shared"], facts={"command": "y", "pid": 2, "valgrind": "3.27",
                                "instructions-run": 12})


@pytest.fixture
def pair(tmp_path):
    (tmp_path / "one").write_text(FIRST)
    (tmp_path / "two").write_text(SECOND)
    return "one", "two"


def test_sum(flamegrind, tmp_path, pair):
    assert "upper bound" in flamegrind("merge", "-o", "sum", *pair).stderr
    assert flamegrind("fold", "sum").stdout == "main;a 9\nmain;b 2\nmain;c 4\n"
    profile = ParsedProfile((tmp_path / "sum").read_text())
    assert profile.totals == {"cpu": 15, "peak": 30}
    assert profile.lines() == {"a@7": (9,), "c@9": (4,)}
    assert profile.timeline() == []
    assert profile.facts == {"command": "x", "valgrind": "3.19", "instructions-run": "15",
                             "merged": "2"}
    assert profile.warnings[0] == "shared" and "'valgrind'" in profile.warnings[1]
    assert "upper bound" in profile.sections["metrics"][1][5]


def test_separate_roots_and_folded_output(flamegrind, tmp_path, pair):
    flamegrind("merge", "--separate", "--metric=peak", "-o", "sum.folded.gz", *pair)
    assert gzip.decompress((tmp_path / "sum.folded.gz").read_bytes()) == (
        b"[one];main;a 10\n[two];main;a 20\n")


def test_a_running_total(flamegrind, tmp_path, pair):
    for _ in range(2):
        flamegrind("merge", "-o", "one", *pair)
    profile = ParsedProfile((tmp_path / "one").read_text())
    assert (profile.totals["cpu"], profile.facts["merged"]) == (27, "3")


def test_a_shell_pattern_counts_nothing_twice(flamegrind, tmp_path, pair):
    flamegrind("fold", "-o", "one.cpu.folded", "one")
    flamegrind("render", "-o", "one.html", "one")
    done = flamegrind("merge", *sorted(os.listdir(tmp_path)))
    assert ParsedProfile(done.stdout).totals["cpu"] == 15
    assert "left out 2" in done.stderr


def test_fractions_and_unequal_metrics(flamegrind, tmp_path, pair):
    (tmp_path / "x.folded").write_text("main;a 0.25\n")
    done = flamegrind("merge", "--metric=cpu", "-o", "sum", "one", "x.folded", "two")
    assert "only some of the merged files have peak" in done.stderr
    assert flamegrind("fold", "sum").stdout == "main;a 9.25\nmain;b 2\nmain;c 4\n"


@pytest.mark.parametrize("text, words", [
    (FIRST[:-20], "bad: the profile is cut short"),
    (make_profile({"main": (2**64 - 1,)}), "bad: the sum of cpu does not fit"),
    ("flamegrind profile 1\n@metrics\ncpu\tseconds\t0\t0\n@end\n", "bad: cpu is in seconds"),
], ids=["cut", "overflow", "unit"])
def test_a_bad_part_writes_nothing(flamegrind, tmp_path, pair, text, words):
    (tmp_path / "bad").write_text(text)
    assert words in flamegrind("merge", "-o", "sum", "one", "bad", status=2).stderr
    assert sorted(os.listdir(tmp_path)) == ["bad", "one", "two"]


def test_a_thousand_profiles_need_the_memory_of_one(flamegrind, tmp_path):
    stacks = {f"main;f{i % 50};g{i // 50}": (1, 1) for i in range(2000)}
    (tmp_path / "0").write_text(make_profile(stacks, METRICS))
    for number in range(1, 1000):
        os.link(tmp_path / "0", tmp_path / str(number))

    def set_limits():
        resource.setrlimit(resource.RLIMIT_DATA, (8 * 2**20, 8 * 2**20))
        resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16))

    flamegrind("merge", "-o", "sum", *range(1000), preexec_fn=set_limits)
    assert parse_folded(flamegrind("fold", "sum").stdout) == dict.fromkeys(stacks, 1000)


RANKS = """
#include <stdlib.h>
void *volatile kept;
int main(void) { kept = malloc(1000 << atoi(getenv("OMPI_COMM_WORLD_RANK"))); return 0; }
"""


def test_ranks_of_mpirun(build, flamegrind, compile_program, tmp_path):
    run(["mpirun", "--allow-run-as-root", "--oversubscribe", "--host", "localhost:2", "-n", 2,
         "--mca", "oob_tcp_if_include", "lo", "--mca", "plm", "isolated",
         build.valgrind, "--tool=flamegrind", "--flamegrind-out-file=rank.%q{OMPI_COMM_WORLD_RANK}",
         compile_program(RANKS)], cwd=tmp_path, env=build.environment())
    flamegrind("merge", "--separate", "-o", "all", "rank.0", "rank.1")
    stacks = parse_folded(flamegrind("fold", "--metric=alloc", "-I", "^main$", "all").stdout)
    assert {stack.split(";")[0]: size for stack, size in stacks.items()} == {
        "[rank.0]": 1000, "[rank.1]": 2000}
