"""The page's figures describe what is on screen, and say if they are bounds or of another time."""

import json
import random

import pytest

from support.drawn_profiles import KEPT, MAIN, PARSE, PUSH, PUSHED, STACKS, make_profile
from support.figures import page_functions, reported_functions

THREADS = make_profile(
    {"t1;main;keep;malloc": {"cpu": 1, "calls": 1, "peak": 700, "live": 100},
     "t2;keep;malloc": {"cpu": 1, "calls": 1, "peak": 55, "live": 50},
     "t2;parse;malloc": {"cpu": 1, "calls": 1, "peak": 200}},
    timeline=[(0, 0, 0, {}), (1, 400, 0, {"t1;main;keep;malloc": 300, "t2;parse;malloc": 90}),
              (2, 955, 1, {"t1;main;keep;malloc": 700, "t2;parse;malloc": 200}),
              (3, 150, 0, {"t1;main;keep;malloc": 100})])


def test_the_callers_of_a_focus_are_what_search_and_panel_describe(page):
    page.click_box("malloc")
    page.press("f", "2")
    page.search("app::parse")
    assert page.text("#matched") == "75.00% 1,500 instructions"
    page.press("Enter")
    assert page.text("#all-stacks") == (
        "In all stacks that lead to malloc instructions of all Total 1,500 75.00%")
    assert page.texts("#callers .row, #callees .row") == [
        "main 1,500 100.00%", "std::vector::push_back 1,500 100.00%"]
    page.click_box("malloc")
    assert page.texts("#callers .row") == ["std::vector::push_back 1,500 75.00%",
                                           "app::keep 500 25.00%"]


NAMES = [
    "S std::operator+<char>(S&&, char const*)", "M operator*(M, M)", "less::operator()(int) const",
    "main::{lambda(int)#1}::operator()(int) const", "app::A* std::copy<app::A*>(app::A*)",
    "app::parse(char*)", "app::parse(char const*)", "app::parse_all()", "app::parse_[i]", "mix_[i]",
    "shop::report[abi:cxx11](int)", "operator new[](unsigned long)", "[unknown]", "read_[k]",
    "java/util/HashMap.put_[j]", "main.(*Tree).Walk", "<a::B as c::D>::e", "lib.so+0x10", "aab-x]",
]
PATTERNS = [
    "operator+", "operator*", "operator()", "std::operator+", "operator new[]", "operator.*<",
    "parse", "pars", "^app::parse", "app::parse(char*)", "app::*", "*const*", "app::A* std::copy*",
    "copy<app::A*>", "shop::report", "report[abi:cxx11]", "[unknown]", r"_\[i\]", "read_[k]",
    "*_[j]", "HashMap.put", "java.*", "main.(*Tree).Walk", "B::e", "lib.so+0x10", "parse(char",
    "(.*)*x", "a{2}b", "a{,1}b-", "^[[:lower:]]+$", "[]]$", "[^]]x", "[[]u",
    "[^a-z:]{3}", r"\<all\>|\bput",
    r"\w\W\w\s", r"\d", "x)", "(|a)ab", "a**b", "+", "a{", "[[:nothing:]]", "[z-a]", "[", "?ix",
]


def test_a_search_finds_what_a_filter_finds(browser, flamegrind):
    text = "".join(f"{name} {1 << i}\n" for i, name in enumerate(NAMES))
    page = browser.render(text)
    chance = random.Random(3)
    pieces = [*"ap(:)|*+?.^$[]-", "{1,2}", "[a-e]", r"\(", "se", "or"]
    patterns = PATTERNS + ["".join(chance.choices(pieces, k=chance.randint(2, 5)))
                           for _ in range(250)]
    shown = page.evaluate(f"""{json.dumps(patterns)}.map((pattern) => {{
        Object.assign(document.getElementById("search"), {{ value: pattern }})
            .dispatchEvent(new Event("input"));
        return document.getElementById("matched").textContent;
    }})""")
    found, expected = {}, {}
    for pattern, result in zip(patterns, shown):
        is_match = result != "No match" and "ignoring case" not in result
        found[pattern] = int(result.split()[1].replace(",", "")) if is_match else 0
        stacks = flamegrind("fold", f"--include={pattern}", "-", input=text, status=None).stdout
        expected[pattern] = sum(int(line.split()[-1]) for line in stacks.splitlines())
    assert expected["operator+"] == 1
    assert found == expected


def test_a_search_that_backtracking_would_never_finish(browser):
    page = browser.render(f"{'a' * 5000} 1\n{'a' * 5000}X 3\n")
    for pattern in ("(.*)*X", "(a|aa)+X", "*a*a*a*a*a*a*X"):
        page.search(pattern)
        assert page.text("#matched") == "75.00% 3 samples"
        page.press("Escape")
    page.search("ax")
    assert page.text("#matched") == "75.00% 3 samples, ignoring case"


def test_a_moment_is_not_mixed_with_the_whole_run(page):
    page.press("p", "[")
    page.click_box("malloc")
    assert page.terms("#this-box") == {"Calls, in the whole run": "4", "Called from": "demo.cpp:8"}
    assert page.texts("#this-box thead th")[1] == "bytes live then, at least"
    assert page.texts("#frame .churn h3, #all-metrics h3") == [
        "Heap churn, in the whole run", "Every metric, in the whole run"]
    assert "The other 100 bytes are in [other stacks]" in page.text("#notices")
    for query, matched in (("keep", "at least 40.00% 400 bytes"), ("absent", "No match"),
                           ("walk", "No match in the larger stacks")):
        page.search(query)
        assert page.text("#matched") == matched
        page.press("Escape", "Escape")
    page.press("3")
    assert page.texts("#functions thead th")[5:] == ["Calls in the whole run"]
    page.press("p")
    assert page.texts("#notices li") == [] and "Per call" not in page.text("#frame")


def test_the_legend_has_every_stack_at_the_peak_and_at_the_end(browser):
    page = browser.render(THREADS, "--metric=peak")
    assert "app::keep 755 B" in page.texts("#timeline li")
    page.press("]")
    assert "app::keep 150 B" in page.texts("#timeline li")


def test_the_timeline_follows_the_thread_and_the_focus(browser):
    page = browser.render(THREADS, "--metric=peak")
    page.call("selectOption", "[data-key=Thread]", {"label": "thread 2 worker"})
    assert page.texts("#timeline li")[0] == "255 B live in these stacks after 2 instructions"
    assert "at the process's peak: 255 bytes" in page.texts("#timeline text")
    page.click_box("parse")
    page.press("f", "[")
    assert page.texts("#timeline li")[0] == "≥ 90 B live in these stacks after 1 instructions"
    assert page.text("#total").startswith("at least 90 bytes")


def test_a_moment_of_a_filtered_profile_leaves_out_what_was_filtered(browser):
    page = browser.render(THREADS, "--include=parse", fragment="#point=2")
    assert page.text("#total").startswith("at least 90 bytes")


def test_the_hot_path_leads_to_the_top_problem(browser):
    wide = "".join(f"main;wide;part{i} 10\n" for i in range(9))
    page = browser.render(f"{wide}main;wide;part0;more 12\nmain;narrow;write;sys_write_[k] 40\n")
    page.press("h")
    assert page.text("#headline").startswith("Top problem write ")
    assert [box.label for box in page.boxes() if box.alpha == 1] == [
        "all", "main", "narrow", "write", "sys_write"]
    page.click_box("wide")
    assert [box.label for box in page.boxes() if box.alpha == 1] == ["wide", "part0", "more"]


def test_the_headline_names_no_hidden_frame(page):
    page.click_box("push_back")
    page.press("x")
    assert page.text("#headline") == "Top problem app::parse runs 5,000 instructions (50.00%) " \
                                     "at demo.cpp:2"


def test_calls_are_those_of_the_copies_that_are_called(browser, flamegrind):
    functions = {"main": ("main", "function", "/opt/demo", "demo.cpp", 9),
                 "called": ("sum(int)", "function", "/opt/demo", "demo.cpp", 1),
                 "copy": ("sum", "inlined", "/opt/demo", "demo.cpp", 1)}
    text = make_profile({"main;called": {"cpu": 30, "calls": 3}, "main;copy": {"cpu": 70}},
                        functions=functions)
    page = browser.render(text)
    assert page.shares()[2] == [("sum(int)", 30), ("sum", 70)]
    page.press("3")
    assert page.table()["sum(int)"] == ["100", "100.00%", "100", "100.00%", "3", "10"]
    (page.folder / "p").write_text(text)
    assert page_functions(page) == reported_functions(flamegrind, "p")


@pytest.mark.parametrize("metric, unit", [("temporary", "allocations"),
                                          ("still-reachable", "bytes")])
def test_headings_name_the_metric(browser, metric, unit):
    page = browser.render(make_profile(STACKS), f"--metric={metric}")
    assert page.texts("#findings h3")[0] == f"Most {metric} ({unit})"
    assert f"(100.00% of {metric})" in page.text("#headline")
    page.press("3")
    assert page.text("#functions caption").endswith(f"{metric} ({unit}).")


def test_miss_rates_are_in_the_panel_and_the_table(browser):
    page = browser.render(make_profile({
        PUSHED: {"cpu": 5000, "reads": 300, "writes": 100, "d1-misses": 100},
        KEPT: {"cpu": 5000, "reads": 600}, MAIN: {}}), "--metric=d1-misses")
    assert page.terms("#run .rates") == {
        "d1-misses": "10.00% of reads and writes 10 per 1,000 instructions"}
    page.click_box("parse")
    assert page.terms("#frame .rates") == {
        "d1-misses": "25.00% of reads and writes 20 per 1,000 instructions"}
    page.press("3")
    assert [page.table()[name][4] for name in (PARSE, PUSH, "main")] == ["25.00%"] * 2 + ["10.00%"]
