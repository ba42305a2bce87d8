"""`flamegrind check`: limits hold exactly, and nothing doubtful passes."""

import pytest

from support.reports import as_json, as_text, picked, section
from support.small_profiles import SmallProfile

PARSE = "app::parse<char>(char const*)"


def write_run(path, parse=1000, draw=9000, alloc=4096, leaked=0, extra=None):
    profile = SmallProfile().add(f"main:2;{PARSE}:8;memcpy", cpu=parse)
    profile.add("main:3;operator=", cpu=draw)
    profile.add(f"main:2;{PARSE}:9;malloc", alloc=alloc, leaked=leaked)
    if extra:
        profile.add(extra, cpu=1)
    return profile.write(path)


@pytest.fixture
def baseline(tmp_path):
    return write_run(tmp_path / "baseline")


@pytest.mark.parametrize("limit, key, highest", [
    ("cpu=2%", "parse", 1200), ("cpu=0.015%", "parse", 1001), ("cpu=0%", "parse", 1000),
    ("2%", "parse", 1200), ("cpu=150", "parse", 1150), ("cpu=1.5k", "parse", 2500),
    ("cpu=+250%", "parse", 26000), ("alloc=1K", "alloc", 5120), ("alloc=2MiB", "alloc", 2101248),
    ("leaked=0", "leaked", 0), ("leaked=50%", "leaked", 0), ("cpu@app::parse=2%", "parse", 1020),
    (f"cpu@{PARSE}=2%", "parse", 1020), ("cpu@*parse*=2%", "parse", 1020),
    ("cpu@operator==1%", "draw", 9090), ("cpu@*=2%", "parse", 1200),
])
def test_a_limit_holds_up_to_its_last_unit(flamegrind, baseline, tmp_path, limit, key, highest):
    for value, status in ((highest, 0), (highest + 1, 1)):
        current = write_run(tmp_path / "current", **{key: value})
        result = as_json(flamegrind, "check", f"--limit={limit}", baseline, current, status=status)
        assert result["passed"] == (status == 0)


def test_a_percentage_of_a_huge_count_is_exact(flamegrind, tmp_path):
    baseline = write_run(tmp_path / "baseline", parse=10 ** 19, draw=0)
    for extra in (0, 1):
        current = write_run(tmp_path / "current", parse=10 ** 19 + 3 * 10 ** 17 + extra, draw=0)
        flamegrind("check", "--limit=cpu=3%", baseline, current, status=extra)


def test_a_regression_names_its_function_and_stack(flamegrind, baseline, tmp_path):
    current = write_run(tmp_path / "current", parse=1400, draw=8900)
    arguments = ("check", "--limit=alloc=0", "--limit=cpu=2%", baseline, current)
    text = as_text(flamegrind, *arguments, status=1)
    assert text.startswith("Failed")
    assert section(text, "Stacks responsible for cpu=2%")[1:] == [
        "1,000 1,400 +400 +40.00% app::parse demo.c:1", "← main"]
    result = as_json(flamegrind, *arguments, status=1)
    assert picked(result["limits"], "limit", "passed", "change", "allowed_change") == [
        ("alloc=0", True, 0, 0), ("cpu=2%", False, 300, 200)]
    assert picked(result["functions"], "limit", "function", "change") == [("cpu=2%", PARSE, 400)]
    assert picked(result["stacks"], "stack", "change") == [(["main", PARSE], 400)]


def test_a_limit_on_a_function_sees_nothing_outside_it(flamegrind, baseline, tmp_path):
    current = write_run(tmp_path / "current", draw=90000)
    flamegrind("check", "--limit=cpu@app::parse=0", baseline, current)
    current = write_run(tmp_path / "current", parse=1005, draw=90000)
    result = as_json(flamegrind, "check", "--limit=cpu@memcpy=0", baseline, current, status=1)
    assert picked(result["stacks"], "stack", "change") == [(["main", PARSE, "memcpy"], 5)]


def test_a_new_function_fails_and_a_vanished_one_never_passes(flamegrind, baseline, tmp_path):
    other = write_run(tmp_path / "other", extra="main;audit")
    flamegrind("check", "--limit=cpu@audit=50%", baseline, other, status=1)
    for metric in ("cpu", "alloc"):
        done = flamegrind("check", f"--limit={metric}@audit=50%", other, baseline, status=2)
        assert "only in the baseline" in done.stderr and not done.stdout


def test_a_function_that_stopped_allocating_passes_in_folded_text(flamegrind, tmp_path):
    (tmp_path / "a").write_text("main;malloc 1\nmain;audit;malloc 5\n")
    (tmp_path / "b").write_text("main;malloc 1\n")
    result = as_json(flamegrind, "check", "--limit=alloc@audit=0", "a", "b")
    assert "only in the baseline" in result["warnings"][0]


@pytest.mark.parametrize("name", ["app::parse", "parse", "app::*"])
def test_a_limit_follows_a_function_that_one_build_inlines(flamegrind, baseline, tmp_path, name):
    inlined = SmallProfile().add("main:2;parse<char>_[i]:8;memcpy", cpu=1100).write(tmp_path / "i")
    for files, status, change in (((baseline, inlined), 1, 100), ((inlined, baseline), 0, -100)):
        result = as_json(flamegrind, "check", f"--limit=cpu@{name}=5%", *files, status=status)
        assert result["limits"][0]["change"] == change


def test_folded_files_count_what_the_limit_names(flamegrind, tmp_path):
    (tmp_path / "a").write_text("main;f 1.5\n")
    (tmp_path / "b").write_text("main;f 2.25\n")
    flamegrind("check", "--limit=cpu=0.75", "a", "b")
    flamegrind("check", "--limit=samples=0.74", "a", "b", status=1)
    flamegrind("check", "--limit=cpuu=99%", "a", "b", status=2)


@pytest.mark.parametrize("limit, cause", [
    ("cpu@pars=2%", "no function of that name"), ("cpu@lib::parse=2%", "did you mean parse?"),
    ("cpu=2%,alloc=1%", "one --limit for each"), ("cpus=2%", "no metric 'cpus'"),
    ("d1-misses=2%", "--cache-sim=yes"), ("cpu=2KB", "not bytes"),
    *((text, "expected METRIC=AMOUNT") for text in (
        "", "cpu", "cpu=", "=2%", "cpu@=2%", "cpu=-2%", "cpu=2%%", "cpu=nan", "cpu=1.2.3",
        "cpu=2,5%", "cpu=2K%", "cpu:main=2%", "cpu=99999999999999999999")),
])
def test_a_limit_that_cannot_apply_never_passes(flamegrind, baseline, limit, cause):
    result = flamegrind("check", "--limit=cpu=2%", "--limit", limit, baseline, baseline, status=2)
    assert not result.stdout and (cause in result.stderr or not limit)


def test_no_limit_is_an_error(flamegrind, baseline):
    assert "at least one --limit" in flamegrind("check", baseline, baseline, status=2).stderr


@pytest.mark.parametrize("damage", [
    lambda text: "", lambda text: text[:len(text) // 2], lambda text: text.replace("9000", "1000"),
    lambda text: "main 0\n", lambda text: "main;a 5\nmain;b", lambda text: "Segmentation fault\n",
])
def test_a_damaged_or_empty_file_never_passes(flamegrind, baseline, tmp_path, damage):
    (tmp_path / "damaged").write_text(damage(baseline.read_text()))
    for files in ((baseline, "damaged"), ("damaged", baseline)):
        assert "damaged" in flamegrind("check", "--limit=cpu=2%", *files, status=2).stderr


def test_a_failed_write_is_not_taken_for_a_verdict(flamegrind, baseline, tmp_path):
    current = write_run(tmp_path / "current", parse=5000)
    flamegrind("check", "--limit=cpu=2%", "-o", "/dev/full", baseline, current, status=2)
