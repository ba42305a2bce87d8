"""`flamegrind report`, on small profiles whose figures are known."""

import collections
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.reports import as_json, as_text, picked, section, words
from support.small_profiles import SmallProfile

LIBDB = "/usr/lib/libdb.so.1"


@pytest.fixture
def demo(tmp_path):
    profile = SmallProfile(command="./demo").declare("helper", file="/src/util.c", line=40)
    profile.add("main:3", cpu=10, calls=1)
    profile.add("main:4;walk:12", cpu=100, calls=1)
    profile.add("main:4;walk;walk:12", cpu=200, calls=2)
    profile.add("main:4;walk;walk:13;memcpy", cpu=500, calls=8)
    profile.add("main:5;mix_[i]:20", cpu=60)
    profile.add("main:5;mix_[i]:21;helper:41", cpu=90, calls=3)
    profile.add("main:6;mix_[i]:21;helper:41", cpu=40, calls=1)
    return profile.write(tmp_path / "demo")


@pytest.fixture
def heap(tmp_path):
    cache, scratch, note = "main:3;cache:10;malloc", "main:4;format:20;malloc", "main:5;malloc"
    profile = SmallProfile().add("main:2", cpu=1000)
    profile.add(cache, alloc=4000, allocs=20, peak=3000, live=4000, still_reachable=4000,
                lifetime=10000, allocs_256=20)
    profile.add(scratch, alloc=9000, allocs=400, peak=5000, temporary=300, reallocs=7,
                lifetime=4400, allocs_16=300, allocs_256=100)
    profile.add(note, alloc=70, allocs=3, live=70, leaked=60, definitely_lost=40,
                indirectly_lost=20, possibly_lost=10, lifetime=2, allocs_16=3)
    for instructions in range(0, 1001, 50):
        is_peak = instructions == 750
        profile.add_point(instructions, {cache: instructions * 4, scratch: 5000 * is_peak}, is_peak)
    return profile.write(tmp_path / "heap")


def test_functions_count_recursion_once_and_know_no_calls_of_inlined_code(flamegrind, demo):
    rows = as_json(flamegrind, "report", "--by=function", demo)["functions"]
    assert picked(rows, "function", "self", "total", "total_percent", "calls", "inlined") == [
        ("memcpy", 500, 500, 50, 8, False), ("walk", 300, 800, 80, 3, False),
        ("helper", 130, 130, 13, 4, False), ("mix", 60, 190, 19, None, True),
        ("main", 10, 1000, 100, 1, False)]
    assert picked(rows, "file", "line", "object")[2] == ("/src/util.c", 40, "/src/demo")


def test_stacks_are_those_of_folded_text_and_point_to_the_users_line(flamegrind, demo):
    rows = as_json(flamegrind, "report", "--by=stack", "--top=3", demo)
    assert picked(rows["stacks"], "stack", "self", "self_percent", "calls", "line") == [
        (["main", "walk", "walk", "memcpy"], 500, 50, 8, 13),
        (["main", "walk", "walk"], 200, 20, 2, 1), (["main", "mix", "helper"], 130, 13, 4, 40)]
    assert rows["stacks_omitted"] == 3


def test_edges_have_exact_calls_and_totals(flamegrind, demo):
    rows = as_json(flamegrind, "report", "--by=edge", demo)["edges"]
    assert picked(rows, "caller", "callee", "calls", "total") == [
        ("main", "walk", 1, 800), ("walk", "walk", 2, 700), ("walk", "memcpy", 8, 500),
        ("main", "mix", None, 190), ("mix", "helper", 4, 130)]


def test_objects_and_files(flamegrind, demo):
    objects = as_json(flamegrind, "report", "--by=object", "--sort=total", demo)["objects"]
    assert picked(objects, "object", "self", "total") == [
        ("/src/demo", 500, 1000), ("/usr/lib/libc.so.6", 500, 500)]
    files = as_json(flamegrind, "report", "--by=file", demo)["files"]
    assert picked(files, "file", "self", "total") == [
        (None, 500, 500), ("/src/demo.c", 370, 1000), ("/src/util.c", 130, 130)]


def test_lines_have_their_callees(flamegrind, demo):
    rows = as_json(flamegrind, "report", "--by=line", demo)["lines"]
    assert picked(rows, "line", "self", "total", "function") == [
        (12, 300, 300, "walk"), (41, 130, 130, "helper"), (20, 60, 60, "mix"), (3, 10, 10, "main"),
        (4, 0, 800, "main"), (13, 0, 500, "walk"), (5, 0, 150, "main"), (21, 0, 130, "mix"),
        (6, 0, 40, "main")]


def test_hot_spots_are_the_users_lines_and_add_up_to_the_whole(flamegrind, demo):
    rows = as_json(flamegrind, "report", demo)["hot_spots"]
    assert picked(rows, "function", "line", "cost") == [
        ("walk", 13, 500), ("walk", 12, 300), ("helper", 41, 130), ("mix", 20, 60), ("main", 3, 10)]


def test_the_text_names_the_top_line_first(flamegrind, demo):
    text = as_text(flamegrind, "report", demo)
    assert text.startswith("Profile of ./demo\n")
    assert section(text, "Hot spots")[1] == "500 50.00% walk demo.c:13"
    assert section(text, "Stacks")[1:3] == ["500 50.00% 8 memcpy demo.c:13", "← walk ×2 ← main"]


def test_functions_of_one_name_in_two_files_stay_apart(flamegrind, tmp_path):
    profile = SmallProfile().declare("other", name="init", file="/src/b.c")
    profile.add("main;init", cpu=5).add("main;init_[i]", cpu=2).add("main;other", cpu=3)
    rows = as_json(flamegrind, "report", profile.write(tmp_path / "p"))["functions"]
    assert picked(rows, "function", "file", "self") == [
        ("init", "/src/demo.c", 7), ("init", "/src/b.c", 3)]


def test_code_without_symbols_is_charged_to_whoever_is_nearest_the_user(flamegrind, tmp_path):
    profile = SmallProfile().declare("run", within="/usr/bin/db").declare("step", within=LIBDB)
    profile.declare("inner", "libdb.so.1+0x40", "unnamed", within=LIBDB)
    profile.add("run;step;inner;memcpy", cpu=70).add("run;step;plugin:4;inner", cpu=30)
    rows = section(as_text(flamegrind, "report", profile.write(tmp_path / "p")), "Hot spots")
    assert rows[1:] == ["70 70.00% libdb.so.1+0x40 calling memcpy, via step",
                        "30 30.00% plugin demo.c:4"]


def test_without_lines_a_hot_spot_is_a_function_and_what_it_calls(flamegrind, tmp_path):
    profile = SmallProfile().declare("main", within="/src/app").add("main", cpu=1)
    path = profile.add("main;qsort;memcpy", cpu=5).add("main;memcpy", cpu=3).write(tmp_path / "p")
    assert picked(as_json(flamegrind, "report", path)["hot_spots"], "callee", "cost") == [
        ("qsort", 5), ("memcpy", 3), (None, 1)]
    assert "Build with -g" in as_text(flamegrind, "report", path)


def test_a_stack_keeps_its_thread_and_loses_the_start_up(flamegrind, tmp_path):
    profile = SmallProfile(merged=2).declare("root", "[thread 2 io]", "thread", within="/src/app")
    path = profile.add("root;start_thread;serve;read_all", cpu=1).write(tmp_path / "p")
    text = as_text(flamegrind, "report", path)
    assert section(text, "Stacks")[2] == "in [thread 2 io] ← serve"
    assert "The sum of 2 profiles." in text
    whole = as_text(flamegrind, "report", "--full-names", path)
    assert section(whole, "Stacks")[2] == "← serve ← start_thread ← [thread 2 io]"


def test_sorting_by_calls(flamegrind, demo):
    rows = as_json(flamegrind, "report", "--sort=calls", demo)["functions"]
    assert picked(rows, "function", "calls") == [
        ("memcpy", 8), ("helper", 4), ("walk", 3), ("main", 1)]


def test_wrappers_do_not_crowd_out_the_functions_that_matter(flamegrind):
    chain = "main;" + ";".join(f"wrapper{number}" for number in range(12))
    folded = f"{chain};work;a;memcpy 60\n{chain};work;b 40\n"
    rows = section(as_text(flamegrind, "report", "-", input=folded), "Functions by total cost")
    assert [row.split()[-1] for row in rows[1:-1]] == ["main", "work", "a", "memcpy", "b"]
    assert rows[-1] == "and 12 more, mere wrappers among them"


@given(st.dictionaries(st.lists(st.sampled_from("abcd"), min_size=1, max_size=7).map(tuple),
                       st.integers(1, 2 ** 58), min_size=1, max_size=20))
@settings(max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
def test_totals_agree_with_a_plain_count_of_the_stacks(flamegrind, stacks):
    functions, edges = collections.Counter(), collections.Counter()
    for stack, count in stacks.items():
        functions.update(dict.fromkeys(stack, count))
        edges.update(dict.fromkeys(zip(stack, stack[1:]), count))
    folded = "".join(f"{';'.join(stack)} {count}\n" for stack, count in stacks.items())
    rows = as_json(flamegrind, "report", "--by=function", "-", input=folded)["functions"]
    assert dict(picked(rows, "function", "total")) == functions
    rows = as_json(flamegrind, "report", "--by=edge", "-", input=folded)["edges"]
    assert {(row["caller"], row["callee"]): row["total"] for row in rows} == edges


def test_the_top_rows_of_many(flamegrind):
    counts = [number * 7919 % 1000 + 1 for number in range(1000)]
    folded = "".join(f"f{number} {count}\n" for number, count in enumerate(counts))
    result = as_json(flamegrind, "report", "--by=function", "--top=4", "-", input=folded)
    assert [row["self"] for row in result["functions"]] == [1000, 999, 998, 997]
    assert result["functions_omitted"] == 996


def test_a_very_deep_stack(flamegrind):
    folded = ";".join(["main"] + ["down"] * 100000) + " 5\n"
    assert "← down ×99999 ← main" in as_text(flamegrind, "report", "-", input=folded)


def test_fractions_and_the_largest_count_stay_exact(flamegrind):
    assert "1,234.75  samples" in as_text(flamegrind, "report", "-", input="a 1234.5\nb .25\n")
    assert as_json(flamegrind, "report", "-", input=f"a {2 ** 64 - 1}\n")["total"] == 2 ** 64 - 1


def test_a_rounded_share_is_never_nothing_or_everything(flamegrind):
    rows = section(as_text(flamegrind, "report", "-", input="a 999999\nb 1\n"), "Functions by self")
    assert [row.split()[1] for row in rows[1:]] == [">99.99%", "<0.01%"]


def test_churn_by_hot_spot_and_by_stack(flamegrind, heap):
    keys = ("allocs", "temporary", "mean_lifetime", "reallocs", "allocs-16", "allocs-256")
    expected = [(400, 300, 11, 7, 300, 100), (20, 0, 500, 0, 0, 20), (3, 0, 1, 0, 3, 0)]
    assert picked(as_json(flamegrind, "report", heap)["churn"], *keys) == expected
    by_stack = ("report", "--metric=alloc", "--by=stack", heap)
    assert picked(as_json(flamegrind, *by_stack)["stacks"], *keys) == expected
    assert ("400 allocations, 75.00% temporary, 7 by realloc; mean lifetime 11 instructions; "
            "sizes 0 to 16 B (75.00%), 65 to 256 B (25.00%)"
            ) in words(as_text(flamegrind, *by_stack))
    assert section(as_text(flamegrind, "report", heap), "Churn")[1] == (
        "400 75.00% 11 7 █·▃······· format demo.c:20")


def test_it_points_past_a_wrapper_of_the_allocator(flamegrind, tmp_path):
    path = SmallProfile().add("load:7;xmalloc:2;malloc", cpu=1, alloc=9).write(tmp_path / "p")
    assert "--hide=xmalloc shows its callers" in as_text(flamegrind, "report", path)
    rows = as_json(flamegrind, "report", "--hide=xmalloc", path)["alloc_hot_spots"]
    assert picked(rows, "function", "line", "cost") == [("load", 7, 9)]


def test_leak_classes_and_their_lines(flamegrind, heap):
    assert section(as_text(flamegrind, "report", heap), "Leaks")[:4] == [
        "40 definitely lost", "20 indirectly lost", "10 possibly lost", "4,000 still reachable"]
    keys = ("function", "line", "definitely-lost", "indirectly-lost", "possibly-lost")
    assert picked(as_json(flamegrind, "report", heap)["leaks"], *keys) == [("main", 5, 40, 20, 10)]


@pytest.mark.parametrize("width", [44, 80])
def test_the_timeline_shows_the_peak_and_who_keeps_growing(flamegrind, heap, width):
    text = as_text(flamegrind, "report", heap, width=width)
    chart = section(text, "Live heap")
    assert chart[0].startswith("7.8 KiB │ █") and chart[7] == "1,000 instructions"
    growth = re.search("3,000 .*?([▁-█]+)", text)[1]
    assert growth == "".join(sorted(growth)) and growth[0] + growth[-1] == "▁█"
    points = as_json(flamegrind, "report", heap)["timeline"]
    assert [(point["instructions"], point["live"]) for point in points if point["is_peak"]] == [
        (750, 8000)]


@pytest.fixture
def simulated(tmp_path):
    return SmallProfile().add(
        "main:2;sleep", cpu=1000, reads=300, writes=100, i1_misses=10, d1_misses=40, ll_misses=5,
        branches=200, mispredicts=3, cycles=2500, wait=300_000_000).write(tmp_path / "simulated")


def test_the_opening_has_the_rates(flamegrind, simulated):
    text = words(as_text(flamegrind, "report", simulated))
    for expected in ("2,500 cycles estimated: 0.40 instructions per cycle",
                     "10 i1-misses 1.00% of instructions",
                     "40 d1-misses 10.00% of reads and writes",
                     "5 ll-misses 10.00% of first-level misses", "3 mispredicts 1.50% of branches",
                     "300,000,000 wait nanoseconds (0.300 s)"):
        assert expected in text
    result = as_json(flamegrind, "report", simulated)
    assert result["estimated_instructions_per_cycle"] == 0.4
    assert dict(picked(result["totals"], "metric", "percent"))["mispredicts"] == 1.5


@pytest.mark.parametrize("command", ["report", "annotate", "diff", "check"])
def test_estimates_and_waits_come_with_their_caveats(flamegrind, simulated, tmp_path, command):
    slower = SmallProfile().add("main", cycles=9000, wait=10 ** 9).write(tmp_path / "slower")
    earlier = {"diff": [slower], "check": ["--limit=1%", slower]}.get(command, [])
    arguments = [command, *earlier, simulated]
    assert "cycles: An estimate" in as_text(flamegrind, *arguments, "--metric=cycles")
    for form in ("json", "csv"):
        assert "estimated" in flamegrind(*arguments, "--metric=cycles", f"--format={form}").stdout
    assert "wait: Valgrind runs one thread" in as_text(flamegrind, *arguments, "--metric=wait")


def test_it_says_how_much_was_collected_and_what_was_filtered(flamegrind, tmp_path):
    profile = SmallProfile(instructions_run=4000).add("main:2", cpu=600).add("main;f", cpu=400)
    path = profile.write(tmp_path / "p")
    assert "Collected 25.00% of the run's 4,000 instructions" in as_text(flamegrind, "report", path)
    filtered = as_text(flamegrind, "report", "--focus=f", path)
    assert "Showing 10.00% of the run's" in filtered and "--focus=" in filtered
    profile.facts["instructions-run"] = 1000
    assert "Collected" not in as_text(flamegrind, "report", profile.write(path))


@pytest.mark.parametrize("arguments, cause", [
    (["--by=edge", "--sort=self"], "no self cost"), (["--by=file", "--sort=calls"], "have calls"),
    (["--metric=alloc"], "no metric 'alloc'"), (["--source-dir=gone"], "no such folder"),
    (["-o", "/dev/full"], "No space left"),
])
def test_what_cannot_be_done_is_an_error(flamegrind, demo, arguments, cause):
    result = flamegrind("report", *arguments, demo, status=2)
    assert cause in result.stderr and not result.stdout
