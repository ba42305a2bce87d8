"""Types, heap use, stack depth and false sharing, against known answers, DHAT and Massif."""

import json
import os
import re
import signal

import pytest

from support import ROOT, parse_folded, run
from support.heaps import figures, record
from support.own_programs import ARCHITECTURES
from support.recordings import only_profile

pytestmark = pytest.mark.valgrind

PROGRAMS = ROOT / "tests" / "bytes"
USE = ("heap-read", "heap-written", "untouched")
UNKNOWN = "[unknown type]"


def report(flamegrind, profile, *options):
    return json.loads(flamegrind("report", "--format=json", *options, profile.path).stdout)


def types_of(flamegrind, path, functions):
    stacks = parse_folded(flamegrind("fold", "--types", "--metric=alloc", path).stdout)
    return {name: {stack.split(";")[-1] for stack in stacks if f";{name};" in stack}
            for name in functions}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_cpp_types(valgrind, flamegrind, compile_program, tmp_path, compiler, level):
    expected = {
        "vector": "shop::Order[]", "string": "std::string", "chars": "char[]",
        "map": "std::_Rb_tree_node<std::pair<int const, std::string>>", "unique": "shop::Order",
        "shared": "shop::Order (shared)", "inlined": "shop::Order", "called": "shop::Called",
        "derived": "shop::Derived", "array": "shop::Order[]", "declared": "shop::Plain",
        "numbers": "double[]", "header": UNKNOWN, "untold": UNKNOWN, "owned": UNKNOWN,
        "held": UNKNOWN, "argument": UNKNOWN, "beside": UNKNOWN, "statements": UNKNOWN,
        "macro": UNKNOWN, "wrapped": UNKNOWN,
        "spare": "shop::Order", "measured": "char[]"}
    program = compile_program(PROGRAMS / "types.cpp", level, compiler=compiler)
    path = record(valgrind, tmp_path, program).path
    expected = {name: {type} for name, type in expected.items()}
    assert types_of(flamegrind, path, expected) == expected
    flamegrind("merge", "-o", "both", path, path)
    assert types_of(flamegrind, "both", expected) == expected
    details = re.findall(r"^\d+\ttype\b.*", (tmp_path / "both").read_text(), re.M)
    assert len(details) == len(set(details)) > len(expected)


def test_types_under_a_wrapper(valgrind, flamegrind, compile_program, tmp_path):
    program = compile_program(PROGRAMS / "types.cpp", "-O2", compiler="g++")
    named = "--alloc-fn=vector", "--alloc-fn=wrapper,size=1"
    path = record(valgrind, tmp_path, *named, program).path
    expected = {"vector": {"shop::Order[]"}, "wrapped": {"shop::Plain"}}
    assert types_of(flamegrind, path, expected) == expected


def test_rust_types(valgrind, flamegrind, tmp_path):
    run(["rustc", "-O", "-g", PROGRAMS / "types.rs", "-o", "types"], cwd=tmp_path)
    path = record(valgrind, tmp_path, "./types").path
    expected = {"vector": {"Vec<u64>"}, "string": {"String"}, "boxed": {"Box<types::Order>"},
                "fractions": {"Vec<f64>"}, "queue": {"VecDeque<i64>"}, "copied": {"String"},
                "nested": {"Vec<Vec<u16>>", "Vec<u16>"}, "counted": {"Rc<types::Order>"}}
    assert types_of(flamegrind, path, expected) == expected


def test_the_types_of_the_shop_add_up(flamegrind, shop_profile):
    table = json.loads(flamegrind("report", "--by=type", "--format=json", shop_profile).stdout)
    totals = {row["type"]: row["total"] for row in table["types"]}
    assert sum(totals.values()) == table["total"]
    assert table["types"][0]["type"] == "std::string"
    assert totals[UNKNOWN] < table["total"] / 20
    functions = flamegrind("report", "--types", "--metric=alloc", "--sort=self", shop_profile)
    assert re.search(r" shop::Item\[\]$", functions.stdout, re.M)
    plain = flamegrind("fold", shop_profile).stdout
    assert flamegrind("fold", "--types", shop_profile).stdout == plain
    refused = flamegrind("report", "--by=type", "--metric=cpu", shop_profile, status=2)
    assert "only the heap has types" in refused.stderr
    unsorted = flamegrind("report", "--by=type", "--sort=total", shop_profile, status=2)
    assert "types have one order" in unsorted.stderr


@pytest.mark.parametrize("flags", ARCHITECTURES)
def test_heap_use(valgrind, flamegrind, compile_program, tmp_path, flags):
    program = compile_program(PROGRAMS / "use.c", "-static", *flags)
    profile = record(valgrind, tmp_path, "--heap-use=yes", program)
    expected = {"partly": (75, 100, 880), "zeroed": (0, 0, 5000), "unread": (0, 300, 0),
                "vast": (0, 20, 2**30 - 20), "small": (0, 70, 30), "grown": (0, 10, 199920),
                "by_kernel": (900, 600, 3100), "orders": (40, 120, 80)}
    assert {name: figures(profile, f"{name};*", *USE) for name in expected} == expected
    tables = report(flamegrind, profile, "--top=0")
    assert [row["function"] for row in tables["untouched"][:3]] == ["vast", "grown", "zeroed"]
    unread = [row["function"] for row in tables["never_read"] if row["function"] in expected]
    assert unread == ["unread", "small", "vast", "grown"]
    assert [(row["offset"], row["field"], row["reads"], row["writes"])
            for row in tables["offsets"] if row["function"] == "orders"] == [
        (0, "id", 10, 20), (4, "unused", 0, 0), (8, "price", 0, 10)]
    assert sum(row["function"] == "text" for row in tables["offsets"]) == 10
    brief = flamegrind("report", "--focus=^text$", profile.path).stdout.split("by offset")[1]
    assert re.findall(r"^ +(\d+) +(\d+) +(\d+) +(\d+)\b", brief, re.M) == [
        ("0", "9", "0", "9"), ("9", "23", "0", "0")]


FIBER = """
#include <stdlib.h>
#include <ucontext.h>
static ucontext_t home, fiber;
static void work(void)
{
    volatile char local[1000];
    for (int i = 0; i < TURNS; i++)
        local[500] = local[0] + 1;
}
int main(void)
{
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = malloc(65536), .ss_size = 65536};
    fiber.uc_link = &home;
    makecontext(&fiber, work, 0);
    return swapcontext(&home, &fiber);
}
"""


def test_a_stack_in_the_heap_is_used_like_any_block(valgrind, compile_program, tmp_path):
    def use(turns):
        profile = record(valgrind, tmp_path, "--heap-use=yes",
                         compile_program(FIBER, f"-DTURNS={turns}"))
        found = figures(profile, "main;malloc", *USE)
        profile.path.unlink()
        return found

    few, many = use(100), use(1100)
    assert [after - before for before, after in zip(few, many)] == [1000, 1000, 0]


def test_heap_use_equals_dhat(valgrind, compile_program, tmp_path):
    program = compile_program(PROGRAMS / "use.c")
    profile = record(valgrind, tmp_path, "--heap-use=yes", program)
    valgrind("--dhat-out-file=dhat.json", program, tool="dhat")
    dhat = json.loads((tmp_path / "dhat.json").read_text())
    callers = [next((dhat["ftbl"][frame].split()[1] for frame in place["fs"]
                     if "use.c" in dhat["ftbl"][frame]), None) for place in dhat["pps"]]
    theirs = {name: (place["rb"], place["wb"]) for name, place in zip(callers, dhat["pps"])}
    for name in ("partly", "zeroed", "unread", "vast", "by_kernel", "orders"):
        assert figures(profile, f"{name};*", *USE[:2]) == theirs[name]


@pytest.mark.parametrize("flags", ARCHITECTURES)
def test_stacks(valgrind, compile_program, tmp_path, flags):
    program = compile_program(PROGRAMS / "stacks.c", "-static", "-pthread", *flags)
    profile = record(valgrind, tmp_path, "--stacks=yes", program)
    assert 200000 < figures(profile, "main;dynamic;large_local", "stack")[0] < 200064
    assert 64000 < figures(profile, "main;dynamic", "stack")[0] < 64096
    assert figures(profile, "shallower", "stack") == (0,)
    (frame,) = figures(profile, "worker;recurse", "stack")
    assert 1000 < frame < 1064
    assert figures(profile, "recurse", "stack") == (500 * frame,)


def test_the_stack_equals_massif(valgrind, flamegrind, compile_program, tmp_path):
    program = compile_program(PROGRAMS / "stacks.c", "-static", "-pthread")
    profile = record(valgrind, tmp_path, "--stacks=yes", "--separate-threads=yes", program)
    stacks = parse_folded(flamegrind("fold", "--metric=stack", profile.path).stdout)
    ours = sum(size for stack, size in stacks.items() if stack.startswith("[thread 2"))
    valgrind("--stacks=yes", "--heap=no", "--time-unit=B", "--max-snapshots=1000",
             "--massif-out-file=massif", program, tool="massif")
    sizes = re.findall(r"mem_stacks_B=(\d+)", (tmp_path / "massif").read_text())
    assert ours == pytest.approx(max(map(int, sizes)), rel=0.02)  # Massif only samples


def test_an_overflow_shows_its_frame(valgrind, compile_program, tmp_path):
    program = compile_program(PROGRAMS / "stacks.c", "-static", "-pthread")
    valgrind("--stacks=yes", program, "overflow", status=-signal.SIGSEGV)
    assert 10**8 < figures(only_profile(tmp_path), "main;too_large", "stack")[0] < 10**8 + 64


@pytest.mark.parametrize("flags, scheduling", [
    (("-static",), "no"), ((), "yes"),
    pytest.param(("-static", "-m32"), "no", marks=pytest.mark.cross)])
def test_false_sharing(valgrind, flamegrind, compile_program, tmp_path, flags, scheduling):
    program = compile_program(PROGRAMS / "sharing.c", "-pthread", *flags)
    profile = record(valgrind, tmp_path, "--sharing=yes", f"--fair-sched={scheduling}", program)
    tables = report(flamegrind, profile, "--metric=false-sharing", "--top=0")
    rows = tables["false_sharing"]
    assert {(row["variable"], row["thread"], row["offset"], row["reads"], row["writes"])
            for row in rows} == {
        ("packed", 2, 0, 1000, 1000), ("packed", 3, 8, 1000, 1000),
        ("mixed", 8, 0, 1000, 1000), ("mixed", 9, 20, 1000, 0),
        (None, 14, 64, 1000, 1000), (None, 15, 68, 1000, 1000),
        ("alternate", 19, 0, 0, 500), ("alternate", 20, 4, 0, 500),
        ("unjoined", 23, 0, 1000, 1000), ("unjoined", 24, 4, 1000, 1000),
        ("setting", 25, 4, 1000, 1001), ("setting", 26, 0, 1000, 0)}
    lines = {row["variable"]: row["cache_line"] for row in rows}
    assert lines.pop("alternate") == "many"
    assert len({int(line, 16) for line in lines.values()}) == len(lines)
    assert all("make_counters" in row["stack"] for row in rows if not row["variable"])
    assert tables["total"] == 19001
    first = report(flamegrind, profile, "--metric=false-sharing", "--top=1")["false_sharing"]
    assert len(first) == 2 and first[0]["cache_line"] == first[1]["cache_line"] != "many"
    assert figures(profile, "look", "false-sharing") == (2000,)


def test_the_summary_answers_each_option(flamegrind, compile_program):
    program = compile_program(PROGRAMS / "sharing.c", "-pthread", "-static")
    summary = flamegrind("run", "--heap-use=yes", "--stacks=yes", "--sharing=yes", program).stderr
    assert re.search(r"128.0 MiB allocated and never touched\n.* reuse ", summary)
    assert re.search(r"KiB of stack at the deepest, over all threads\n", summary)
    assert re.search(r"19,001 accesses are candidates for false sharing\n.* count ", summary)


GO = """package main
type Order struct { id int; next *Order; rest [6]int }
var orders *Order
var totals []float64
var one []Order
var text, half = "", "0123456789abcdef"
func main() {
    for i := 0; i < 100; i++ { orders = &Order{id: i, next: orders} }
    totals = make([]float64, 1024)
    one = make([]Order, 1)
    text = half + half
}
"""


@pytest.mark.parametrize("flags",
                         ["-ldflags=-s -w", "-buildmode=pie", "-ldflags=-linkmode=external"])
def test_gos_types(valgrind, flamegrind, once, tmp_path, flags):
    (tmp_path / "main.go").write_text(GO)
    cache = once("go-cache", lambda folder: None)
    run(["go", "build", flags, "main.go"], cwd=tmp_path,
        env=os.environ | {"HOME": str(tmp_path), "GOCACHE": str(cache)})
    warnings = valgrind("-q", "--flamegrind-out-file=p", "--heap-use=yes", "--stacks=yes", "./main")
    assert "garbage collector" in warnings.stderr and "goroutines" in warnings.stderr
    stacks = parse_folded(flamegrind("fold", "--metric=alloc", "--types", "p").stdout)
    assert {stack.rpartition(";")[2]: value for stack, value in stacks.items()
            if ";main.main;" in stack} == {
        "main.Order": 6400, "[]float64": 8192, "[]main.Order": 64, "string": 32}
