"""--chart: the order and the lengths of calls, as the exports, the image and the page give them."""

import collections
import json
import re

import pytest

from support import ROOT, run
from support.browser import Browser
from support.reports import as_json

STAGES = r"""
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
#define WORK(name, turns) __attribute__((noipa)) void name(void) { \
    for (volatile int i = 0; i < turns; i++) {} }
WORK(warm_up, 300000) WORK(serve, 100000) WORK(tiny, 1) WORK(background, 500000)
__attribute__((noipa)) void many(void) { for (int i = 0; i < 200000; i++) tiny(); }
void *worker(void *unused) { background(); return unused; }
int main(int count, char **arguments) {
    pthread_t thread;
    warm_up();
    void *volatile block = malloc(1 << 20);
    pthread_create(&thread, NULL, worker, NULL);
    serve(); many(); serve();
    pthread_join(thread, NULL);
    free(block);
    if (count > 1 && !fork())
        serve();
}
"""
Call = collections.namedtuple("Call", "name thread depth start end instructions")


@pytest.fixture(scope="module")
def stages(build, once, compile_program):
    def record(folder):
        build.run_tool("--chart=yes", "--flamegrind-out-file=profile",
                       compile_program(STAGES, "-pthread"), cwd=folder)

    return once("chart-stages", record) / "profile"


def calls_of(flamegrind, *arguments):
    trace = json.loads(flamegrind("export", "--format=trace", *arguments).stdout)
    stacks, calls = collections.defaultdict(list), []
    for event in trace["traceEvents"]:
        if event["ph"] == "B":
            stacks[event["tid"]].append(event)
        elif event["ph"] == "E":
            start = stacks[event["tid"]].pop()
            assert start["name"] == event["name"]
            calls.append(Call(event["name"], event["tid"], len(stacks[event["tid"]]),
                              start["ts"], event["ts"], event["args"]["instructions"]))
    assert not any(stacks.values())
    return sorted(calls, key=lambda call: call.start), trace["otherData"]["shortestCall"]


@pytest.mark.valgrind
def test_long_calls_are_exact_and_in_order(flamegrind, stages):
    calls, shortest = calls_of(flamegrind, stages)
    ours = [call for call in calls if call.name in ("warm_up", "serve", "many", "tiny")]
    assert [call.name for call in ours] == ["warm_up", "serve", "many", "serve"]
    assert 4 < shortest < 1000 and len(calls) <= 50_000
    assert ours[0].end - ours[0].start == ours[0].instructions
    totals = {row["function"]: row["total"]
              for row in as_json(flamegrind, "report", "--by=function", stages)["functions"]}
    for name in ("warm_up", "serve", "many", "main", "background"):
        assert sum(call.instructions for call in calls if call.name == name) == totals[name]
    background, = (call for call in calls if call.name == "background")
    assert background.thread == 2 and background.start > ours[0].end


def test_filters_apply(flamegrind, stages):
    names = {call.name for call in calls_of(flamegrind, "--focus=main", "-X", "serve", stages)[0]}
    assert {"main", "warm_up"} <= names and not names & {"serve", "background", "_start"}


@pytest.mark.valgrind
def test_a_forked_child_starts_afresh(flamegrind, valgrind, compile_program, tmp_path):
    valgrind("--chart=yes", "--folded=none", compile_program(STAGES, "-pthread"), "fork")
    charts = [[call.name for call in calls_of(flamegrind, path)[0]]
              for path in tmp_path.glob("flamegrind.out.*")]
    assert sorted((names.count("serve"), names.count("warm_up")) for names in charts) == [
        (1, 0), (2, 1)]


def test_the_image_has_each_call_in_its_place(flamegrind, stages):
    image = flamegrind("render", "--flamechart", stages).stdout
    boxes = re.findall(r'<title>(warm_up|serve|many|background) .*? x="([\d.]+)"', image)
    assert [name for name, _ in sorted(boxes, key=lambda box: float(box[1]))] == [
        "warm_up", "serve", "many", "serve", "background"]
    assert "in order of time, without calls of under" in image


def test_speedscope_gets_a_profile_for_each_thread(flamegrind, stages):
    profiles = json.loads(flamegrind("export", "--format=speedscope", stages).stdout)["profiles"]
    assert [profile["name"] for profile in profiles[-2:]] == ["[thread 1 main]", "[thread 2]"]
    assert profiles[0]["endValue"] == sum(profile["endValue"] for profile in profiles[-2:])


@pytest.mark.parametrize("export_format", ["trace", "speedscope"])
def test_speedscope_reads_the_calls_back(flamegrind, tmp_path, stages, export_format):
    only = ("--focus=warm_up", "--focus=many", stages)
    exported = json.loads(flamegrind("export", f"--format={export_format}", *only).stdout)
    if export_format == "speedscope":
        exported["activeProfileIndex"] = len(exported["profiles"]) - 2
    (tmp_path / "calls.json").write_text(json.dumps(exported))
    done = run(["node", ROOT / "tests" / "support" / "speedscope.mjs", tmp_path / "calls.json"])
    shown = {name: total.split()[0] for total, _, name in json.loads(done.stdout)}
    count = next(call for call in calls_of(flamegrind, *only)[0] if call.name == "warm_up")[-1]
    expected = {"trace": f"{count / 1e6:.2f}s", "speedscope": f"{count:,}"}
    assert shown["warm_up"] == expected[export_format]


def test_chromiums_trace_engine_reads_every_call_back(flamegrind, tmp_path, stages):
    flamegrind("export", "--format=trace", "-o", "trace.json", stages)
    done = run(["node", ROOT / "tests" / "support" / "trace_engine.mjs", tmp_path / "trace.json"])
    numbers = {"[thread 1 main]": 1, "[thread 2]": 2}
    read = [(name, numbers[thread], depth, start, start + length)
            for thread, calls in json.loads(done.stdout).items()
            for name, start, length, depth in calls]
    assert sorted(read) == sorted(call[:-1] for call in calls_of(flamegrind, stages)[0])
    assert len(read) > 100


def test_without_a_chart_the_option_is_named(flamegrind, shop_profile):
    for command in (["export", "--format=trace"], ["render", "--flamechart"]):
        assert "--chart=yes" in flamegrind(*command, shop_profile, status=2).stderr


def test_a_chart_has_no_other_metric(flamegrind, stages):
    for command in (["export", "--format=trace"], ["render", "--flamechart"]):
        refused = flamegrind(*command, "--metric=alloc", stages, status=2)
        assert "give --metric=cpu" in refused.stderr and not refused.stdout
        assert flamegrind(*command, "--metric=cpu", stages).stdout


def test_a_chart_that_goes_back_in_time_is_refused(flamegrind, stages):
    text = re.sub(r"(@chart\n.*\n)\d+", r"\g<1>0", stages.read_text())
    assert "back in time" in flamegrind("report", "-", input=text, status=2).stderr


@pytest.fixture
def page(flamegrind, tmp_path, stages):
    browser = Browser(flamegrind, tmp_path).render(stages.read_text())
    yield browser
    browser.check()


def point_at_lane(page, action, share, row):
    """In the first lane, which is the main thread's."""
    area = page.each("#chart-lanes canvas", "e.getBoundingClientRect().toJSON()")[0]
    page.call(action, area["x"] + share * area["width"], area["y"] + 16 * row + 5)
    return page.text("#chart-status")


def test_a_click_on_a_call_shows_its_flame_graph(flamegrind, page, stages):
    warm_up, = (call for call in calls_of(flamegrind, stages)[0] if call.name == "warm_up")
    whole = page.text("#total")
    assert point_at_lane(page, "mouse.click", 0.1, 1).endswith(f"from {warm_up.start:,}: warm_up")
    assert page.text("#chips") == f"Stretch {warm_up.start:,} to {warm_up.end:,} ×"
    assert page.text("#total") == f"{warm_up.instructions:,} instructions in this stretch"
    assert page.shares()[-2:] == [[("main", 100)], [("warm_up", 100)]]
    page.press("-")
    assert f"Stretch 0 to {2 * warm_up.instructions:,} " in page.text("#chips")
    page.press("0")
    assert page.text("#total") == whole


def test_search_and_filters_apply_to_a_stretch(flamegrind, page, stages):
    calls, _ = calls_of(flamegrind, stages)
    _, serve = (call for call in calls if call.name == "serve")
    last = max(call.end for call in calls)
    page.open("page.html", f"#stretch={serve.start}-{last}&view=functions")
    assert "warm_up" not in page.table() and page.table()["serve"][0] == f"{serve.instructions:,}"
    page.search("serve")
    assert page.text("#matched").endswith(f" {serve.instructions:,} instructions")
    page.call("fill", "#search", "tiny")
    assert page.text("#matched") == "No match in the longer calls"
    page.open("page.html", f"#stretch={serve.start}-{serve.end}")
    assert point_at_lane(page, "mouse.move", 0.5, 1).endswith(": serve")
    page.click_box("main", -1)
    page.press("x")
    assert point_at_lane(page, "mouse.move", 0.5, 0).endswith(": serve")
    page.click(".tab:has(b:text-is('alloc'))")
    assert "Stretch" not in page.text("#chips") and page.text("#total").endswith("bytes")


def test_the_chart_has_the_colours_of_the_legend(flamegrind, valgrind, compile_program, tmp_path):
    valgrind("--chart=yes", "--time-model=yes", "--flamegrind-out-file=timed",
             compile_program(STAGES, "-pthread"))
    page = Browser(flamegrind, tmp_path).render((tmp_path / "timed").read_text())

    def color_of_warm_up():
        assert point_at_lane(page, "mouse.move", 0.2, 1).endswith(": warm_up")
        # Of a copy, since Chromium warns if one canvas is read twice.
        pixel = """((pen) => (pen.drawImage(e, -Math.round(e.width * 0.2), -17),
            [...pen.getImageData(0, 0, 1, 1).data]))(new OffscreenCanvas(1, 1).getContext('2d'))"""
        return "rgb({}, {}, {})".format(*page.each("#chart-lanes canvas", pixel)[0])

    def legend():
        color = "[e.parentNode.textContent, getComputedStyle(e).backgroundColor]"
        return dict(page.each("#legend .swatch", color))

    by_owner = color_of_warm_up()
    page.call("selectOption", "[data-key=Colour]", "time")
    assert color_of_warm_up() == legend()["Computing"] != by_owner
    page.check()
