"""Suppressions and exit statuses, held against Memcheck."""

import re

import pytest

from support import ROOT
from support.reports import as_json

pytestmark = pytest.mark.valgrind
FAULTS = ROOT / "tests" / "faults"
SOURCE = ROOT / "tests" / "gate" / "leaks.cpp"
LINE = 1 + SOURCE.read_text().splitlines().index("    kept = malloc(32);")
RECORD = ("--folded=none", "--flamegrind-out-file=run")


def entry(*lines, name="known"):
    return "\n".join(["{", name, "Memcheck:Leak", *lines, "}", ""])


def total(flamegrind, metric, *arguments):
    return as_json(flamegrind, "report", "--by=file", f"--metric={metric}", *arguments)["total"]


@pytest.fixture(scope="module")
def program(compile_program):
    return compile_program(SOURCE, "-Wl,--as-needed")


@pytest.fixture(scope="module")
def profile(build, once, program):
    return once("leaks", lambda folder: build.run_tool(*RECORD, program, status=3,
                                                       cwd=folder)) / "run"


# Each leak's size is a power of two, so a sum says which were matched.
ENTRIES = [
    (entry("fun:malloc", "fun:through_tail_call", "fun:main"), 1),
    (entry("fun:malloc", "fun:inlined_part", "fun:with_inlined"), 2),
    (entry("fun:calloc", "fun:cloned.constprop.*", "fun:main", "...", "fun:(below main)"), 4),
    (entry("obj:*/vgpreload_memcheck*", "obj:*/libc.so*", "fun:through_lib?"), 8),
    (entry("fun:*align*", "...", "fun:aligned"), 16),
    (entry("fun:malloc", f"src:leaks.cpp:{LINE}"), 32),
    (entry("match-leak-kinds: indirect", "...", "fun:chain"), 64),
    (entry("fun:_Znam", "fun:_ZN6WidgetC?Ev"), 128),
    (entry("match-leak-kinds: possible,definite", "fun:malloc", "fun:main"), 256),
    (entry("fun:malloc", "fun:with_inlined"), 0),
    (entry("fun:chain"), 0),
    (entry("fun:_Znam", "fun:Widget::Widget()"), 0),
    (entry("match-leak-kinds: none", "fun:malloc"), 0),
    ("{\nother\nMemcheck:Param\nwrite(buf)\nfun:*\n}\n{\nrace\nHelgrind:Race\nfun:*\n}\n", 0),
]


@pytest.mark.parametrize("text, size", ENTRIES)
def test_an_entry_matches_its_leak_alone(flamegrind, profile, tmp_path, text, size):
    (tmp_path / "known").write_text(text)
    assert total(flamegrind, "suppressed", "--suppressions=known", profile) == size


@pytest.mark.parametrize("half", [0, 1])
def test_memcheck_suppresses_the_same(valgrind, flamegrind, program, tmp_path, half):
    chosen = ENTRIES[half::2]
    (tmp_path / "first").write_text("# ours\n\n" + chosen[0][0], newline="\r\n")
    (tmp_path / "rest").write_text("".join(text for text, _ in chosen[1:]))
    line = ("--leak-check=full", "--show-leak-kinds=all", "--error-exitcode=9",
            "--suppressions=first", "--suppressions=rest", program)
    theirs = valgrind(*line, tool="memcheck", status=9).stderr
    ours = valgrind(*RECORD, *line, status=9).stderr
    for name in ("suppressed", "definitely.lost", "indirectly.lost", "possibly.lost"):
        figure = rf"{name}:? +([\d,]+) bytes"
        assert re.search(figure, ours.replace("Error", ""))[1] == re.search(figure, theirs)[1]
    assert ours.count("invalid accesses") == 1
    assert total(flamegrind, "suppressed", "run") == sum(size for _, size in chosen)
    parts = ("leaked", "possibly-lost", "still-reachable", "suppressed")
    assert sum(total(flamegrind, part, "run") for part in parts) == total(flamegrind, "live", "run")


def test_written_entries_serve_both_tools(valgrind, flamegrind, program, profile):
    flamegrind("report", "--format=suppressions", "-o", "known", profile)
    for tool in ("memcheck", "flamegrind"):
        log = valgrind("--leak-check=full", "--error-exitcode=9", "--suppressions=known",
                       "--errors-for-leak-kinds=definite,indirect,possible", program, tool=tool,
                       status=3).stderr
        assert re.search(r"suppressed:? +511 bytes", log), tool


@pytest.mark.parametrize("options, status", [
    (["--leak-check=full"], 9), (["--leak-check=summary"], 0),
    (["--leak-check=full", "--errors-for-leak-kinds=indirect,possible"], 0),
    (["--leak-check=yes", f"--suppressions={FAULTS / 'gate_leaks.supp'}"], 0),
])
def test_the_status_is_memchecks(valgrind, compile_program, options, status):
    for tool in ("memcheck", "flamegrind"):
        valgrind("--error-exitcode=9", *options, compile_program(FAULTS / "gate_leaks.c"),
                 tool=tool, status=status)


def test_a_new_leak_fails_though_the_total_fell(valgrind, flamegrind, compile_program):
    leaky, known = compile_program(FAULTS / "gate_leaks.c"), FAULTS / "gate_leaks.supp"
    valgrind("--error-exitcode=9", "--flamegrind-out-file=old", leaky, status=9)
    flamegrind("run", "--error-exitcode=9", f"--suppressions={known}",
               "--flamegrind-out-file=new", leaky, "new", status=9)
    assert total(flamegrind, "leaked", f"--suppressions={known}", "old") == 0
    flamegrind("check", "--limit=leaked=0", "old", "new")
    result = as_json(flamegrind, "check", "--no-new=leaked", "old", "new", status=1)
    assert [(row["function"], row["after"]) for row in result["functions"]] == [("new_leak", 3200)]
    flamegrind("merge", f"--suppressions={known}", "-o", "both", "old", "new")
    assert (total(flamegrind, "leaked", "both"), total(flamegrind, "suppressed", "both")) == (
        3200, 4096)


def test_unused_entries_are_listed(flamegrind, profile, tmp_path):
    (tmp_path / "known").write_text("\ufeff" + ENTRIES[0][0] + "\n" + entry("fun:no", name="old"))
    said = flamegrind("fold", "--suppressions=known", "--list-unused", profile).stderr
    assert re.findall(r"known: line (\d+): .*'(.*)'", said) == [("10", "old")]


@pytest.mark.parametrize("text, line", [
    ("\n# note\nfun:malloc\n", 3), (entry("fun:malloc", "main"), 5), (entry("..."), 5),
    (entry("match-leak-kinds: lost", "fun:f"), 4), (entry("fun:f")[:-2], 4),
    (entry("src:a.c:x"), 4), ("{\nMemcheck:Leak\nfun:f\n}\n", 3),
    (entry("fun:f").replace("Leak", "leak"), 3),
])
def test_a_malformed_file_is_refused(valgrind, flamegrind, profile, tmp_path, text, line):
    (tmp_path / "bad").write_text(text)
    done = valgrind("--suppressions=bad", "echo", "ran", status=1)
    assert f"bad: line {line}: " in done.stderr and not done.stdout
    assert f"bad: line {line}: " in flamegrind("report", "--suppressions=bad", profile,
                                               status=2).stderr


def test_filters_choose_by_object_and_file(flamegrind, profile):
    assert total(flamegrind, "leaked", "-I", "obj:*/libstdc++.so*", profile) == 128
    assert total(flamegrind, "leaked", "-X", "obj:libstdc++.so*", profile) == 127
    assert total(flamegrind, "alloc", "-I", "src:gate/leaks.cpp", profile) == 1023
