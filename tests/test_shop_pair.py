"""The shop example before and after its fixes: from a run to the line, the diff and the gate."""

import os
import re

import pytest

from support import ROOT, WORKLOADS, run
from support.reports import as_json, as_text, environment, section

BEFORE, AFTER = WORKLOADS / "shop_before.cpp", WORKLOADS / "shop_after.cpp"
ORDERS = 200  # as in shop_profile
REGEX, COPY, LEAK = "const std::regex address", "text = text + line", "malloc(256)"


def line_of(text):
    (number,) = [n for n, line in enumerate(BEFORE.read_text().splitlines(), 1) if text in line]
    return number


@pytest.fixture(scope="session")
def after_program(compile_program):
    return compile_program(AFTER, "-pthread")


@pytest.fixture(scope="session")
def record(build, once):
    def record_once(name, program):
        arguments = ("--flamegrind-out-file=profile", program, ORDERS, 0)
        return once(name, lambda folder: build.run_tool(*arguments, cwd=folder)) / "profile"

    return record_once


@pytest.fixture(scope="session")
def after_profile(record, after_program):
    return record("shop-after", after_program)


@pytest.mark.valgrind
def test_the_report_leads_with_the_planted_problems(flamegrind, shop_profile):
    text = as_text(flamegrind, "report", shop_profile)
    hottest = section(text, "Hot spots")[1]
    assert f"shop::validate shop_before.cpp:{line_of(REGEX)} {REGEX}" in hottest
    result = as_json(flamegrind, "report", shop_profile)
    assert result["alloc_hot_spots"][0]["line"] == line_of(COPY)
    (leak,) = [row for row in result["leaks"] if row["definitely-lost"]]
    assert (leak["line"], leak["definitely-lost"]) == (line_of(LEAK), 256 * ORDERS // 50)
    assert any(row["function"].startswith("shop::remember") for row in result["holders"][:2])


def test_hot_spots_add_up_to_every_total(flamegrind, shop_profile):
    for metric in ("cpu", "alloc", "peak"):
        result = as_json(flamegrind, "report", "--by=hot-spot", f"--metric={metric}", shop_profile)
        assert sum(row["cost"] for row in result["hot_spots"]) == result["total"] > 0


def test_a_run_ends_with_the_users_own_lines(flamegrind, shop_program):
    text = flamegrind("run", shop_program, 50, 0, env=environment(COLUMNS="80")).stderr
    summary = re.search(r"^[\d,]+ instructions\n.* leaked\n[^\n]*\n", text, re.M | re.S)[0]
    assert len(summary.splitlines()) <= 10 and max(map(len, summary.splitlines())) <= 80
    for code in (REGEX, COPY, LEAK):
        assert f"shop_before.cpp:{line_of(code)} " in summary


def test_the_copying_line_shows_its_real_cost(flamegrind, shop_profile):
    rows = as_json(flamegrind, "annotate", shop_profile)["lines"]
    assert {row["file"] for row in rows} == {str(BEFORE)}
    (row,) = [row for row in rows if COPY in (row["source"] or "")]
    assert row["total_percent"] > 5 and row["alloc_percent"] > 70
    assert row["self"] < row["total"] / 10


@pytest.mark.parametrize("suffix", ["", ".cpu.folded"])
def test_the_diff_names_validate_first(flamegrind, shop_profile, after_profile, suffix):
    text = as_text(flamegrind, "diff", f"{shop_profile}{suffix}", f"{after_profile}{suffix}")
    fall = re.search(r" -([\d.]+)% .*shop::validate", section(text, "Causes")[1])
    assert float(fall[1]) > 95


def test_the_gate_passes_the_fixes_and_fails_their_loss(flamegrind, shop_profile, after_profile):
    flamegrind("check", "--limit=cpu=2%", shop_profile, after_profile)
    text = as_text(flamegrind, "check", "--limit=cpu=2%", after_profile, shop_profile, status=1)
    assert "shop::validate" in section(text, "Stacks responsible")[1]


def test_a_planted_regression_of_two_and_a_half_percent(flamegrind, compile_program, record,
                                                        after_profile):
    total = as_json(flamegrind, "report", after_profile)["total"]
    nops = f'asm volatile(".rept {round(total * 0.025 / ORDERS)}; nop; .endr");'
    source, count = re.subn(r"Order parse\(int id\)\s*{", rf"\g<0>{nops}", AFTER.read_text())
    assert count == 1
    planted = record("shop-planted", compile_program(source, "-pthread", suffix=".cpp"))
    result = as_json(flamegrind, "check", "--limit=cpu=2%", after_profile, planted, status=1)
    assert result["limits"][0]["change_percent"] == pytest.approx(2.5, abs=0.05)
    assert result["functions"][0]["function"].startswith("shop::parse")
    flamegrind("check", "--limit=cpu=3%", after_profile, planted)


def test_the_recipe_for_ci_works_as_written(build, shop_program, after_program, tmp_path):
    script = re.search(r"```sh\n(.*?)```", (ROOT / "docs" / "ci.md").read_text(), re.S)[1]
    path = os.pathsep.join([str(build.program.parent), str(build.valgrind.parent), os.defpath])
    result = run(["sh", "-c", script, "compare.sh", after_program, shop_program, 20, 0], status=1,
                 cwd=tmp_path, env=environment(PATH=path))
    assert "## Failed" in result.stdout and "`shop::validate`" in result.stdout
    assert (tmp_path / "diff.html").stat().st_size
