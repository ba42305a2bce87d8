"""The page's timeline for real runs: its steps, and when it claims growth."""

import pytest

from support import ROOT

pytestmark = pytest.mark.valgrind


@pytest.fixture
def page_of(browser, valgrind, compile_program, tmp_path):
    def render(name):
        program = compile_program(ROOT / "tests" / "faults" / name, "-O1", "-static")
        valgrind("--folded=none", "--flamegrind-out-file=recorded", program)
        return browser.render((tmp_path / "recorded").read_text(), "--metric=live")

    return render


def test_levels_are_steps_and_a_click_gives_what_was_live_then(page_of):
    page = page_of("heap_timeline_flat.c")
    (outline,) = page.each("#timeline polyline", "e.getAttribute('points')")
    corners = [corner.split(",") for corner in outline.split()]
    assert all(a[0] == b[0] or a[1] == b[1] for a, b in zip(corners, corners[1:]))
    assert "grows" not in page.text("#headline")
    (width,) = page.each("#timeline svg", "e.clientWidth")
    levels = []
    for part in (0.08, 0.12, 0.88, 0.92):
        page.call("click", "#timeline svg", {"position": {"x": 56 + (width - 64) * part, "y": 60}})
        levels.append(int(page.text("#total").split()[0].replace(",", "")) >> 20)
    assert levels == [50, 0, 0, 20]


def test_replacing_entries_after_a_reset_is_not_called_growth(page_of):
    text = page_of("heap_steady_after_reset.c").text("body")
    assert "since a reset" in text and "2,000,000 bytes of those were freed" in text
    assert "grows all through" not in text
