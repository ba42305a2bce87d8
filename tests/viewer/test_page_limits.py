"""The page on awkward and very large input, and on a real program's profile."""

import random

import pytest

from support import parse_folded
from support.drawn_profiles import make_profile

MARKUP = "</script><img src=x onerror=alert(1)><!--]]>\"'&amp{{script}}"


def test_markup_stays_text(browser):
    functions = {"f": (MARKUP, "function", f"/{MARKUP}", f"/{MARKUP}", 1)}
    profile = make_profile({"f": {"cpu": 1}}, {"command": MARKUP, MARKUP: MARKUP}, [MARKUP],
                           functions=functions)
    page = browser.render(profile, f"--subtitle={MARKUP}", f"--countname={MARKUP}", "--source")
    page.click_box("script")
    assert page.evaluate("document.title") == f"{MARKUP} · Flamegrind"
    assert page.texts("#title, #subtitle, #full-name") == [MARKUP] * 3
    assert page.texts("#notices, #total") == [f"Warning: {MARKUP}", f"1 {MARKUP}"]
    assert page.evaluate("document.images.length") == 0


@pytest.mark.parametrize("text, total, own", [
    (f"m;a {2**63 + 1}\nm;b {2**63 - 2}\n", "18,446,744,073,709,551,615",
     "9,223,372,036,854,775,809"),
    ("m;a 1234.125\nm;b 0.001\n", "1,234.126", "1,234.125"),
])
def test_huge_and_fractional_counts_are_exact(browser, text, total, own):
    page = browser.render(text, fragment="#view=functions&search=^a$")
    assert page.text("#total") == f"{total} samples"
    assert page.table()["a"][0] == own
    assert page.text("#matched").endswith(f" {own} samples")


def test_a_metric_with_nothing_in_it_says_so(browser):
    page = browser.render(make_profile({"main": {"cpu": 5, "leaked": 0}}), "--metric=leaked")
    assert page.text("#empty") == "Nothing to draw: the total is 0."
    page.press("h", "ArrowUp", "2", "ArrowUp", "3", "ArrowDown", "1", "m")
    assert page.shares() == [[("all", 100)], [("main", 100)]]


def test_a_stack_30000_deep_scrolls_to_its_end(browser):
    page = browser.render(";".join(f"f{i % 7}" for i in range(29999)) + ";leaf 5\n")
    assert page.boxes("leaf") == []
    page.press("h")
    assert page.box("leaf").outlined
    page.press("Escape", "r")
    assert page.shares()[-1] == [("leaf", 100)]


def test_a_huge_profile_is_merged_with_exact_totals(browser, tmp_path):
    chance = random.Random(2)
    stacks = {f"main;a{i % 40};b{i // 40 % 100};c{i // 4000};leaf{i % 9}": chance.randint(1, 999)
              for i in range(160000)}
    page = browser.render("".join(f"{stack} {count}\n" for stack, count in stacks.items()))

    def cost_of(frame):
        return sum(count for stack, count in stacks.items() if frame in stack.split(";"))

    assert (tmp_path / "page.html").stat().st_size < 10_000_000
    assert "narrowest stacks are merged into [narrow]" in page.text("#notices")
    assert page.text("#total") == f"{sum(stacks.values()):,} samples"
    page.search("^leaf3$")
    assert page.text("#matched").endswith(f"% {cost_of('leaf3'):,} samples")
    assert "at least" not in page.text("#matched")
    page.press("Escape")
    page.search("^(leaf3|c7)$")
    assert page.text("#matched").startswith("at least")
    page.press("Escape", "3")
    assert page.table()["leaf3"][0] == f"{cost_of('leaf3'):,}"
    assert page.table()["c7"][2] == f"{cost_of('c7'):,}"
    page.press("Escape", "2")
    page.hover_box("leaf3")
    assert f"Self {cost_of('leaf3'):,} " in page.text("#tooltip")


def test_a_box_keeps_its_narrow_call_sites_when_stacks_are_merged(browser):
    cheap = {f"main;walk@{line}": {"cpu": 1} for line in range(2, 260000)}
    page = browser.render(make_profile({"main;walk@1": {"cpu": 10**9}, **cheap}))
    page.hover_box("walk")
    assert "Total 1,000,259,998 " in page.text("#tooltip")


def test_the_shops_problems_are_named(browser, flamegrind, shop_profile):
    flamegrind("render", "--source", "-o", "shop.html", shop_profile)
    page = browser.open("shop.html")
    stacks = parse_folded(flamegrind("fold", shop_profile).stdout)
    assert page.text("#total") == f"{sum(stacks.values()):,} instructions"
    assert page.text("#headline").startswith("Top problem shop::validate runs")
    culprits = {"alloc": "report", "live": "remember", "leaked": "note_rejection"}
    for metric, function in culprits.items():
        assert page.texts(f"#findings [data-metric={metric}] .row code")[0] == f"shop::{function}"
    page.search("shop::validate")
    validating = sum(count for stack, count in stacks.items() if "shop::validate" in stack)
    assert page.text("#matched").endswith(f" {validating:,} instructions")
    page.click("#findings [data-metric=alloc] .place")
    assert page.text("#source .target").endswith('text = text + line + "\\n";')
