"""The main paths of the page and of both images, in Firefox."""

import pytest

from support.drawn_profiles import DEMO, HASH, PARSE, PUSH, SOURCE, WALK
from support.firefox import Firefox, Marionette

DIFF = "main;fell 800 10\nmain;gone 200 0\nmain;new 0 100\nmain;rose 100 300\nmain;same 600 600\n"


@pytest.fixture
def firefox(flamegrind, tmp_path, tmp_path_factory):
    marionette = Marionette(tmp_path_factory.mktemp("firefox"))
    try:
        marionette.connect()
        opened = Firefox(flamegrind, tmp_path, marionette)
        yield opened
        opened.check()
    finally:
        marionette.close()


def use_the_page(firefox):
    (firefox.folder / "demo.cpp").write_text(SOURCE)
    page = firefox.render(DEMO, "--source", width=2000)
    assert page.shares()[3] == [(HASH, 6), ("app::keep()", 6), (PARSE, 50), (WALK, 33)]
    assert page.text("#headline").startswith("Top problem app::parse runs 5,000 instructions")
    page.hover_box("push_back")
    assert page.text("#tooltip").endswith("Total 4,000 40.00% Self 2,500 25.00%")
    page.click_box("parse")
    assert page.shares()[3:] == [[(PARSE, 100)], [(PUSH, 80)], [("malloc", 30)]]
    page.call("goBack")
    assert page.shares()[2] == [("main", 99)]
    page.search("walk|hash")
    assert page.text("#matched") == "39.00% 3,900 instructions"
    page.press("Enter", "Escape", "Escape", "f", "2")
    assert page.shares()[1:3] == [[(WALK, 100)], [("main", 100)]]
    page.press("u", "3")
    assert page.table()[WALK] == ["1,200", "12.00%", "3,300", "33.00%", "4", "825"]
    page.click("#headline .place")
    assert page.text("#source .target").startswith("1,000 5,000 50.00% 2 numbers.push_back")
    page.press("s", "1", "p", "[")
    assert page.text("#total") == "1,000 bytes live after 2,500 instructions"
    assert [width > 200 for width in page.each("#timeline polyline", "e.getBBox().width")] == [True]


def use_a_deep_page(firefox):
    """It is large enough to be compressed, and scrolls upwards."""
    page = firefox.render(";".join(f"function_{i}" for i in range(20000)) + ";leaf 5\n")
    assert page.boxes("leaf") == []
    page.press("h")
    assert page.box("leaf").outlined


def use_the_diff_page(firefox):
    page = firefox.render(DIFF)
    assert page.text("#total") == "1,700 → 1,010 samples"
    assert [box.label for box in page.boxes() if box.hatched] == ["gone"]


def search_image(image, query):
    image.click("#search")
    image.answer_prompt(query)
    image.wait_for("document.querySelector('.match')")
    return image.text("#status")


def use_the_image(firefox):
    image = firefox.render(DEMO, "--width=400", to="demo.svg")

    def visible():
        return image.each(".frame:not(.outside, .ancestor)", "e.lastChild.textContent")

    (box,) = [box for title, box in image.each(
        ".frame", "[e.firstChild.textContent, e.getBoundingClientRect().toJSON()]")
        if title.startswith(PARSE)]
    image.call("mouse.click", box["x"] + 20, box["y"] + 5)
    assert visible() == [PARSE, PUSH, "malloc"]
    assert image.text("#status") == f"{PARSE} (5,000 instructions, 50.00%)"
    image.click("#reset")
    assert len(visible()) == 14
    assert search_image(image, "walk|hash") == "Matched: 39.00% (3,900 instructions)"


def use_the_diff_image(firefox):
    image = firefox.render(DIFF, to="diff.svg")
    assert search_image(image, "fell").startswith(
        "Matched: 47.06% (800 samples) before, 0.99% (10 samples) after")


@pytest.mark.slow
def test_the_main_paths(firefox):
    """They are one test because Firefox takes longer to start than they take to run."""
    for use in (use_the_page, use_a_deep_page, use_the_diff_page, use_the_image,
                use_the_diff_image):
        use(firefox)
