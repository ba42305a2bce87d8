"""The page of a script names the lines that the terminal does, and can fold its interpreter."""

import shutil

import pytest

from support.figures import page_spots, reported_spots
from support.recordings import Profile
from support.runtimes import PROGRAMS, line_of


@pytest.mark.parametrize("script, is_large", [("known.lua", False), ("library.lua", True)])
def test_the_hot_spots_are_those_of_the_report(browser, flamegrind, tmp_path, script, is_large):
    flamegrind("run", "--folded=none", "--flamegrind-out-file=p", "lua5.4", PROGRAMS / script)
    assert (Profile(tmp_path / "p").context_count() > 250_000) == is_large  # it loses call sites
    page = browser.open("p.html")
    spots = page_spots(page, "cpu")
    assert len(spots) == 3 and spots == reported_spots(flamegrind, "p")[:3]


@pytest.mark.valgrind
def test_the_buttons_and_the_source(browser, flamegrind, build, tmp_path):
    (tmp_path / "work").mkdir()
    shutil.copy(PROGRAMS / "known.lua", tmp_path / "work")
    build.run_tool("--flamegrind-out-file=../p", "lua5.4", "known.lua", cwd=tmp_path / "work")
    flamegrind("render", "--source", "-o", "p.html", "p")
    page = browser.open("p.html")

    def kinds():
        return tuple(bool(page.boxes(label)) for label in ("fill", "start-up", "lua_pcallk"))

    assert kinds() == (True, True, False)
    page.click_button("Fold interpreter")
    assert kinds() == (True, True, True)
    page.click_button("Script only")
    assert kinds() == (True, False, False)
    page.click("#headline .place")
    row = page.text(f"#source tr[data-line='{line_of('known.lua', 'the allocation')}']")
    assert 'string.rep("x", size)' in row
