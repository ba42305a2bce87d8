"""The page's other views and its filters: bottom-up, the table, the heap, source and diffs."""

import collections
import random

from support import parse_folded
from support.drawn_profiles import DEMO, HASH, MAIN, PARSE, PUSH, SOURCE, WALK, make_profile


def test_bottom_up_starts_from_self_costs_and_shows_callers(page):
    page.click_button("Bottom-up")
    assert {(HASH, 14), (PARSE, 10), (WALK, 12), ("malloc", 20), (PUSH, 25)} < set(page.shares()[1])
    page.click_box("malloc")
    assert page.shares()[2:4] == [[(PUSH, 75), ("app::keep()", 25)], [(PARSE, 75), ("main", 25)]]
    page.click_box("push_back")
    assert page.text("#this-box h3") == "malloc, called this way"
    assert page.texts("#this-box tbody tr") == ["This way 1,500 15.00% 100.00%"]
    assert page.terms("#this-box")["Calls"] == "50"
    page.open("page.html", page.evaluate("location.hash"))
    assert page.shares()[1:4] == [[("malloc", 100)], [(PUSH, 100)], [(PARSE, 100)]]


def test_the_table_counts_recursion_once_and_sorts(page):
    page.click_button("Functions")
    table = page.table()
    assert list(table)[:3] == [PUSH, "malloc", HASH]
    assert table[WALK] == ["1,200", "12.00%", "3,300", "33.00%", "4", "825"]
    assert table["mix"] == ["1,300", "13.00%", "1,300", "13.00%", "–", "–"]
    page.click_button("Calls")
    assert list(page.table())[:3] == [PUSH, "malloc", PARSE]
    page.click_button("Total")
    page.click_button("Total")
    assert list(page.table())[:2] == ["app::keep()", "mix"]
    page.press("ArrowDown", "ArrowDown")
    assert page.text("#full-name") == "mix"
    page.search("^app::[hw]")
    assert list(page.table()) == [HASH, WALK]
    page.press("Escape", "Enter")
    assert page.shares()[-1] == [("mix", 100)]


def test_a_function_has_callers_and_callees(page):
    page.click_box("walk")
    assert page.texts("#all-stacks tbody tr") == ["Total 3,300 33.00%", "Self 1,200 12.00%"]
    assert page.texts("#callers .row") == ["main 3,300 100.00%", "app::walk 2,800 84.85%"]
    assert page.texts("#callees .row") == ["app::walk 2,800 84.85%", "mix 1,300 39.39%",
                                           "app::hash 800 24.24%"]
    page.click("#callees li:last-child .row")
    assert page.texts("#callers .row") == ["app::walk 800 57.14%", "main 600 42.86%"]
    assert page.terms("#all-stacks") == {"Calls": "7", "Per call": "200 instructions"}


def test_focus_merges_a_functions_stacks_and_bottom_up_shows_its_callers(page):
    page.click_box("hash")
    page.click_button("Focus")
    assert page.text("#total") == "1,400 instructions in these stacks"
    assert page.shares() == [[("all", 100)], [(HASH, 100)]]
    page.press("2")
    assert page.shares()[1:3] == [[(HASH, 100)], [(WALK, 57), ("main", 43)]]
    page.click(".chip")
    assert page.text("#total") == "10,000 instructions"


def test_hiding_gives_the_cost_but_not_the_calls_to_the_caller(page):
    page.click_box("push_back")
    page.press("x")
    assert page.shares()[3:] == [[(PARSE, 100)], [("malloc", 30)]]
    page.press("3")
    assert page.table()[PARSE][:5] == ["3,500", "35.00%", "5,000", "50.00%", "10"]
    page.press("u")
    assert page.table()[PARSE][0] == "1,000"


def test_libraries_inlining_and_recursion_fold_away(page):
    for label in ("Fold libraries", "Merge inlined", "Collapse recursion"):
        page.click_button(label)
    assert page.shares()[3:] == [[(HASH, 6), ("app::keep()", 6), (PARSE, 50), (WALK, 33)],
                                 [(HASH, 8)]]
    page.press("3")
    assert [page.table()[name][0] for name in (PARSE, WALK)] == ["5,000", "2,500"]


def test_an_installed_program_is_not_folded_as_a_library(browser):
    functions = {"main": ("main", "function", "/usr/bin/tool", "", 0),
                 "sort": ("qsort", "function", "/lib/libc.so.6", "", 0),
                 "order": ("tool+0x10", "unnamed", "/usr/bin/tool", "", 0)}
    page = browser.render(make_profile({"main;sort;order": {"cpu": 1}}, functions=functions))
    page.press("l")
    assert page.shares() == [[("all", 100)], [("main", 100)], [("tool+0x10", 100)]]


def test_the_pages_filters_agree_with_the_commands(browser, flamegrind):
    chance = random.Random(1)
    names = ["a", "b", "c", "d", "e", "f_[i]", "g_[i]"]
    text = "".join(f"main;{';'.join(chance.choices(names, k=chance.randint(1, 9)))} {count}\n"
                   for count in range(1, 300))
    page = browser.render(text, fragment="#view=functions")
    options = []
    for name, key, option in [("", "r", "--collapse-recursion"), ("", "i", "--no-inline"),
                              ("b", "x", "--hide=^b$"), ("c", "f", "--focus=^c$")]:
        if name:
            page.click(f"#functions th[title={name}]")
        page.press(key)
        options.append(option)
        own, total = collections.Counter(), collections.Counter()
        folded = flamegrind("fold", *options, "-", input=text).stdout.replace("_[i]", "")
        for stack, count in parse_folded(folded).items():
            own[stack.split(";")[-1]] += count
            total.update(dict.fromkeys(stack.split(";"), count))
        assert {name: (row[0], row[2]) for name, row in page.table().items()} == {
            name: (f"{own[name]:,}", f"{total[name]:,}") for name in total}, options


def test_threads_are_shown_apart_merged_or_alone(browser):
    page = browser.render(make_profile({"t1;parse": {"cpu": 10}, "t2;parse": {"cpu": 30},
                                        "t2;walk": {"cpu": 60}}))
    assert page.shares()[1] == [("[thread 1 main]", 10), ("[thread 2 worker]", 90)]
    page.call("selectOption", "[data-key=Thread]", {"label": "All threads, merged"})
    assert page.shares()[1] == [(PARSE, 40), (WALK, 60)]
    page.call("selectOption", "[data-key=Thread]", {"label": "thread 2 worker"})
    assert page.text("#total") == "90 instructions in these stacks"
    assert page.shares()[2] == [(PARSE, 33), (WALK, 67)]
    page.press("2")
    page.click_box("parse")
    assert page.shares()[1:] == [[(PARSE, 100)], [("[thread 2 worker]", 100)]]


def test_a_point_of_the_timeline_shows_what_was_live_then(page):
    assert "peak: 4,800 bytes" in page.texts("#small-timeline text")
    page.click("[data-key='metric live']")
    assert len(page.each("#timeline polygon", "1")) == 3
    (width,) = page.each("#timeline svg", "e.clientWidth")
    page.call("click", "#timeline svg", {"position": {"x": width * 0.28, "y": 60}})
    assert page.text("#total") == "1,000 bytes live after 2,500 instructions"
    assert page.texts("#timeline li") == ["1,000 B live after 2,500 instructions",
                                          "Everything else 100 B", "app::keep ≥ 400 B",
                                          "app::parse ≥ 500 B"]
    assert page.shares()[1][1] == ("[other stacks]", 10)
    assert page.shares()[3] == [("app::keep()", 40), (PARSE, 50)]
    page.press("]", "]")
    assert page.text("#total") == "1,200 bytes live after 7,500 instructions"
    page.press("p")
    assert page.text("#total") == "4,800 bytes live after 5,000 instructions"


def test_churn_sizes_and_leak_classes_are_in_the_detail_panel(page):
    page.click("[data-key='metric alloc']")
    page.click_box("parse")
    assert page.terms("#frame .churn") == {
        "Allocations": "50", "Mean size": "128 B", "Mean lifetime": "50 instructions",
        "Temporary": "20 (40.00%)", "Reallocations": "5 (10.00%)"}
    assert page.texts("#frame .sizes .row") == ["0 to 16 B 10 20.00%", "17 to 64 B 0 0.00%",
                                                "65 to 256 B 40 80.00%"]
    page.press("ArrowLeft")
    assert page.texts("#frame .leaks .row") == ["Definitely lost 400 25.00%",
                                                "Still reachable 1,200 75.00%"]


def test_the_source_view_charges_callees_to_the_users_line(browser, tmp_path):
    (tmp_path / "moved").mkdir()
    (tmp_path / "moved" / "demo.cpp").write_text(SOURCE)
    page = browser.render(DEMO, "--source", "--source-dir=moved")
    page.click("#headline .place")
    assert page.text("#source .target") == (
        "1,000 5,000 50.00% 2 numbers.push_back(*text); // </script><img src=x>")
    page.click_box("keep")
    page.click("[data-key='metric alloc']")
    assert page.text("#source .target") == "1,600 1,600 20.00% 8 void keep() { malloc(400); }"
    page.press("ArrowRight", "ArrowUp", "ArrowUp")
    assert page.text("#full-name") == "malloc"
    assert page.each("#source .target", "e.dataset.line") == ["2"]
    page.press("s")
    assert page.texts("#source") == []


def test_missing_source_is_reported(browser):
    page = browser.render(DEMO, "--source", fragment="#source=true")
    assert page.text("#source header").startswith("demo.cpp was not found")


DIFF = "main;fell 800 10\nmain;gone 200 0\nmain;new 0 100\nmain;rose 100 300\nmain;same 600 600\n"


def test_a_diff_shows_removed_and_new_code_in_each_shape(browser):
    page = browser.render(DIFF)
    assert page.text("#total") == "1,700 → 1,010 samples"
    assert page.text("#headline") == "Biggest change fell fell by 790 samples (−98.75%)"
    assert page.shares()[2] == [("fell", 40), ("gone", 10), ("+ new", 5), ("rose", 15),
                                ("same", 30)]
    assert [box.label for box in page.boxes() if box.hatched] == ["gone"]
    redness = {box.label: int(box.color[1:3], 16) - int(box.color[5:], 16) for box in page.boxes()}
    assert redness["fell"] < redness["main"] < redness["same"] == 0 < redness["rose"]
    page.click_button("Before")
    assert page.shares()[2] == [("fell", 47), ("gone", 12), ("rose", 6), ("same", 35)]
    page.click_button("After")
    assert page.shares()[2][1:] == [("+ new", 10), ("rose", 30), ("same", 59)]
    page.press("b")
    assert page.shares()[2] == [("fell", 61), ("gone", 16), ("+ new", 8), ("rose", 16)]


def test_a_diff_gives_both_values_and_both_changes(browser):
    page = browser.render(DIFF)
    page.hover_box("fell")
    assert page.texts("#tooltip tr") == ["samples Total Self", "Before 800 800", "After 10 10",
                                         "Change −790 −790", "Relative −98.75% −98.75%"]
    page.press("3")
    assert list(page.table())[:2] == ["fell", "rose"]
    assert page.table()["gone"][:4] == ["200", "0", "−200", "removed"]
    assert page.table()["main"] == ["0", "0", "0", "no change",
                                    "1,700", "1,010", "−690", "−40.59%"]


def test_a_diff_of_profiles_has_each_metric(browser, flamegrind, tmp_path):
    after = {f"{MAIN};parse": {"cpu": 2400, "alloc": 12000}, f"{MAIN};keep;malloc": {"cpu": 100}}
    (tmp_path / "a").write_text(DEMO)
    (tmp_path / "b").write_text(make_profile(after, warnings=["cut short"]))
    flamegrind("diff", "-o", "diff.html", "a", "b")
    page = browser.open("diff.html")
    assert page.texts("#metrics .tab") == ["cpu −75.00%", "alloc +50.00%"]
    assert "cut short" in page.text("#notices")
    page.press("m")
    assert page.text("#total") == "8,000 → 12,000 bytes"
    assert [box.label for box in page.boxes() if box.hatched] == [PUSH, "malloc"]
    assert page.texts("#findings [data-metric=alloc] .row")[1] == "app::keep −1.56 KiB −100.00%"
