"""`render` in the place of flamegraph.pl and inferno: their layout, flags and spellings."""

import random
import re
from xml.etree import ElementTree

import pytest

from support import run
from support.drawn_profiles import DEMO
from support.images import SVG, boxes, texts

# Debian's copy is older than --flamechart, and has other margins above and below the boxes.
FLAMEGRAPH_PL = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"
FOLDED = "main;b;leaf 25\nmain;a;leaf 50\nmain;a 20\nmain 5\n"
# Some sort between another's own line and its callees' lines, and some do not sort as they read.
NAMES = ["step", "step.cold", "step2", "step_all", "Step", "void f(int)", "f", "f_[k]", "é", " "]


def places(image):
    """Each box as its row, its left edge and its width."""
    found = [[float(box.get(key)) for key in ("y", "x", "width")]
             for group in image.iter(f"{SVG}g") for box in group.findall(f"{SVG}rect")
             if group.find(f"{SVG}title") is not None]
    top = min(y for y, _, _ in found)
    return sorted((y - top, x, width) for y, x, width in found)


def spans(image):
    """Each box as its name, and its edges in hundredths of the graph's width."""
    return sorted((title.text.split()[0], round((float(box.get("x")) - 10) / 11.8),
                   round((float(box.get("x")) + float(box.get("width")) - 10) / 11.8))
                  for title, box, _ in image.find(f"{SVG}g[@id='frames']"))


def fills(image):
    return {title.split()[0]: box["fill"] for title, box in boxes(image).items()}


def random_stacks(seed, columns):
    chance = random.Random(seed)
    return "".join(
        ";".join(["main", *chance.choices(NAMES, k=chance.randrange(4)), chance.choice(NAMES[:-1])])
        + "".join(f" {int(chance.paretovariate(0.9))}" for _ in range(columns)) + "\n"
        for _ in range(600))


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("flags", [
    "", "--reverse", "-inverted", "--wid 777 -height=21", "--minwidth 4", "--min 0 --rev --inv",
    "--total 99999", "--factor 0.01 --negate --fontsize 9",
])
def test_each_box_is_where_flamegraph_pl_puts_it(draw, tmp_path, flags, columns):
    text = random_stacks(flags, columns)
    if columns == 2:
        text = text.replace("f_[k]", "k_[k]")  # a diff matches frames by name alone
        # Reversing, that copy takes the first count for a part of a name.
        flags = flags.replace("--reverse", "").replace("--rev", "")
    theirs = run(["perl", FLAMEGRAPH_PL, *flags.split()], input=text, cwd=tmp_path).stdout
    expected = places(ElementTree.fromstring(theirs.encode()))
    assert len(expected) > 30
    assert places(draw(text, *flags.split())) == expected


@pytest.mark.parametrize("flags, y", [
    ([], 37 + 3 * 16), (["--inverted"], 36), (["--subtitle=S"], 61 + 3 * 16),
    (["--fontsize=20", "--height=30"], 61 + 3 * 30), (["--width=100"], 37 + 3 * 16),
])
def test_the_graph_starts_three_font_sizes_down_and_five_with_a_subtitle(draw, flags, y):
    assert int(boxes(draw(FOLDED, *flags))["all (100 samples, 100.00%)"]["y"]) == y


def test_a_function_in_two_boxes_tells_its_sum(draw):
    found = boxes(draw("step;load 300\nstep.cold 600\nstep 100\n"))
    assert found["step (100 samples, 10.00%; with the other box of this stack, 400)"]["x"] == "10.0"


def test_a_flame_chart_keeps_the_order(draw):
    text = "m;b 10\nm;b;c 10.5\nm 9.5\nm;b 20\nm;a;c 50\n"
    image = draw(text, "--flamechart")
    assert spans(image) == [("a", 50, 100), ("all", 0, 100), ("b", 0, 20), ("b", 30, 50),
                            ("c", 10, 20), ("c", 50, 100), ("m", 0, 100)]
    assert "Flame Chart" in texts(image)
    assert spans(draw(text, "--flamechart", "--exclude=a", "--hide=c")) == [
        ("all", 0, 100), ("b", 0, 41), ("b", 60, 100), ("m", 0, 100)]
    assert spans(draw("a;x 25\nb;x 25\na 50\n", "--flamechart", "--reverse")) == [
        ("a", 0, 25), ("a", 50, 100), ("all", 0, 100), ("b", 25, 50), ("x", 0, 50)]


def test_several_files_are_read_as_one(draw, flamegrind, tmp_path):
    for name, text in {"one": "b 20", "none": "", "two": "a 30.5\nb 4.5\n", "demo": DEMO,
                       "x.cpu.folded": "a 1", "x.alloc.folded": "a 1"}.items():
        (tmp_path / name).write_text(text)
    assert spans(draw("a 45\n", "one", "none", "two", "-", "--flamechart")) == [
        ("a", 20, 50), ("a", 55, 100), ("all", 0, 100), ("b", 0, 20), ("b", 50, 55)]
    assert "b (24.5 samples, 44.55%)" in boxes(draw("", "one", "two"))
    assert "flamegrind merge" in flamegrind("render", "one", "demo", status=2).stderr
    assert "cannot be added" in flamegrind("render", "x.cpu.folded", "x.alloc.folded",
                                           status=2).stderr


def test_total_and_factor(draw, flamegrind, browser):
    assert {"all (0.4 s, 100.00%)", "b (0.025 s, 6.25%)"} < set(
        boxes(draw(FOLDED, "--total=400", "--factor=0.001", "--countname=s")))
    small = flamegrind("render", "--total=99", input=FOLDED)
    assert "is not used" in small.stderr and "b (25 samples, 25.00%)" in small.stdout
    image = browser.render(FOLDED, "--total=400", "--factor=2.5", to="scaled.svg")
    image.call("answerPrompt", "leaf")
    image.press("/")
    assert image.text("#status") == "Matched: 18.75% (187.5 samples)"


def test_negate_takes_the_first_column_for_the_later(draw):
    plain, negated = (draw("a 10 30\nb 70 70\n", *flags) for flags in ([], ["--negate"]))
    assert spans(plain) == spans(negated) == [("a", 0, 30), ("all", 0, 100), ("b", 30, 100)]
    assert any(title.startswith("a (30 → 10 samples, -20") for title in boxes(negated))
    (red, _, blue), (less_red, _, more_blue) = (
        bytes.fromhex(fills(image)["a"][1:]) for image in (plain, negated))
    assert red > blue and less_red < more_blue


def test_fonts(draw):
    image = draw("x" * 500 + " 1\n", '--fonttype=A "B"', "--fontsize=20", "--fontwidth=0.5")
    assert image.get("font-family") == 'A "B"'
    assert image.find(f"{SVG}g[@id='frames']").get("font-size") == "20"
    assert "x" * 116 + "…" in texts(image)


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "US-ASCII", "UTF-16", "utf-8"])
def test_an_encoding_is_declared_and_used(browser, tmp_path, encoding):
    image = browser.render(f"é語🔥{'x' * 500} 1\n", f"--encoding={encoding}", to="encoded.svg")
    assert f'encoding="{encoding}"' in (tmp_path / "encoded.svg").read_text(encoding)
    image.click(".frame:last-child rect")
    assert re.fullmatch("é語🔥x+…", image.texts(".frame text")[1])


def test_notes_stay_a_comment(flamegrind):
    text = flamegrind("render", "--notes", "run 7 --><script/>-", input=FOLDED).stdout
    assert "<!-- NOTES: run 7 - -&gt;&lt;script/&gt;- -->" in text
    assert len(ElementTree.fromstring(text.encode()).findall(f"{SVG}script")) == 1


def test_chosen_colours_show(browser):
    image = browser.render(FOLDED, "--bgcolors=#102030", "--uicolor=#010203",
                           "--search-color=#ffff00", "--stroke-color=#040506", to="colours.svg")
    image.call("answerPrompt", "main")
    image.press("/")
    assert image.each("#title", "getComputedStyle(e).fill") == ["rgb(1, 2, 3)"]
    assert image.each(".match rect", "[getComputedStyle(e).fill, getComputedStyle(e).stroke]") == [
        ["rgb(255, 255, 0)", "rgb(4, 5, 6)"]]
    assert image.evaluate("document.querySelector('stop').getAttribute('stop-color')") == "#102030"


def test_a_named_background_is_a_gradient(draw):
    top, bottom = (bytes.fromhex(stop.get("stop-color")[1:])
                   for stop in draw(FOLDED, "--bgcolors=green").iter(f"{SVG}stop"))
    assert top != bottom and max(bottom) == bottom[1]


@pytest.mark.parametrize("palette, hues", [
    ("java", {"java/io/F.read": "green", "j_[j]": "green", "i_[i]": "aqua", "k_[k]": "orange",
              "A::b": "yellow", "read": "red"}),
    ("js", {"f:/app/a.js:1": "green", "Builtin:x": "aqua", "v8::Run": "yellow"}),
    ("perl", {"Perl_pp_add": "green", "read": "red"}),
    ("python", {"/x/site-packages/a.py": "aqua", "/lib/python3/os.py": "yellow", "a.py": "red"}),
    ("rust", {"core::fmt::write": "orange", "app::run": "aqua", "read": "yellow"}),
])
def test_a_languages_palette_gives_each_kind_of_frame_a_hue(draw, palette, hues):
    for name, hue in hues.items():
        assert fills(draw(f"{name} 1\n", "-c", palette)) == fills(draw(f"{name} 1\n", "-c", hue))


def test_random_colours_differ_unless_a_palette_file_keeps_them(draw, tmp_path):
    text = "".join(f"f{i};operator-> 1\n" for i in range(20))
    assert fills(draw(text, "--random")) != fills(draw(text, "--random"))
    (tmp_path / "palette.map").write_text("operator->->rgb(1,2,3)\r\nother->rgb(9,9,9)\r\n")
    first = fills(draw(text, "--random", "-cp"))
    assert first == fills(draw(text, "--cp", "--colors=blue")) and first["operator->"] == "#010203"
    kept = (tmp_path / "palette.map").read_text().splitlines()
    assert "other->rgb(9,9,9)" in kept
    assert "f7->rgb({},{},{})".format(*bytes.fromhex(first["f7"][1:])) in kept


def test_infernos_flags(draw, flamegrind):
    found = fills(draw(FOLDED, "--colordiffusion"))
    assert found["main"][3:5] < found["a"][3:5] < found["b"][3:5]
    assert spans(draw("m;f(x);g 1\nm;af(x) 1\n", "--base", "f(x)")) == [
        ("all", 0, 100), ("f(x)", 0, 100), ("g", 0, 100)]
    assert draw(FOLDED, "--no-javascript").find(f"{SVG}script") is None
    assert flamegrind("render", "-q", "--deterministic", "--no-sort", "--pretty-xml",
                      "--truncate-text-right", input="a 1\nno count\n").stderr == ""


def test_links_and_attributes(browser, tmp_path):
    (tmp_path / "attributes").write_text(
        "a\thref=#a?x=1&amp;y=2&z\ttitle=<A>\tclass=mine\tid=data"
        "\ta_extra=rel='help' id=\"status\"\n"
        "b\tg_extra=opacity=\"0.5\"\n")
    image = browser.render(FOLDED, "--nameattr=attributes", to="linked.svg")
    links = image.each("a.frame.mine", "[e.href.baseVal, e.target.baseVal, e.id, e.textContent]")
    assert links == [["#a?x=1&y=2&z", "_top", "status", "<A>a"]]
    assert image.each("g[opacity='0.5']", "e.lastChild.textContent") == ["b"]
    image.call("click", "a rect", {"modifiers": ["Control"]})
    assert image.text("#reset") == "Reset zoom" and image.evaluate("location.hash") == ""
    image.click("a rect")
    assert image.evaluate("location.hash") == "#a?x=1&y=2&z"


@pytest.mark.parametrize("attribute", [
    "onclick=alert(1)", "g_extra=ONLOAD='alert(1)'", "href=javascript:alert(1)",
    "href= JavaScript:alert(1)", "href=data:text/html,alert(1)", "style=fill:URL(alert)",
    "a_extra=xlink:href='javascript:alert(1)'", "g_extra=data-x><alert='1'", "data-box=alert",
])
def test_script_is_left_out_of_the_attributes(flamegrind, tmp_path, attribute):
    (tmp_path / "attributes").write_text(f"\nmain\tid=kept\t{attribute}\n")
    done = flamegrind("render", "--nameattr", "attributes", input=FOLDED)
    assert "alert" not in done.stdout and 'id="kept"' in done.stdout
    assert "attributes: line 2: left out" in done.stderr


@pytest.mark.parametrize("loose, full", [
    ("-title T", "--title=T"), ("-TI=T", "--title=T"), ("--in", "--inverted"), ("-i", "--inverted"),
    ("-color mem", "--colors=mem"), ("-cmem", "--colors=mem"), ("--e UTF8", "--encoding=UTF8"),
    ("--s S", "--subtitle=S"), ("-hel", "--help"), ("-Ileaf", "--include=leaf"),
])
def test_spellings(flamegrind, loose, full):
    output = flamegrind("render", full, input=FOLDED).stdout
    assert flamegrind("render", *loose.split(), input=FOLDED).stdout == output
    assert flamegrind("render", input=FOLDED).stdout != output


@pytest.mark.parametrize("flags, text, message", [
    ("--font 9", FOLDED, "ambiguous: it could be --fontsize or --fonttype"),
    ("--fontsize big", FOLDED, "--fontsize takes a number"),
    ("--factor 0", FOLDED, "--factor takes a number"),
    ("--factor 1e15", "a 1e9", "do not fit"),
    ("--total nan", FOLDED, "--total takes a number"),
    ("--bgcolors #12", FOLDED, "--bgcolors takes"),
    ("--uicolor red", FOLDED, "--uicolor takes a colour"),
    ("--encoding klingon", FOLDED, "--encoding takes"),
    ("--nameattr absent", FOLDED, "cannot read absent"),
    ("--nameattr palette.map", FOLDED, "line 1: a tab should follow"),
    ("--cp", FOLDED, "palette.map: line 1"),
    ("--flamechart", DEMO, "no order in time"),
    ("--flamechart", "a 1 2", "no order in time"),
    ("--format=html --total 500", FOLDED, "--total needs an SVG"),
], ids=lambda value: value[:24])
def test_what_cannot_work_is_refused(flamegrind, tmp_path, flags, text, message):
    (tmp_path / "palette.map").write_text("nonsense\n")
    done = flamegrind("render", *flags.split(), input=text, status=2)
    assert message in done.stderr and done.stdout == ""
