"""The page keeps its reader's place: the zoom, the choice, the history and the keyboard's focus."""

import pytest

from support.drawn_profiles import DEMO, HASH, PARSE, PUSH, SOURCE, WALK, make_profile


def zoom(page):
    return [text.removeprefix("Zoom ").removesuffix(" ×") for text in page.texts(".chip")
            if text.startswith("Zoom")]


def test_stepping_through_matches_stays_in_the_zoom(browser):
    page = browser.render("m;other 9000\nm;part;a;needle 500\nm;part;b;needle 1\nm;part;c 500\n")
    page.click_box("part")
    page.search("needle")
    zooms = []
    for _ in range(3):
        page.press("Enter")
        zooms += zoom(page)
    assert zooms == ["part", "b", "part"]


def test_a_filter_in_bottom_up_keeps_the_zoom_or_drops_it(page):
    page.press("2")
    page.click_box("malloc")
    page.click_box("parse")
    page.press("i", "r")
    assert page.shares()[1:4] == [[("malloc", 100)], [(PUSH, 100)], [(PARSE, 100)]]
    page.press("l")
    assert zoom(page) == []
    page.press("l")
    assert zoom(page) == ["app::parse"]


@pytest.mark.parametrize("view", "12")
def test_a_visit_to_the_table_keeps_the_zoom_and_the_box(page, view):
    page.press(view)
    page.click_box("walk")
    seen = page.boxes()
    page.press("3")
    assert page.texts("[aria-selected=true] code") == [WALK]
    page.press(view)
    assert page.boxes() == seen


def test_a_sorted_table_starts_at_its_top(browser):
    page = browser.render("".join(f"f{i} {i + 1}\n" for i in range(150)))
    page.press("3")
    page.evaluate("document.getElementById('functions').scrollTop = 1500")
    page.click_button("Total")
    assert page.each("#functions", "e.scrollTop") == [0]


@pytest.fixture
def threads(browser):
    return browser.render(make_profile({
        "t1;walk;hash": {"cpu": 10}, "t1;keep": {"cpu": 5}, "t2;parse;hash": {"cpu": 60},
        "t2;walk;hash": {"cpu": 30}, "t2;walk": {"cpu": 10}}))


def test_the_choice_follows_its_function_into_another_thread(threads):
    threads.click_box("hash")
    threads.call("selectOption", "[data-key=Thread]", {"label": "thread 2 worker"})
    assert threads.text("#full-name") == HASH
    assert threads.texts("#this-box tbody tr")[0] == "Total 30 30.00% 100.00%"
    threads.call("selectOption", "[data-key=Thread]", {"label": "thread 1 main"})
    threads.press("Escape")
    threads.click_box("keep")
    threads.call("selectOption", "[data-key=Thread]", {"label": "thread 2 worker"})
    assert threads.text("#all-stacks") == "It is in none of the stacks that are shown."


def fragment(page):
    return page.evaluate("location.hash.slice(1)")


def test_back_undoes_a_choice_of_thread(threads):
    threads.call("selectOption", "[data-key=Thread]", {"label": "thread 2 worker"})
    threads.call("goBack")
    assert threads.text("#total") == "115 instructions"


def test_back_undoes_one_step_at_a_time_and_never_the_theme(page):
    steps = [["p"], ["["], ["v"], ["ArrowDown", "ArrowDown"], ["l"],
             ["/", "m", "a", "Escape"], ["2"]]
    fragments = []
    for keys in steps:
        fragments.append(fragment(page))
        page.press(*keys)
    page.press("t")
    for expected in reversed(fragments):
        page.call("goBack")
        assert fragment(page) == "&".join(filter(None, [expected, "theme=dark"]))
        assert page.evaluate("document.documentElement.dataset.theme") == "dark"


@pytest.mark.parametrize("start, selector, heir", [
    ("", "#findings .row", "#details"), ("", "#headline .place", "#headline .place"),
    ("", "#headline .link", "#headline .link"), ("#function=5", "#callers .row", "#details"),
    ("#function=5", ".back", "#details"), ("#focus=5", ".chip", "#graph"),
    ("#metric=live", "#timeline button", "#timeline button"),
    ("#source=true", "#source .icon", "#graph"),
    ("#view=functions&function=5", "#functions", "#graph"),
])
def test_enter_does_not_drop_the_keyboards_focus(browser, tmp_path, start, selector, heir):
    (tmp_path / "demo.cpp").write_text(SOURCE)
    page = browser.render(DEMO, "--source", fragment=start)
    page.call("focus", selector)
    page.press("Enter")
    assert fragment(page) != start[1:]
    assert page.evaluate(f"document.activeElement.matches('{heir}')")


def is_in_window(page, selector):
    (box,) = page.each(selector, "e.getBoundingClientRect().toJSON()")
    width, height = page.evaluate("[innerWidth, innerHeight]")
    return (-1 < box["left"] < box["right"] < width + 1
            and -1 < box["top"] < box["bottom"] < height + 1)


@pytest.mark.parametrize("width", [320, 375])
def test_a_phone_shows_the_source_and_the_chosen_tab(browser, tmp_path, width):
    (tmp_path / "demo.cpp").write_text(SOURCE)
    text = DEMO.replace("demo.cpp", "a/long/path/" * 5 + "demo.cpp")
    page = browser.render(text, "--source", "--source-dir=.", width=width, height=600)
    page.click("#findings [data-metric=leaked] .place")
    assert is_in_window(page, "#source") and is_in_window(page, "#source .target td.muted")
    assert page.each("#source header", "e.offsetHeight < 80") == [True]
    assert page.each("#source .target code", "e.getBoundingClientRect().left < 150") == [True]
    assert page.text("#total") == "400 bytes"
    page.evaluate("scrollTo(0, 0)")
    for _ in range(11):
        assert is_in_window(page, "#metrics [aria-pressed=true], #metrics .chosen")
        page.press("m")


def test_a_name_too_long_for_the_panel_keeps_its_end(browser):
    page = browser.render("org/mozilla/javascript/ScriptRuntime.setObjectProp_[j] 1\n")
    ((name, room),) = page.each("#findings code", "[e.firstChild, e].map("
                                "(part) => part.getBoundingClientRect().toJSON())")
    assert name["left"] < room["left"] and abs(name["right"] - room["right"]) < 1


def luminance(color):
    values = [int(part) / 255 for part in color[4:-1].split(",")]
    linear = [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4
              for value in values]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_active_button_and_the_tag_are_readable(browser, theme):
    page = browser.render(DEMO, fragment=f"#theme={theme}")
    pairs = page.each(".segments [aria-pressed=true], .tag",
                      "[getComputedStyle(e).color, getComputedStyle(e).backgroundColor]")
    assert len(pairs) == 2
    for pair in pairs:
        darker, lighter = sorted(luminance(color) + 0.05 for color in pair)
        assert lighter / darker >= 4.5
