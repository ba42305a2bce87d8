"""The terminal's summary, report, annotate and the page give the same figures for real programs."""

import collections
import re

import pytest

from support import ROOT, WORKLOADS
from support.figures import page_functions, page_spots, reported_functions, reported_spots
from support.reports import as_json, as_text, picked, section

FAULTS = ROOT / "tests" / "faults"
# Source, compiler if not the usual one, arguments, and what the top hot spot is known to be.
PROGRAMS = {
    "by line": (FAULTS / "name_hot_spots_agree.c", None, [], ("single", 2_000_001)),
    "inlined and called": (FAULTS / "name_inlined_and_called.c", None, [],
                           ("checksum", 12_000_002)),
    "own namespace": (FAULTS / "name_own_namespace.cpp", None, [],
                      ("core::simulate()", 6_000_001)),
    "shop": (WORKLOADS / "shop_before.cpp", None, [20, 0], None),
    "shop by clang": (WORKLOADS / "shop_after.cpp", "clang++", [20, 0], None),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_every_view_gives_the_same_figures(browser, flamegrind, compile_program, name):
    source, compiler, arguments, top = PROGRAMS[name]
    program = compile_program(source, "-pthread", compiler=compiler)
    summary = flamegrind("run", "--flamegrind-out-file=p", "-o", "p.html", "--", program,
                         *arguments).stderr
    report = as_json(flamegrind, "report", "--by=hot-spot", "p")["hot_spots"]
    if top:
        assert report[0]["function"] == top[0] and 0 <= report[0]["cost"] - top[1] <= 2

    first_line = section(as_text(flamegrind, "report", "p"), "Hot spots")[1]
    _, share, function, place = re.match(r"(\S+) (\S+) (\S+) (\S+)", first_line).groups()
    assert summary.partition(" instructions\n")[2].split()[:3] == [share, function, place]
    assert section(as_text(flamegrind, "annotate", "p"), "Hot spots")[1] == first_line
    page = browser.open("p.html", "#view=functions")
    headline = page.text("#headline")
    assert all(part in headline for part in (f"problem {function} ", f"({share})", f"at {place}"))

    for metric in ("cpu", "alloc") if not top else ("cpu",):
        page.click(f"[data-key='metric {metric}']")
        options = [f"--metric={metric}", "p"]
        spots = page_spots(page, metric)
        assert spots and spots == reported_spots(flamegrind, *options)[:len(spots)]
        assert page_functions(page) == reported_functions(flamegrind, *options)

    page.click("[data-key='metric cpu']")
    page.click("#headline .place")
    shown = page.each("#source tbody tr", "[e.dataset.line, ...[...e.cells].slice(0, 2)"
                                          ".map((cell) => cell.textContent.replaceAll(',', ''))]")
    lines = as_json(flamegrind, "annotate", f"--file={source.name}", "p")["lines"]
    assert {int(line) or None: (int(own or 0), int(total)) for line, own, total in shown if total
            } == {row["line"]: (row["self"], row["total"]) for row in lines if row["total"]}
    own = collections.Counter()
    for file, cost in picked(as_json(flamegrind, "report", "--by=line", "p")["lines"], "file",
                             "self"):
        own[file] += cost
    assert own[str(source)] == sum(row["self"] for row in lines)
    if compiler == "clang++":
        assert lines[0]["line"] is None and lines[0]["self"] > 0
        assert page.texts("#source tbody tr")[0].endswith("(no line)")


def test_the_page_writes_percentages_as_the_reports_do(browser, flamegrind):
    counts = [1, 49, 50, 51, 1250, 121_250, 333_333, 544_016]
    for text in ("".join(f"f{count} {count}\n" for count in counts), "a 99999\nb 1\n", "a 7\n"):
        rows = section(as_text(flamegrind, "report", "--by=function", "-", input=text), "Functions")
        table = browser.render(text, fragment="#view=functions").table()
        assert {name: cells[1] for name, cells in table.items()} == {
            row.split()[-1]: row.split()[1] for row in rows[1:]}
    pairs = [(100000, 1), (100000, 99999), (3, 4), (800, 801), (1, 123457), (8, 16)]
    text = "".join(f"f{i} {before} {after}\n" for i, (before, after) in enumerate(pairs))
    rows = section(as_text(flamegrind, "diff", "-", input=text), "Functions by change in self")
    table = browser.render(text, fragment="#view=functions").table()
    shown = [table[f"f{i}"][3].replace("−", "-") for i in range(len(pairs))]
    assert shown == ["-99.99%", "-<0.01%", "+33.33%", "+0.13%", "+12345600.00%", "+100.00%"]
    assert [row.split()[3] for row in sorted(rows[1:], key=lambda row: row.split()[-1])] == shown
