"""The page's flame graph: what it draws, and what the pointer and the keys do to it."""

import pytest

from support.drawn_profiles import DEMO, HASH, MAIN, PARSE, PUSH, STACKS, WALK, make_profile

START_UP = "start-up: _start › __libc_start_main"


def test_boxes_are_as_wide_as_their_cost_and_start_up_takes_one_row(page):
    assert page.shares() == [
        [("all", 100)],
        [(START_UP, 100)],
        [("main", 99)],
        [(HASH, 6), ("app::keep()", 6), (PARSE, 50), (WALK, 33)],
        [("malloc", 5), (PUSH, 40), (WALK, 28)],
        [("malloc", 15), (HASH, 8), ("mix", 13)],
    ]
    assert page.text("#total") == "10,000 instructions"
    assert page.evaluate("document.documentElement.scrollHeight") == 900
    page.click_box("start-up")
    assert page.texts("#this-box tbody tr")[1] == "Self 100 1.00% 1.00%"
    page.click_button("Unfold")
    assert page.shares()[1:4] == [[("_start", 100)], [("__libc_start_main", 100)], [("main", 99)]]


def test_the_top_problem_is_the_users_function_with_its_library_calls(page):
    assert page.text("#headline") == ("Top problem app::parse runs 5,000 instructions (50.00%),"
                                      " mostly in std::vector::push_back at demo.cpp:2")
    assert page.texts("#findings [data-metric=leaked] .row") == ["app::keep 400 B 100.00%"]
    assert "grows all through the run" in page.text("#findings [data-metric=live]")
    page.click("#findings [data-metric=leaked] .row")
    assert page.text("#total") == "400 bytes"
    assert page.text("#full-name") == "app::keep()"


def test_an_inlined_hot_spot_is_named_with_its_function(browser):
    page = browser.render(make_profile({f"{MAIN};walk;push;mix": {"cpu": 7}},
                                       lines=[("mix", 6, 7)]))
    assert page.text("#headline") == (
        "Top problem mix in app::walk runs 7 instructions (100.00%) at demo.cpp:6")


def test_hover_gives_exact_values_and_shares(page):
    page.hover_box("push_back")
    assert page.text("#tooltip") == (f"{PUSH} Standard library · vector:50 · demo instructions"
                                     " of all Total 4,000 40.00% Self 2,500 25.00%")
    page.call("mouse.move", 5, 5)
    assert page.texts("#tooltip") == []


def test_a_click_zooms_and_fills_the_detail_panel(page):
    page.click_box("parse")
    assert page.shares()[3:] == [[(PARSE, 100)], [(PUSH, 80)], [("malloc", 30)]]
    assert page.terms("#identity") == {"Kind": "Your code", "Source": "demo.cpp:1",
                                       "Object": "demo"}
    page.press("ArrowUp")
    assert page.text("#full-name") == PUSH
    assert page.texts("#this-box tbody tr") == ["Total 4,000 40.00% 80.00%",
                                                "Self 2,500 25.00% 50.00%"]
    assert page.terms("#this-box") == {"Calls": "100", "Per call": "40 instructions",
                                       "Called from": "demo.cpp:2"}
    page.click_button("Copy name")
    assert page.evaluate("getSelection().toString()") == PUSH
    page.click_box("all")
    assert page.shares()[2] == [("main", 99)]


def test_an_animated_zoom_ends_on_the_box(browser):
    page = browser.render(DEMO, reducedMotion="no-preference")
    page.click_box("parse")
    page.wait_for("painted.length === 6 && painted[3].width === painted[0].width")
    assert page.shares()[4] == [(PUSH, 80)]


def test_a_new_metric_keeps_the_zoom_and_the_search(page):
    page.click_box("parse")
    page.search("malloc")
    assert page.text("#matched") == "20.00% 2,000 instructions"
    page.click("[data-key='metric alloc']")
    assert page.text("#total") == "8,000 bytes"
    assert page.text("#matched") == "100.00% 8,000 bytes"
    assert page.shares()[3:] == [[(PARSE, 100)], [(PUSH, 100)], [("malloc", 100)]]
    page.click("[data-key='metric leaked']")
    assert page.shares()[3] == [("app::keep()", 100)]
    page.click("[data-key='metric cpu']")
    assert page.shares()[3] == [(PARSE, 100)]


def test_every_metric_is_offered_with_its_unit(page):
    totals = {}
    for _ in range(11):
        page.press("m")
        totals[page.evaluate("new URLSearchParams(location.hash.slice(1)).get('metric')")] = (
            page.text("#total"))
    assert totals == {
        None: "10,000 instructions", "calls": "181 calls", "alloc": "8,000 bytes",
        "allocs": "54 allocations", "peak": "4,800 bytes", "live": "1,600 bytes",
        "leaked": "400 bytes", "temporary": "20 allocations", "reallocs": "5 allocations",
        "definitely-lost": "400 bytes", "still-reachable": "1,200 bytes",
    }
    page.call("selectOption", "#metrics select", "still-reachable")
    assert page.text("#total") == "1,200 bytes"


def test_search_counts_nested_matches_once_and_steps_through_them(page):
    page.search("walk|hash")
    assert page.text("#matched") == "39.00% 3,900 instructions"
    assert {box.label for box in page.boxes() if box.color == "#b5179e"} == {WALK, HASH}
    page.press("Enter")
    assert (page.text("#position"), page.text("#full-name")) == ("1/2", WALK)
    page.press("Enter")
    assert page.text("#position") == "2/2"
    page.press("Escape", "n", "n")
    assert (page.text("#position"), page.text("#full-name")) == ("2/2", HASH)
    page.click("#previous")
    assert page.text("#position") == "1/2"
    for query, matched in [("parse(char", "50.00% 5,000 instructions"), ("Walk", "No match"),
                           ("^mix$", "13.00% 1,300 instructions"), ("all$", "No match")]:
        page.search(query)
        assert page.text("#matched") == matched
        page.press("Escape", "Escape")
    assert page.texts("#matched") == []


def test_a_match_too_narrow_to_see_is_marked_and_zoomed_to(browser):
    page = browser.render("main;wide 1000000\nmain;thin;needle 1\n")
    page.search("needle")
    assert page.text("#matched") == "<0.01% 1 samples"
    assert len([box for box in page.boxes() if box.color == "#b5179e"]) == 1
    page.press("Enter")
    assert page.shares()[-1] == [("needle", 100)]


def test_icicle_width_order_and_hot_path(page):
    assert page.box("all").y > page.box("main", 1).y
    page.click_button("Icicle")
    assert (page.box("all").y, page.box("main", 1).y) == (0, 40)
    page.click_button("Widest first")
    assert [share for _, share in page.shares()[3]] == [50, 33, 6, 6]
    page.press("h")
    assert [box.label for box in page.boxes() if box.alpha == 1] == [
        "all", START_UP, "main", PARSE, PUSH]
    assert page.text("#full-name") == PUSH


def test_the_keyboard_moves_zooms_and_explains_itself(page):
    page.press("ArrowUp", "ArrowUp", "ArrowUp", "ArrowRight")
    assert page.text("#announcement") == "app::walk, 3,300 instructions"
    assert [box.label for box in page.boxes() if box.outlined] == [WALK]
    page.press("Enter")
    assert page.shares()[3] == [(WALK, 100)]
    page.press("Backspace")
    assert page.shares()[2] == [("main", 100)]
    page.press("Escape")
    assert page.shares()[2] == [("main", 99)]
    page.press("d")
    assert page.box("all").width > 1950
    page.press("?")
    assert "Width is cost" in page.text("#help")
    assert page.terms("#keys")["h"] == "Highlight the way to the top problem"
    page.press("Escape")
    assert page.texts("#help") == []


def test_the_fragment_keeps_the_view_and_back_undoes_a_zoom(page):
    page.press("v", "i", "w")
    page.click_box("walk")
    page.search("hash")
    seen, fragment = page.shares(), page.evaluate("location.hash")
    page.call("goBack")
    assert (page.shares()[3], page.texts("#matched")) == ([(WALK, 100)], [])
    page.call("goBack")
    assert page.shares()[2] == [("main", 99)]
    page.open("page.html", fragment, width=2000)
    assert page.shares() == seen
    assert page.text("#matched") == "14.00% 1,400 instructions"
    assert page.text("#full-name") == WALK


@pytest.mark.parametrize("fragment", [
    "#metric=nothing&zoom=99999&box=-3&focus=1e9&hide=x&point=77&view=x&shape=constructor&%",
    "#view=bottom-up&zoom=3.x&box=99.99&function=400&line=zz&source=true&order=x&color=x",
])
def test_a_fragment_that_does_not_fit_is_passed_over(browser, fragment):
    page = browser.render(DEMO, fragment=fragment)
    assert page.text("#total") == "10,000 instructions"
    assert page.shares()[0] == [("all", 100)]


def test_labels_shorten_by_structure(browser):
    name = "std::string storage::detail::Table<Key, Value>::lookup_entry(Key const&) const"
    widths = [560, 330, 235, 140, 88, 50]
    stacks = "".join(f"{i};{name} {width}\n" for i, width in enumerate(widths))
    page = browser.render(stacks, width=sum(widths) + 30, fragment="#details=false")
    *whole, cut = [label for label, _ in page.shares()[2]]
    assert whole == [name, "storage::detail::Table<Key, Value>::lookup_entry",
                     "storage::detail::Table::lookup_entry", "Table::lookup_entry", "lookup_entry"]
    assert cut.startswith("loo") and cut.endswith("…")


def test_colours_follow_the_category_and_the_theme(page):
    assert page.texts("#legend li") == ["Your code 54.00%", "Standard library 25.00%", "libc 1.00%",
                                        "Allocator 20.00%", "Inlined is fainter"]
    light = {box.label: box.color for box in page.boxes()}
    assert len({light[name] for name in (PARSE, PUSH, "malloc", "mix")}) == 4
    assert ["italic" in page.box(label).font for label in ("mix", "parse")] == [True, False]
    page.call("emulateMedia", {"colorScheme": "dark"})
    page.call("waitForSelector", "[data-theme=dark]")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 22, 26)"
    assert page.box("parse").color != light[PARSE]
    page.press("t")
    assert page.box("parse").color == light[PARSE]


def test_a_narrow_dense_screen_is_filled_sharply(browser):
    page = browser.render(DEMO, width=400, height=700, deviceScaleFactor=2)
    assert page.evaluate("document.documentElement.scrollWidth") == 400
    assert page.each("#canvas", "e.width / e.clientWidth") == [2]
    assert page.box("all").width > 340


def test_warnings_and_what_was_collected_show_in_every_view(browser):
    warning = "stacks were cut at --max-depth=5"
    page = browser.render(make_profile(STACKS, {"instructions-run": 40000}, [warning]))
    for key in "123":
        page.press(key)
        assert page.texts("#notices li") == [
            f"Warning: {warning}",
            "25.00% of the run was collected: 10,000 of 40,000 instructions."]


def test_simulated_metrics_are_labelled_and_colour_the_boxes(browser):
    page = browser.render(make_profile({
        f"{MAIN};parse": {"cpu": 5000, "d1-misses": 1000, "cycles": 15000, "wait": 3000000},
        f"{MAIN};walk": {"cpu": 5000, "cycles": 5000},
    }))
    assert page.texts("#notices li") == []
    page.call("selectOption", "[data-key=Colour]", "d1-misses")
    assert (page.box("parse").color, page.box("walk").color) == ("#e5506b", "#eceef1")
    assert page.texts("#legend li")[0] == "Simulated d1-misses per 1,000 instructions"
    page.hover_box("parse")
    assert page.text("#tooltip").endswith("200 d1-misses per 1,000 instructions")
    page.click("[data-key='metric cycles']")
    assert page.text("#total") == "20,000 estimated cycles"
    assert page.text("#notices") == "cycles: An estimate: instructions + 10 x misses."
    page.click("[data-key='metric wait']")
    assert page.text("[data-key='metric wait']") == "wait 3 ms"
    assert page.text("#notices") == "wait: Waits on other threads are distorted."


def test_the_command_line_sets_the_first_view(browser):
    page = browser.render(DEMO, "--metric=alloc", "--reverse", "--inverted", "--title=T",
                          "--subtitle=S", "--countname=octets", "--hide=push_back")
    assert (page.text("#title"), page.text("#total")) == ("T", "8,000 octets")
    assert page.text("#subtitle").startswith("S · --hide")
    assert page.box("all").y == 0
    assert page.shares()[1:3] == [[("malloc", 100)], [(PARSE, 80), ("app::keep()", 20)]]
