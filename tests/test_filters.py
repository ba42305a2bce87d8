"""The shared filters, against known answers and against a model that works on lists of frames."""

import collections

import pytest
from hypothesis import given, settings, strategies as st

from support import parse_folded
from support.profile_text import ParsedProfile, make_profile

STACKS = {
    "main": (1, 1),
    "main;parse@10": (2, 1),
    "main;parse@10;peek_[i]@20": (4, 0),
    "main;parse@10;peek_[i]@20;malloc@30": (8, 5, 100),
    "main;parse@11": (16, 2),
    "main;draw@12": (32, 1),
    "main;draw@12;malloc@40": (64, 7, 200),
}
LINES = {"main@9": (1,), "parse@21": (18,), "peek_[i]@31": (4,), "draw@41": (32,),
         "malloc@50": (72,)}
TIMELINE = [(127, 300, 1, {"main;parse@10;peek_[i]@20;malloc@30": 100,
                           "main;draw@12;malloc@40": 200})]
PROFILE = make_profile(STACKS, ("cpu", "calls", "alloc"), lines=LINES, timeline=TIMELINE)


@pytest.fixture
def filtered(flamegrind):
    return lambda *options: ParsedProfile(flamegrind("merge", *options, "-", input=PROFILE).stdout)


@pytest.mark.parametrize("options, expected", [
    (["--metric=alloc"], {"main;parse;peek_[i];malloc": 100, "main;draw;malloc": 200}),
    (["-I", "draw"], {"main;draw": 32, "main;draw;malloc": 64}),
    (["-Idraw", "--include=peek", "-X", "malloc"], {"main;draw": 32, "main;parse;peek_[i]": 4}),
    (["--focus=malloc"], {"malloc": 72}),
    (["--hide=^(parse|draw|peek)$"], {"main": 55, "main;malloc": 72}),
    (["--hide=main", "-X", "parse"], {"[hidden]": 1, "draw": 32, "draw;malloc": 64}),
    (["--no-inline", "--focus", "parse"], {"parse": 22, "parse;malloc": 8}),
    (["--lines", "-X", "draw"], {
        "main": 1, "main (demo.c:10);parse": 2, "main (demo.c:11);parse": 16,
        "main (demo.c:10);parse (demo.c:20);peek_[i]": 4,
        "main (demo.c:10);parse (demo.c:20);peek (demo.c:30)_[i];malloc": 8}),
    (["--metric=calls", "--hide=malloc"], {"main": 1, "main;parse": 3, "main;draw": 1}),
])
def test_known_answers(flamegrind, options, expected):
    done = flamegrind("fold", *options, "-", input=PROFILE)
    assert (parse_folded(done.stdout), done.stderr) == (expected, "")


@pytest.mark.parametrize("pattern, expected", [
    ("new", [1]), ("operator new(unsigned long)", [1]), ("f(char const*)", [2]), ("*const*", [2]),
    ("shop::*", [4]), ("^sh.p::.*s$", [4]), ("[unknown]", [8]), (r"_\[k\]", [16]),
    ("operator[]", [32]), ("new|read", [1, 16]),
])
def test_patterns(flamegrind, pattern, expected):
    text = ("operator new(unsigned long) 1\nf(char const*) 2\nshop::items 4\n[unknown] 8\n"
            "read_[k] 16\noperator[] 32\n")
    stacks = parse_folded(flamegrind("fold", "-I", pattern, "-", input=text).stdout)
    assert sorted(stacks.values()) == expected


@pytest.mark.parametrize("pattern, expected", [
    ("operator+", [1]), ("std::operator+", [1]), ("operator()", [2]), ("operator*", [4]),
    ("operator|", []), ("vector::push_back", [8]), ("std::vector::*", [8]),
    ("operator.*<", [1, 4]), ("lib.so+0x10", [16]),
])
def test_a_name_matches_as_reports_print_it(flamegrind, pattern, expected):
    text = ("S std::operator+<char>(S&&, char const*) 1\nless::operator()(int) const 2\n"
            "M operator*<M>(M, M) 4\nstd::vector<int>::push_back(int) 8\nlib.so+0x10 16\n")
    done = flamegrind("fold", "-I", pattern, "-", input=text, status=0 if expected else 2)
    assert sorted(parse_folded(done.stdout).values()) == expected


@pytest.mark.parametrize("options, status, words", [
    (["-X", "absent"], 0, "--exclude=absent matches no frame"),
    (["--focus=absent"], 2, "no stacks are left after --focus=absent"),
    (["-X", "a("], 2, "valid regular expression"),
    (["--metric=aloc"], 2, "only cpu, calls, alloc; did you mean alloc?"),
    (["--metric=d1-misses"], 2, "--cache-sim=yes"),
])
def test_messages(flamegrind, options, status, words):
    assert words in flamegrind("fold", *options, "-", input=PROFILE, status=status).stderr


def test_a_hidden_frames_cost_moves_to_the_line_of_its_call(filtered):
    profile = filtered("--no-inline", "--hide=malloc")
    assert profile.totals == {"cpu": 127, "calls": 5, "alloc": 300}
    assert profile.lines() == {"main@9": (1,), "parse@21": (18,), "parse@20": (12,),
                               "draw@41": (32,), "draw@40": (64,)}
    assert profile.timeline() == [(127, 300, 1, {"main;parse@10": 100, "main;draw@12": 200})]
    assert profile.facts == {"filters": "--hide=malloc --no-inline"}
    assert "main;parse@10;malloc@20" in filtered("--no-inline").stacks


def test_lines_that_cannot_be_split_are_dropped_and_counted(filtered):
    profile = filtered("-I", "draw")
    assert profile.lines() == {"draw@41": (32,)}
    assert profile.facts["partial-lines"] == "1"
    assert profile.timeline() == [(127, 300, 1, {"main;draw@12;malloc@40": 200})]


def test_holdings_that_become_one_stack_add_up(filtered):
    assert filtered("--focus=malloc").timeline() == [(127, 300, 1, {"malloc": 300})]


def test_deep_stacks(flamegrind):
    text = "main;" + "even;odd;" * 100_000 + "leaf 7\n"
    done = flamegrind("fold", "--collapse-recursion", "--hide=main", "-", input=text)
    assert done.stdout == "even;odd;leaf 7\n"


def model(frames, include, exclude, focus, hide, collapses):
    if exclude in frames or any(name and name not in frames for name in (include, focus)):
        return None
    kept = []
    for frame in frames[frames.index(focus) if focus else 0:]:
        if collapses and frame in kept:
            del kept[kept.index(frame):]
        if frame != hide:
            kept.append(frame)
    return ";".join(kept) or "[hidden]"


NAME = st.sampled_from("abcde")
PATTERN = st.none() | NAME


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.lists(NAME, min_size=1, max_size=8), min_size=4, max_size=30),
       st.tuples(PATTERN, PATTERN, PATTERN, PATTERN), st.booleans())
def test_any_combination(build, stacks, patterns, collapses):
    expected = collections.Counter()
    for count, frames in enumerate(stacks, 1):
        expected[model(frames, *patterns, collapses)] += count
    del expected[None]
    names = ("include", "exclude", "focus", "hide")
    options = [f"--{name}={pattern}" for name, pattern in zip(names, patterns) if pattern]
    text = "".join(f"{';'.join(frames)} {count}\n" for count, frames in enumerate(stacks, 1))
    done = build.run_program("fold", *options, *["--collapse-recursion"] * collapses, "-",
                             input=text, status=0 if expected else 2)
    assert parse_folded(done.stdout) == expected
