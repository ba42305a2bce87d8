"""The SVG, as a plain image and in a browser, and the options of `render`."""

import re
from xml.etree import ElementTree

import pytest

from support import ROOT
from support.drawn_profiles import DEMO, STACKS, make_profile
from support.images import boxes, texts
from support.profile_text import make_profile as profile_of

FOLDED = "main;b;leaf 25\nmain;a;leaf 50\nmain;a 20\nmain 5\n"


def test_a_profiles_boxes_are_placed_by_name_and_cost(draw):
    profile = profile_of({"main": (5,), "main;b": (25,), "main;a": (20,), "main;a;leaf": (50,)},
                         ("cpu",))
    placed = {title.split()[0]: (float(box["x"]), int(box["y"]), float(box["width"]))
              for title, box in boxes(draw(profile, "--width", 1020, "--height", 20)).items()}
    assert placed == {"all": (10, 112, 1000), "main": (10, 92, 1000), "a": (10, 72, 700),
                      "b": (710, 72, 250), "leaf": (10, 52, 500)}


def test_reverse_merges_from_the_leaves_and_inverted_hangs_down(draw):
    rows = {title.split(",")[0]: int(box["y"]) // 16 - 2
            for title, box in boxes(draw(FOLDED, "--reverse", "--inverted")).items()}
    assert rows == {
        "all (100 samples": 0, "a (20 samples": 1, "leaf (75 samples": 1, "main (5 samples": 1,
        "main (20 samples": 2, "a (50 samples": 2, "b (25 samples": 2, "main (50 samples": 3,
        "main (25 samples": 3,
    }


@pytest.mark.parametrize("character, fitting", [
    ("語", 6), ("🔥", 6), ("한", 6), ("e\u0301", 12), ("ｱ", 12), ("𝑓", 12)])
def test_names_are_cut_by_their_columns_in_any_locale(flamegrind, character, fitting):
    done = flamegrind("render", "--width=115", input=f"{character * 20} 1\n", env={"LC_ALL": "C"})
    assert f">{character * fitting}…<" in done.stdout


def test_titles_and_units_are_flamegraph_pls(draw):
    image = draw(FOLDED, "--title", "T", "--subtitle=S", "--countname", "us", "--hash")
    assert {"T", "S"} < set(texts(image))
    assert "a (70 us, 70.00%)" in boxes(image)


@pytest.mark.parametrize("least, count", [("0", 6), ("300", 4), ("60%", 3), ("101%", 1)])
def test_minwidth_leaves_out_narrow_boxes_and_says_so(draw, least, count):
    image = draw(FOLDED, "--minwidth", least)
    assert len(boxes(image)) == count
    assert any("not drawn" in (text or "") for text in texts(image)) == (count < 6)


def test_the_thin_top_of_a_tower_is_cut_unless_minwidth_is_given(draw):
    stack = ";".join(f"f{i}" for i in range(100))
    tower = profile_of({"main": (1000,), stack: (1,)}, ("cpu",))
    image = draw(tower)
    assert len(boxes(image)) == 42
    assert any("60 more rows" in (text or "") for text in texts(image))
    assert len(boxes(draw(tower, "--minwidth=0.1"))) == 102
    assert len(boxes(draw(f"main 1000\n{stack} 1\n"))) == 102


@pytest.mark.parametrize("palette, strongest", [("hot", 0), ("mem", 1), ("io", 2), ("red", 0)])
def test_a_palette_replaces_the_categories(draw, palette, strongest):
    image = draw(FOLDED, f"--colors={palette}")
    for box in list(boxes(image).values())[1:]:
        channels = bytes.fromhex(box["fill"][1:])
        assert max(channels) == channels[strongest]
    assert "Your code" not in texts(image)


def test_a_profile_has_its_units_legend_and_warnings(draw):
    profile = make_profile(STACKS, {"instructions-run": 40000}, ["cut at --max-depth=5"])
    image = draw(profile)
    assert {"./demo", "Warning: cut at --max-depth=5", "Your code", "Standard library", "libc",
            "cpu: 10,000 instructions · 25.00% of the run's instructions were collected",
            "Allocator"} < set(texts(image))
    assert boxes(image)["mix [inlined] (1,300 instructions, 13.00%)"]["label"] == "mix"
    assert "app::keep() (1,600 bytes, 20.00%)" in boxes(draw(profile, "--metric=alloc"))
    waiting = draw(make_profile({"main": {"wait": 1}}))
    assert "Waits on other threads are distorted" in texts(waiting)


def test_a_diff_shows_removed_code_and_true_changes(flamegrind):
    text = "m;fell 800 10\nm;gone 200 0\nm;new 0 100\n"
    image = flamegrind("diff", "--format=svg", "-", input=text).stdout
    found = boxes(ElementTree.fromstring(image.encode()))
    shares = {title: round(float(box["width"]) / 11.8) for title, box in found.items()}
    assert [(title.split(";")[0], share) for title, share in shares.items()][1:] == [
        ("m (1,000 → 110 samples, -890, -89.00%)", 100),
        ("fell (800 → 10 samples, -790, -98.75%", 73),
        ("gone (200 → 0 samples, -200, removed", 18),
        ("new (0 → 100 samples, +100, new", 9),
    ]


@pytest.mark.parametrize("format", ["svg", "html"])
def test_equal_input_gives_identical_output(flamegrind, tmp_path, format):
    (tmp_path / "demo").write_text(DEMO)
    flamegrind("render", "-o", f"out.{format}", "demo")
    piped = flamegrind("render", f"--format={format}", input=DEMO).stdout
    assert piped == (tmp_path / f"out.{format}").read_text()
    assert piped.startswith("<?xml" if format == "svg" else "<!DOCTYPE html>")


def test_every_readable_folded_case_gives_well_formed_xml(flamegrind):
    drawn = 0
    for path in sorted((ROOT / "tests" / "folded").glob("*.folded")):
        done = flamegrind("render", path, status=None, text=False)
        assert done.returncode == flamegrind("fold", path, status=None).returncode, path
        if not done.returncode:
            ElementTree.fromstring(done.stdout)
            drawn += 1
    assert drawn > 20


@pytest.mark.parametrize("options, message", [
    (["--colors=pink"], "--colors takes category, hot"),
    (["--width=0"], "--width must be from 50"),
    (["--height=1"], "--height must be from 2"),
    (["--minwidth=-1"], "--minwidth takes pixels or a share"),
    (["--minwidth=1px"], "not '1px'"),
    (["--source"], "--source needs a page"),
    (["--source-dir=."], "--source-dir needs --source"),
    (["--metric=peek"], "did you mean peak?"),
])
def test_a_bad_option_is_named_and_nothing_is_written(flamegrind, tmp_path, options, message):
    assert message in flamegrind("render", "-o", "a.svg", *options, input=DEMO, status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_the_image_zooms_and_searches(browser):
    image = browser.render(DEMO, "--width=400", to="demo.svg")

    def visible():
        return image.each(".frame:not(.outside, .ancestor)", "e.lastChild.textContent")

    assert "std::vector::push_back" in visible()
    image.click(".frame:has(title:text-matches('parse')) rect")
    assert visible() == ["app::parse(char const*)", "void std::vector<int>::push_back<int>(int&&)",
                         "malloc"]
    assert image.text("#status") == "app::parse(char const*) (5,000 instructions, 50.00%)"
    image.click("#reset")
    assert len(visible()) == 14
    image.call("answerPrompt", "walk|hash")
    image.click("#search")
    assert image.text("#status") == "Matched: 39.00% (3,900 instructions)"
    assert len(image.each(".match", "1")) == 4


@pytest.mark.parametrize("command", [["diff"], ["render"]])
def test_a_search_in_a_diff_gives_a_share_of_each_side(browser, flamegrind, command):
    text = "m;walk 300 10\nm;walk;walk 100 10\nm;walk;gone 100 0\nm;rest 500 380\n"
    flamegrind(*command, "-o", "diff.svg", "-", input=text)
    image = browser.open("diff.svg")
    image.call("answerPrompt", "walk")
    image.press("/")
    assert image.text("#status").startswith(
        "Matched: 50.00% (500 samples) before, 5.00% (20 samples) after")


def in_window(image, selector):
    (box,) = image.each(selector, "e.getBoundingClientRect().toJSON()")
    width, height = image.evaluate("[innerWidth, innerHeight]")
    return 0 <= box["left"] < box["right"] <= width and 0 <= box["top"] < box["bottom"] <= height


@pytest.mark.parametrize("options", [[], ["--inverted"]])
def test_the_buttons_and_their_results_stay_in_a_small_window(browser, options):
    tower = ";".join(f"f{i}" for i in range(200))
    image = browser.render(f"{tower} 3\nf0;g 1\n", *options, to="tall.svg", width=500, height=400)
    image.call("click", ".frame:has(title:text-matches('^f100 ')) rect",
               {"position": {"x": 50, "y": 5}})
    image.call("mouse.move", 2, 2)
    image.call("answerPrompt", "g")
    image.press("/")
    for x, y in [(0, 0), (300, 1500), (9999, 9999)]:
        image.evaluate(f"scrollTo({x}, {y}); new Promise((done) => requestAnimationFrame(done))")
        assert all(in_window(image, part) for part in ("#search", "#reset", "#status")), y


def test_a_long_name_gives_way_to_its_figures(browser):
    image = browser.render(f"{'long' * 200} 3\nb 1\n", "--nametype=Function:", to="long.svg")
    image.call("hover", ".frame:has(title:text-matches('^long')) rect")
    assert re.fullmatch(r"Function: (long){30,}\w*… \(3 samples, 75.00%\)", image.text("#status"))
    assert in_window(image, "#status")


def test_markup_in_an_image_stays_text(browser):
    markup = "]]></script><script>alert(1)</script>&lt\"'"
    image = browser.render(f"{markup} 1\n", f"--title={markup}\x01", f"--countname={markup}",
                           to="markup.svg")
    assert image.text("#title") == f"{markup}\\x01"
    image.click(".frame:last-child rect")
    assert image.texts(".frame text") == ["all", markup]


def test_the_image_and_the_page_have_the_same_colours(browser, draw):
    for text, label in [(DEMO, "mix"), (DEMO, "malloc"), ("m;a 800 500\nm;b 1 1\n", "a")]:
        in_image = next(box["fill"] for box in boxes(draw(text)).values() if box["label"] == label)
        assert in_image in [box.color for box in browser.render(text).boxes() if box.label == label]


def test_the_page_is_one_file_with_no_address_in_it(flamegrind):
    page = flamegrind("render", "--format=html", input=DEMO).stdout
    assert re.findall(r"https?:|\bsrc=|^import ", page, re.M) == []
