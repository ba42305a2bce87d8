"""--time-model on loops whose cost on the reference core is known, and the advice about rep."""

import collections
import platform

import pytest

from support import parse_folded
from support.browser import Browser
from support.reports import as_json

pytestmark = pytest.mark.valgrind
TURNS = 100_000
CYCLES_PER_NANOSECOND = 3
LOOPS = r"""
#include <stdint.h>
#include <string.h>
#include <unistd.h>
#define TURNS 100000
#define LOOP(name, ...) __attribute__((noinline)) uint64_t name(uint64_t x, uint64_t y) { \
    uint64_t z = 5, w = 7; \
    for (int i = 0; i < TURNS; i++) { \
        __VA_ARGS__; __asm__ volatile("" : "+r"(x), "+r"(y), "+r"(z), "+r"(w)); } \
    return x; }
#define KEEP(v) __asm__ volatile("" : "+r"(v))
static uint32_t ring[1 << 20], counter;
LOOP(chained, x *= y; KEEP(x); x *= y; KEEP(x); x *= y)
LOOP(parallel, x *= y; z *= y; w *= y)
LOOP(divide, x = x / y + z)
LOOP(atomic, __atomic_fetch_add(&counter, 1, __ATOMIC_SEQ_CST))
LOOP(chase_near, x = ring[x & 15])
LOOP(chase_far, x = ring[x])
LOOP(guess, x = x * 6364136223846793005u + 1; if (x >> 63) KEEP(z))
LOOP(pattern, if (i % 4 == 0) KEEP(z))
LOOP(kernel, if (i % 100 == 0) getppid())
int main(int count, char **arguments) {
    for (uint32_t i = 0; i < 1 << 20; i++)
        ring[i] = (i * 1664525u + 1013904223u) % (1 << 20);
    uint64_t (*volatile loops[])(uint64_t, uint64_t) = {
        chained, parallel, divide, atomic, chase_near, chase_far, guess, pattern, kernel};
    for (int i = 0; i < 9; i++)
        loops[i](count, count + 2);
}
"""
CLEAR = r"""
static char bytes[1 << 14];
__attribute__((noinline)) void clear(void) {
    char *to = bytes;
    unsigned long count = sizeof bytes;
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(count) : "a"(0) : "memory");
}
int main(void) { for (int i = 0; i < 100; i++) clear(); }
"""
PARTS = ("time-computing", "time-memory", "time-mispredicts", "time-kernel")


@pytest.fixture(scope="module")
def loops(build, once, compile_program):
    def record(folder):
        for generator in ("auto", "vex"):
            build.run_tool("--time-model=yes", f"--codegen={generator}", "--folded=time",
                           f"--flamegrind-out-file={generator}", compile_program(LOOPS), cwd=folder)

    return once("timed-loops", record)


def totals(flamegrind, profile, metric):
    rows = as_json(flamegrind, "report", "--by=function", f"--metric={metric}", profile)
    sums = collections.Counter()
    for row in rows["functions"]:
        sums[row["function"]] += row["total"]
    return sums


def cycles(flamegrind, profile, metric):
    return {name: total * CYCLES_PER_NANOSECOND / TURNS
            for name, total in totals(flamegrind, profile, metric).items()}


def test_latencies_add_up_only_along_a_chain(flamegrind, loops):
    turn = cycles(flamegrind, loops / "auto", "time")
    expected = {"chained": 9, "parallel": 3, "divide": 19, "atomic": 20, "chase_near": 6}
    assert {name: turn[name] for name in expected} == pytest.approx(expected, rel=0.12)


def test_time_is_split_by_its_cause(flamegrind, loops):
    parts = [totals(flamegrind, loops / "auto", part) for part in PARTS]
    whole = totals(flamegrind, loops / "auto", "time")
    assert whole == sum(parts, collections.Counter())
    _, memory, mispredicts, kernel = (cycles(flamegrind, loops / "auto", part) for part in PARTS)
    assert 30 < memory["chase_far"] < 50 and memory.get("chase_near", 0) < 0.1
    assert 6 < mispredicts["guess"] < 9 and mispredicts.get("pattern", 0) < 0.1
    assert kernel["kernel"] == pytest.approx(600 / 100, rel=0.1)
    spots = as_json(flamegrind, "report", loops / "auto")["time_causes"]
    assert next(spot for spot in spots if spot["function"] == "chase_far")["memory_percent"] > 80


def test_both_generators_give_the_same_time(loops):
    """Under VEX's the model is interpreted, and under ours it is compiled."""
    ours, theirs = (parse_folded((loops / f"{name}.time.folded").read_text())
                    for name in ("auto", "vex"))
    assert ours == theirs and sum(ours.values()) > 1_000_000


def test_time_is_an_estimate_by_line_on_a_stated_core(flamegrind, loops):
    assert "time-model\t3 GHz, 4 wide" in (loops / "auto").read_text()
    assert "An estimate" in flamegrind("report", "--metric=time", loops / "auto").stdout
    lines = as_json(flamegrind, "report", "--by=line", "--metric=time", loops / "auto")["lines"]
    divide = next(line for line in lines if line["function"] == "divide")
    assert divide["self"] == totals(flamegrind, loops / "auto", "time")["divide"]


def test_the_page_says_why_a_frame_is_slow(flamegrind, tmp_path, loops):
    flamegrind("render", "-o", "page.html", loops / "auto")
    page = Browser(flamegrind, tmp_path)
    page.open("page.html", "#metric=time&color=time")
    assert "Waiting for memory" in page.texts("#legend li")
    page.click_box("chase_far")
    assert float(page.terms("#frame #time-causes")["Waiting for memory"].rstrip("%")) > 80
    page.check()


if platform.machine() == "x86_64":

    def test_rep_is_pointed_out_and_priced_by_bytes(flamegrind, compile_program, tmp_path):
        program = compile_program(CLEAR)
        plain = flamegrind("run", "--flamegrind-out-file=plain", program).stderr
        assert "clear looks dearer than it is" in plain and "--time-model=yes" in plain
        assert totals(flamegrind, "plain", "rep")["clear"] == 100 * (2**14 + 1)
        flamegrind("render", "-o", "page.html", "plain")
        assert "clear looks dearer than it is" in (tmp_path / "page.html").read_text()
        timed = flamegrind("run", "--time-model=yes", "--flamegrind-out-file=timed", program).stderr
        assert "dearer" not in timed and "an estimate" in timed
        computing = totals(flamegrind, "timed", "time-computing")["clear"] * CYCLES_PER_NANOSECOND
        assert computing == pytest.approx(100 * (30 + 2**14 / 32), rel=0.02)
