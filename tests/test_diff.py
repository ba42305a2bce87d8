"""`flamegrind diff`, on small profiles and folded files."""

import pytest

from support.reports import as_json, as_text, picked, section
from support.small_profiles import SmallProfile

FACTS = {"valgrind": "3.22.0", "cpu_features": "avx2", "options": ""}


@pytest.fixture
def pair(tmp_path):
    before = SmallProfile(**FACTS).add("main:2", cpu=100).add("main:3;serve:9", cpu=10)
    before.add("main:3;serve:10;check:20;memcpy", cpu=8000).add("main:4;legacy", cpu=300)
    after = SmallProfile("/elsewhere/demo.c", **FACTS).add("main:7", cpu=100)
    after.add("main:8;serve_[i]:14", cpu=10).add("main:8;serve_[i]:15;check:25;memcpy", cpu=80)
    after.add("main:9;fresh", cpu=50)
    return before.write(tmp_path / "before"), after.write(tmp_path / "after")


def folded_pair(tmp_path, before, after):
    (tmp_path / "a.folded").write_text(before)
    (tmp_path / "b.folded").write_text(after)
    return "a.folded", "b.folded"


def test_the_cause_is_the_deepest_function_of_the_users(flamegrind, pair):
    text = as_text(flamegrind, "diff", *pair)
    assert text.split("\n\n")[1].split()[-5:] == ["8,410", "240", "-8,170", "-97.15%", "cpu"]
    assert section(text, "Causes")[1:] == [
        "8,000 80 -7,920 -99.00% check demo.c:1", "← serve ← main",
        "300 0 -300 removed legacy demo.c:1", "← main", "0 50 +50 new fresh demo.c:1", "← main"]


def test_the_totals_have_what_an_option_recorded(flamegrind, tmp_path):
    asked = ["time", "mispredicts", "stack", "false-sharing", "heap-read", "untouched"]
    others = ["time-memory", "calls", "possibly-lost"]
    for name, amount in (("before", 0), ("after", 160)):
        costs = {metric.replace("-", "_"): amount for metric in asked + others}
        SmallProfile(**FACTS).add("main", cpu=5, **costs).write(tmp_path / name)
    totals = as_text(flamegrind, "diff", "before", "after").split("\n\n")[1].splitlines()[1:]
    assert {row.split()[-1]: row.split()[1] for row in totals} == {
        "cpu": "5", **dict.fromkeys(asked, "160")}


def test_functions_match_across_paths_lines_and_inlining(flamegrind, pair):
    result = as_json(flamegrind, "diff", *pair)
    assert result["warnings"] == []
    assert picked(result["functions"], "function", "total_before", "total_after", "total_change",
                  "self_change", "self_change_percent", "status") == [
        ("main", 8410, 240, -8170, 0, 0, "both"), ("serve", 8010, 90, -7920, 0, 0, "both"),
        ("check", 8000, 80, -7920, 0, 0, "both"), ("memcpy", 8000, 80, -7920, -7920, -99, "both"),
        ("legacy", 300, 0, -300, -300, -100, "removed"), ("fresh", 0, 50, 50, 50, None, "new")]
    assert sum(row["change"] for row in result["causes"]) == result["totals"][0]["change"]


def test_a_method_that_one_build_inlines_is_one_function(flamegrind, tmp_path):
    step = "app::Parser::step(int)"
    before = SmallProfile().add(f"main;{step}", cpu=90, calls=9).add(f"main;{step};f", cpu=5)
    after = SmallProfile("/new/demo.c").add("main;step_[i]", cpu=70)
    after.add("main;step_[i];f", cpu=5, calls=0)
    files = before.write(tmp_path / "before"), after.write(tmp_path / "after")
    result = as_json(flamegrind, "diff", "--focus=Parser::step", *files)
    assert picked(result["functions"], "function", "total_before", "total_after", "status",
                  "calls_after") == [(step, 95, 75, "both", None)]


@pytest.mark.parametrize("called, file", [
    (["main;A::step()", "main;B::step()"], "/src/demo.c"),
    (["main;other;A::step()"], "/src/demo.c"),
    (["main;A::step()"], "/src/other.h"),
], ids=["two candidates", "another caller", "another file"])
def test_an_inlined_namesake_is_not_taken_for_a_function(flamegrind, tmp_path, called, file):
    before = SmallProfile()
    for stack in called:
        before.add(stack, cpu=9)
    after = SmallProfile().declare("it", "step", "inlined", file).add("main;it", cpu=7)
    result = as_json(flamegrind, "diff", before.write(tmp_path / "a"), after.write(tmp_path / "b"))
    assert ("step", "new") in picked(result["functions"], "function", "status")


def test_snapshots_show_what_is_live_and_an_exec_is_warned_of(flamegrind, tmp_path):
    for trigger in ("snapshot", "exec"):
        SmallProfile(trigger=trigger).add("main", cpu=1, live=8).write(tmp_path / trigger)
    assert "no change  live" in as_text(flamegrind, "diff", "snapshot", "snapshot")
    assert "--trace-children=yes" in as_json(flamegrind, "diff", "snapshot", "exec")["warnings"][0]


def test_a_profile_equals_its_own_folded_text(flamegrind, pair):
    flamegrind("fold", "-o", "after.folded", pair[1])
    assert "No stack changed in cpu" in as_text(flamegrind, "diff", "after.folded", pair[1])


def test_a_recursive_function_counts_once(flamegrind, tmp_path):
    files = folded_pair(tmp_path, "f;f;f 10\n", "f;f 4\nf;f;f;f 9\n")
    assert picked(as_json(flamegrind, "diff", *files)["functions"], "total_before",
                  "total_after") == [(10, 13)]


def test_normalizing_leaves_only_changes_of_shape(flamegrind, tmp_path):
    files = folded_pair(tmp_path, "m;a 2\nm;b 1\nm;c 1\n", "m;a 15\nm;b 12\nm;c 3\n")
    result = as_json(flamegrind, "diff", "--normalize", *files)
    assert picked(result["functions"], "function", "self_before", "self_after") == [
        ("b", 7.5, 12), ("c", 7.5, 3)]
    assert result["normalized"] and result["totals"][0]["change"] == 0
    assert "Normalized" in as_text(flamegrind, "diff", "--normalize", *files)


def test_a_two_column_file_and_unequal_decimals(flamegrind, tmp_path):
    rows = as_json(flamegrind, "diff", "-", input="m;a 4 1\nm;b 0 2\n")["causes"]
    assert picked(rows, "function", "before", "after") == [("a", 4, 1), ("b", 0, 2)]
    rows = as_json(flamegrind, "diff", *folded_pair(tmp_path, "a 2\n", "a 2.125\n"))["causes"]
    assert picked(rows, "change", "change_percent") == [(0.125, 6.25)]
    files = folded_pair(tmp_path, f"a {2 ** 64 - 1}\n", "a 0.5\n")
    assert "do not fit in 64 bits" in flamegrind("diff", *files, status=2).stderr


@pytest.mark.parametrize("fact, value, expected", [
    ("valgrind", "3.27.1", "the Valgrind versions differ (3.22.0 before, 3.27.1 after)"),
    ("cpu_features", "sse3", "the CPU features differ (avx2 before, sse3 after)"),
    ("options", "--max-depth=9", "the options differ (none before, --max-depth=9 after)"),
])
def test_it_warns_when_the_runs_are_not_alike(flamegrind, pair, fact, value, expected):
    after = SmallProfile(**{**FACTS, fact: value}).add("main", cpu=1)
    after.warnings.append("cut short")
    after.write(pair[1])
    own, mismatch = as_json(flamegrind, "diff", *pair)["warnings"]
    assert own == "after: cut short" and mismatch.startswith(expected)
    assert expected in flamegrind("diff", "-o", "diff.svg", *pair).stderr


@pytest.mark.parametrize("name, opening", [("d.html", "<!doctype html"), ("d.svg", "<?xml")])
def test_a_graph_is_chosen_by_the_outputs_name(flamegrind, pair, tmp_path, name, opening):
    assert flamegrind("diff", "-o", name, "--title=Old to new", *pair).stdout == ""
    graph = (tmp_path / name).read_text()
    assert graph.lower().startswith(opening) and "Old to new" in graph
    assert flamegrind("diff", f"--format={name[2:]}", "--title=Old to new", *pair).stdout == graph


def test_files_with_no_metric_in_common_are_refused(flamegrind, pair, tmp_path):
    heap = SmallProfile().add("main;malloc", alloc=1).write(tmp_path / "heap")
    assert "has no metric" in flamegrind("diff", pair[0], heap, status=2).stderr


def test_it_warns_that_stripped_builds_do_not_match(flamegrind, tmp_path):
    for name in ("old", "new"):
        profile = SmallProfile().declare("code", f"{name}+0x10", "unnamed", within=f"/src/{name}")
        profile.add("code", cpu=1).write(tmp_path / name)
    assert "matched by its offset" in as_json(flamegrind, "diff", "old", "new")["warnings"][0]
    assert as_json(flamegrind, "diff", "old", "old")["warnings"] == []
